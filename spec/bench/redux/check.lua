-- Prints the seconds that Talus takes for one step of the `check` workload, as check.mjs does for Redux Toolkit.
local talus = require "talus"
local taskCheck = require("talus.rules.skills").actions.taskCheck
local timing = dofile "spec/bench/timing.lua"

local IDLE_SLICES, CHECKS = 10, 200000
local HIT, MISS = { type = "hit" }, { type = "miss" }

local slices = {
  { name = "cast", initial = { hero = { attr = { might = 1 }, skills = { melee = 1 }, bonus = -1 } } },
  {
    name = "tally",
    initial = { hits = 0, misses = 0 },
    on = { hit = function(s) s.hits = s.hits + 1 end, miss = function(s) s.misses = s.misses + 1 end },
  },
}
for i = 1, IDLE_SLICES do
  slices[#slices + 1] = { name = "idle" .. i }
end
local store = talus.createStore { slices = slices }

local function modifiers(state)
  local hero = state.cast.hero
  return { hero.attr.might, hero.skills.melee, hero.bonus }
end

local function run()
  for _ = 1, CHECKS do
    store:dispatch(taskCheck(modifiers(store:getState()), HIT, MISS))
  end
end

run()
print(("check %.12f"):format(timing.seconds(run) / CHECKS))
assert(math.abs(store:getState().tally.hits / (2 * CHECKS) - 21 / 36) < 0.01, "the checks' answer is wrong")
