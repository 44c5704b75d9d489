local common = require "spec.fuzz.common"
local game = require "spec.support.game"
local talus = require "talus"

local store = game.new { limits = common.LIMITS }
local FIRST = store:save()

local function short()
  local played = game.new { history = 2 }
  local recorder = played:record()
  game.play(played, talus.generator(2), 5):undo()
  played:redo()
  played:restore(FIRST)
  return recorder:text()
end

local function asking()
  local played = game.new { history = 1 }
  played:dispatch { type = "ask" }
  local recorder = played:record()
  played:dispatch(talus.actions.answer(2))
  played:undo()
  played:setPolicy("ada", talus.policies.random)
  played:dispatch(talus.actions.answer(1))
  return recorder:text()
end

return {
  isJson = true,
  seeds = { common.read "spec/fixtures/recording-format-1.json", short(), asking() },
  run = function(text)
    store:restore(FIRST)
    common.allOrNothing(store, "replay", common.withChecksum(text, function(recording) return recording.start end))
  end,
}
