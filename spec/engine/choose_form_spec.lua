local Abilities = require "talus.rules.abilities"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, answer = talus.dsl.build, talus.actions.answer

local STANCE = B.choose(world.ACTOR, { "wild", "safe" }, { name = "stance", data = B.ref "target.res.hp" })

local function fight(options)
  options = options or {}
  options.slices = { Abilities.slice }
  local amount = B.cond(B.eq(STANCE, "wild"), B.roll "1d8", 4)
  local lunge = { id = "pinch", onUse = { B.damage { target = world.TARGET, amount = amount } } }
  return world.new({ content = { abilities = { lunge } } }, options)
end

local USE = Abilities.actions.use("ada", "pinch", "crab")

local function refusal(expression)
  local effects = { B.setFlag { flag = "f", value = expression } }
  local ok, err = pcall(world.pack, { content = { abilities = { { id = "x", onUse = effects } } } })
  lu.assertFalse(ok)
  return tostring(err)
end

return {
  ["a pack's ability pauses, is saved, and goes on"] = function()
    local store, state = fight()
    lu.assertNil(store:dispatch(USE))
    lu.assertEquals(store:pending(), { who = "ada", name = "stance", options = { "wild", "safe" }, data = 10 })
    store:restore(store:save())
    store:dispatch(answer "safe")
    lu.assertEquals(state.world.entities.crab.res.hp, 6)
  end,

  ["it is solved and searched as a rule in Lua is"] = function()
    local store, state = fight()
    local goal = { action = USE, score = function(s) return 10 - s.world.entities.crab.res.hp end, maximise = "ada" }
    lu.assertEquals(store:solve(goal).value, 4.5)
    goal.score = function(s) return s.world.entities.crab.res.hp <= 6 end
    store:setPolicy("ada", talus.policies.search(goal, { iterations = 100 }))
    store:dispatch(USE)
    lu.assertEquals(state.world.entities.crab.res.hp, 6)
  end,

  ["a proc can ask, and onRuleError does not swallow that"] = function()
    local pick = B.setFlag { flag = "friend", value = B.choose("gm", B.ref "party") }
    local rake = { id = "rake", slot = "hand", procs = { { on = "world/damaged", ["then"] = { pick } } } }
    local store, state = world.new({ content = { items = { rake } } }, { onRuleError = error })
    store:dispatch(world.apply { op = "grantItem", target = "ada", item = "rake" })
    store:dispatch(talus.world.actions.equip("ada", "rake"))
    store:dispatch(talus.world.actions.spawn { id = "bo", party = true })
    store:dispatch(world.apply(world.hurt("crab", 1)))
    lu.assertEquals({ store:pending().options, state.world.entities.crab.res.hp }, { { "ada", "bo" }, 9 })
    store:dispatch(answer "bo")
    lu.assertEquals({ state.world.flags.friend, state.world.entities.crab.res.hp }, { "bo", 9 })
  end,

  ["equal options count once, and it can't ask outside a thunk"] = function()
    local program = talus.dsl.expression(B.choose("ada", { 2, B.add(1, 1) }))
    lu.assertTrue(program.rolls)
    lu.assertEquals(talus.createStore():dispatch(function() return program:evaluate() end), 2)
    support.raises("not_allowed", "only in a thunk", program.evaluate, program)
  end,

  ["a bad question is refused as the pack loads, or else as it runs"] = function()
    support.contains(refusal { choose = { 1, 2 } }, '"choose" needs "who" beside it')
    support.contains(refusal { choose = { 1, 2 }, who = "a", nmae = "x" }, 'did you mean "name"')
    support.contains(refusal(B.choose("ada", {})), "one or more options")
    support.contains(refusal(B.choose(3, { 1, 2 })), "a string here")
    support.contains(refusal(B.choose(B.ref "actor", { 1, 2 })), 'did you mean "actor.id"')
    local function run(expression)
      return function() return talus.dsl.expression(expression):evaluate { none = {}, n = 1 } end
    end
    local store = talus.createStore()
    support.refuses(store, run(B.choose("ada", B.ref "none")), "program_error", "one or more options")
    support.refuses(store, run(B.choose(B.ref "n", { 1, 2 })), "program_error", "such as an entity's id")
  end,

  ["it is explained"] = function()
    lu.assertEquals(talus.explain(talus.dsl.expression(STANCE)), '"wild" or "safe", as the actor chooses.')
  end,
}
