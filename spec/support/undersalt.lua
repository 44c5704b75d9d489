-- Setting up games of Undersalt, and reading their screens.
local Game = require "game.rules"
local newApp = require "game.app"
local talus = require "talus"

local undersalt = { PACK = Game.content.load "content/undersalt" }

--- A game on this map: `@` is the hero, `>` the way on, and each other letter a monster from `kinds`.
function undersalt.arena(rows, kinds)
  local store, tiles, places = Game.createStore(undersalt.PACK, true), {}, {}
  store:dispatch(Game.actions.start(1, true))
  for _, id in ipairs(talus.keys(store:getState().level.cells)) do
    if id ~= "hero" then store:dispatch(talus.world.actions.despawn(id)) end
  end
  for sign in table.concat(rows):gmatch "." do
    tiles[#tiles + 1] = sign:find "[%a@]" and "." or sign
    places[sign] = #tiles
  end
  store:dispatch { type = "map/lay", width = #rows[1], height = #rows, tiles = tiles }
  store:dispatch { type = "map/reveal" }
  store:dispatch {
    type = "level/enter",
    depth = 1,
    floor = "adit",
    cell = places["@"],
    wayOn = places[">"],
    door = places["="],
    finds = {},
    traps = {},
  }
  for sign, kind in talus.pairs(kinds or {}) do
    store:dispatch(talus.world.actions.spawn { id = sign, from = kind, cell = places[sign] })
  end
  return store, store:getState()
end

function undersalt.storage(files)
  return {
    folder = "saves",
    read = function(name) return files[name] end,
    write = function(name, store) files[name] = store:save() end,
  }
end

function undersalt.open(files, host)
  host = host or {}
  host.storage, host.seed = undersalt.storage(files or {}), host.seed or 3
  host.loadPack = host.loadPack or function() return undersalt.PACK end
  return newApp(host)
end

--- Presses each word as a key, and gives the screen as text.
function undersalt.press(shell, keys)
  for key in keys:gmatch "%S+" do
    shell:press(key == "space" and " " or key)
  end
  local canvas, rows = shell:render(), {}
  for y = 1, canvas.height do
    rows[y] = canvas:row(y)
  end
  return table.concat(rows, "\n")
end

--- A seed with which the bot wins. A change to the rules may call for another.
undersalt.WINNING_SEED = 5

return undersalt
