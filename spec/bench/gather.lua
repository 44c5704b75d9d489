-- Gathering one actor's modifiers in a large world, over the same in a small one.
-- Usage: lua5.4 gather.lua PACK, with Talus on the search paths.
local Modifiers = require "talus.rules.modifiers"
local Skills = require "talus.rules.skills"
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local QUERY = { actor = "e7", skill = "brawling", against = { actor = "e3", skill = "throwing" } }

local function gatherer(size)
  local store = talus.createStore { content = talus.content.load(arg[1]), slices = { Skills.slice, Modifiers.slice } }
  for i = 1, size do
    local id = "e" .. i
    store:dispatch(talus.world.actions.spawn { id = id, from = "brine_crab", skills = { brawling = 2 } })
    store:dispatch(
      talus.dsl.actions.apply { { op = "applyCondition", target = id, condition = "afraid", duration = 3 } }
    )
    store:dispatch(Modifiers.actions.add(id, { id = "aim", amount = 1, skills = { "brawling" }, uses = 1 }))
  end
  local state = store:getState()
  return function()
    for _ = 1, 5000 do
      assert(Modifiers.total(Modifiers.selectors.forCheck(state, QUERY)) == 3)
    end
  end
end

print(("gather %.4f"):format(timing.ratio(gatherer(100000), gatherer(10))))
