-- For `talus repl game/store.lua`, and `talus replay game/store.lua RECORDING --html FILE`.
local Game = require "game.rules"

return Game.createStore(Game.content.load "content/undersalt")
