-- Plays or opens games of the Undersalt that is in the current folder, and prints their hashes.
--
--   undersalt.lua play FOLDER   the bot plays, and leaves saves and recordings there
--   undersalt.lua open FOLDER   restores and replays those
local Game = require "game.rules"
local newBot = require "game.bot"

local SEEDS, MOST_ACTIONS, ACTIONS_BETWEEN_SAVES = { 1, 2, "salt" }, 1500, 150
local mode, folder = arg[1], arg[2]
local pack = Game.content.load "content/undersalt"

local function pathOf(seed, name) return ("%s/%s-%s.json"):format(folder, seed, name) end

local function show(store, what) print(what, store:hash(), store:messages({ last = 1 })[1].text) end

local function play(seed)
  local store = Game.createStore(pack, true)
  local recorder, choose, game = store:record(), newBot(store), store:getState().game
  store:dispatch(Game.actions.start(seed))
  for count = 1, MOST_ACTIONS do
    if game.status == "won" or game.status == "lost" then break end
    store:dispatch(choose())
    if count % ACTIONS_BETWEEN_SAVES == 0 then
      assert(store:undo() and store:redo())
      store:saveFile(pathOf(seed, count))
      show(store, count)
    end
  end
  local file = assert(io.open(pathOf(seed, "recording"), "wb"))
  file:write(recorder:text())
  file:close()
  show(store, "end")
end

local function open(seed)
  for count = ACTIONS_BETWEEN_SAVES, MOST_ACTIONS, ACTIONS_BETWEEN_SAVES do
    local file = io.open(pathOf(seed, count))
    if not file then break end
    file:close()
    local store = Game.createStore(pack)
    assert(#store:restoreFile(pathOf(seed, count)) == 0, "the save has ids that the pack lacks")
    show(store, count)
  end
  local store, file = Game.createStore(pack), assert(io.open(pathOf(seed, "recording"), "rb"))
  store:replay(file:read "*a")
  file:close()
  show(store, "end")
end

for _, seed in ipairs(SEEDS) do
  ({ play = play, open = open })[mode](seed)
end
