local common = require "spec.fuzz.common"
local game = require "spec.support.game"
local talus = require "talus"

local store = game.new { limits = common.LIMITS }
local FIRST = store:save()

local function paused()
  local played = game.new()
  require("talus.native").forceDice(played, { 2, 3 })
  played:dispatch { type = "ask" }
  played:dispatch(talus.actions.answer(2))
  return played:save()
end

return {
  isJson = true,
  seeds = {
    common.read "spec/fixtures/save-format-1.json",
    game.play(game.new(), talus.generator(1), 6):save(),
    paused(),
  },
  run = function(text)
    store:restore(FIRST)
    if not common.allOrNothing(store, "restore", common.withChecksum(text, function(save) return save end)) then
      return
    end
    local hash = store:hash()
    store:restore(store:save())
    assert(store:hash() == hash, "it did not save as it was restored")
    common.try(store.messages, store, { all = true })
    -- A slice's own state may now be anything, so its Lua may fail; the core must not.
    for _, action in ipairs {
      talus.actions.answer(1),
      talus.actions.tick(),
      { type = "turn", stream = 1 },
      talus.world.actions.spawn {},
    } do
      hash = store:hash()
      assert(pcall(store.dispatch, store, action) or store:hash() == hash, "a failure changed the store")
    end
  end,
}
