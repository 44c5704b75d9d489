-- Plays a game of each kind, on whichever Lua runs it: games.lua write FOLDER, or games.lua open FOLDER
-- The first writes each one's save and recording. The second opens them, and plays on. Both print hashes.
local Encounters = require "talus.rules.encounters"
local cave = require "spec.support.cave"
local fight = require "spec.support.fight"
local game = require "spec.support.game"
local shell = require "spec.support.shell"
local talus = require "talus"

local function answer(store) store:dispatch(talus.actions.answer(store:pending().options[1])) end

-- Each has a new store, some play that leaves a question waiting, and what comes after.
local GAMES = {
  core = {
    function() return game.new { seed = "platforms" } end,
    function(store) game.play(store, talus.generator(1), 300):dispatch { type = "ask" } end,
  },
  fight = { fight.new, fight.untilAsked },
  cave = {
    cave.newDen,
    function(store)
      store:dispatch(Encounters.actions.start "den")
      store:dispatch(Encounters.actions.playRound())
    end,
  },
}

local function write(path, text)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

for name, steps in talus.pairs(GAMES) do
  local path, store = arg[2] .. "/" .. name, steps[1]()
  if arg[1] == "write" then
    local recorder = store:record()
    steps[2](store)
    write(path .. ".save", store:save())
    answer(store)
    write(path .. ".recording", recorder:text())
  else
    local replayed = steps[1]()
    replayed:replay(shell.read(path .. ".recording"))
    store:restore(shell.read(path .. ".save"))
    answer(store)
    assert(replayed:hash() == store:hash(), name .. ": the save and the recording differ")
  end
  print(name, store:hash())
end
