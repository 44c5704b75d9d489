-- The save of a fight, with doses, `observers`, `bearers` and perhaps an open question. One that restores is played on.
local Encounters = require "talus.rules.encounters"
local common = require "spec.fuzz.common"
local fight = require "spec.support.fight"
local talus = require "talus"

local store = fight.new { limits = common.LIMITS }
local FIRST = store:save()
for _, key in ipairs { "doses", "observers", "bearers" } do
  assert(FIRST:find('"' .. key .. '"'), "the seed has no " .. key)
end

local function askedForTarget()
  local played = fight.untilAsked(fight.new())
  played:dispatch(talus.actions.answer "frenzy")
  return played:save()
end

local function applying(intent) return talus.dsl.actions.apply({ intent }, "bramble_2") end

local ACTIONS = {
  talus.actions.answer "frenzy",
  talus.actions.answer "bramble_2",
  applying { op = "applyCondition", target = "hero_1", condition = "poisoned" },
  applying { op = "applyCondition", target = "bramble_3", condition = "stunned" },
  applying { op = "damage", target = "bramble_3", amount = 2 },
  talus.actions.tick(),
  Encounters.actions.playTurn(),
  talus.actions.answer "blast",
  Encounters.actions.playRound(),
  talus.actions.answer "blast",
  applying { op = "removeCondition", target = "hero_1", condition = "poisoned" },
  applying { op = "damage", target = "bramble_2", amount = 99 },
  talus.world.actions.despawn "bramble_2",
  talus.world.actions.despawn "bramble_3",
}

return {
  isJson = true,
  seeds = { FIRST, fight.untilAsked(fight.new()):save(), askedForTarget() },
  run = function(text)
    store:restore(FIRST)
    -- A slice's own state may be anything, so its Lua may fail, even on the way to the question; the core must not.
    local hash = store:hash()
    if not pcall(store.restore, store, (common.withChecksum(text, function(save) return save end))) then
      return assert(store:hash() == hash, "a failure changed the store")
    end
    for _, action in ipairs(ACTIONS) do
      hash = store:hash()
      assert(pcall(store.dispatch, store, action) or store:hash() == hash, "a failure changed the store")
    end
    hash = store:hash()
    store:restore(store:save())
    assert(store:hash() == hash, "it did not restore as it was saved")
  end,
}
