-- What dispatching a program with no effects costs, as a share of dispatching the `ability` workload's.
-- Usage: lua5.4 empty_program.lua PACK, with Talus on the search paths.
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local B, COUNT = talus.dsl.build, 300000

local store = talus.createStore { content = talus.content.load(arg[1]) }
for _, id in ipairs { "e1", "e2" } do
  store:dispatch(talus.world.actions.spawn { id = id, attr = { might = 14 } })
end

local function running(effects)
  local program, bindings = talus.dsl.effects(effects), { actor = "e1", target = "e2" }
  return function()
    for _ = 1, COUNT do
      store:dispatch(talus.dsl.actions.run(program, bindings))
    end
  end
end

local target = B.ref "target.id"
local share = timing.ratio(
  running {},
  running {
    { damage = { target = target, damageType = "fire", amount = B.add(B.roll "1d4", B.ref "actor.mod.might") } },
    { applyCondition = { target = target, condition = "burning", duration = 3 } },
    { heal = { target = target, amount = 20 } },
  }
)
assert(store:draws() == 5 * COUNT)
print(("share %.3f"):format(share))
