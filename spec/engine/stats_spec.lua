-- A stat that follows from scores and a level is cached. It must give and cost what its formula would.
local arena = require "spec.support.arena"
local lu = require "luaunit"
local talus = require "talus"

local B, dsl, World = talus.dsl.build, talus.dsl, talus.world.actions

local ATTRIBUTES = {
  { id = "a", default = 3, modifier = B.floor(B.div(B.ref "value", 2)) },
  { id = "b", default = 3 },
  { id = "c", default = 3, modifier = B.add(B.ref "value", B.ref("flags.luck", 0)) },
  { id = "d", default = 3, modifier = 7 },
  { id = "e", default = 3, modifier = { call = "twice", with = { n = B.ref "value" } } },
}
local FORMULAS = {
  { id = "twice", params = { "n" }, value = B.mul(B.ref "n", 2) },
  { id = "lucky", params = { "n" }, value = B.add(B.ref "n", B.ref("flags.luck", 0)) },
  { id = "hurt", params = { "actor" }, value = B.ref "actor.res.hp" },
}
local LEAVES = {
  2,
  B.ref "actor.level",
  B.ref "actor.res.hp",
  B.ref("flags.luck", 0),
  B.ref("actor.conditions.stung", 0),
  B.cond(B.eq(B.ref "actor.id", "ada"), 1, 0),
  { call = "hurt" },
}
for _, attribute in ipairs(ATTRIBUTES) do
  for _, member in ipairs { "attr", "mod", "attr", "mod" } do
    LEAVES[#LEAVES + 1] = B.ref(("actor.%s.%s"):format(member, attribute.id))
  end
end

local function randomFormula(random, depth)
  if depth == 0 then return random.pick(LEAVES) end
  local x, y = randomFormula(random, depth - 1), randomFormula(random, random.int(0, depth - 1))
  return random.pick {
    B.add(x, y),
    B.sub(x, y),
    B.max(x, y),
    B.cond(B.gt(x, 3), y, 1),
    { call = random.pick { "twice", "twice", "lucky" }, with = { n = x } },
  }
end

local function storeWith(formula, options)
  local rules = {
    attributes = ATTRIBUTES,
    formulas = FORMULAS,
    conditions = { { id = "stung" } },
    derivedStats = { { id = "x", formula = formula } },
    resources = { { id = "mana", max = formula } },
  }
  return arena.new({ rules = rules }, { ada = {}, bo = {} }, options)
end

local function randomChange(random, id)
  return random.pick {
    World.setAttribute(id, random.pick(ATTRIBUTES).id, random.pick { 2, 3, 4, 259, -253 }),
    World.setLevel(id, random.pick { 40, 41 }),
    arena.run { { setFlag = { flag = "luck", value = random.int(0, 2) } } },
    arena.afflict(nil, id, "stung", random.int(1, 3)),
    arena.hit(nil, id, 1),
  }
end

local function isEnough(program, pack, steps)
  local store = arena.new(nil, { ada = {} }, { content = pack, limits = { steps = steps } })
  return (pcall(store.dispatch, store, dsl.actions.run(program, { actor = "ada" })))
end

return {
  ["a stat is what its formula gives, in a selector too, whatever has changed"] = function()
    local random = talus.generator "stats"
    local stats = dsl.expression(B.list(B.ref "actor.derived.x", B.ref "actor.max.mana"))
    local selector = talus.createSelector(function(state, id) return stats:evaluate({ actor = id }, state) end)
    for _ = 1, 120 do
      local formula = randomFormula(random, random.int(0, 3))
      local store, plain = storeWith(formula, { history = 3 }), dsl.expression(formula)
      local state = store:getState()
      for _ = 1, 25 do
        if not (random.chance(0.2) and store:undo()) then
          store:dispatch(randomChange(random, random.pick { "ada", "bo" }))
        end
        for id in talus.pairs(state.world.entities) do
          local wanted = plain:evaluate({ actor = id }, state)
          lu.assertEquals(stats:evaluate({ actor = id }, state), { wanted, wanted })
          lu.assertEquals(selector(state, id), { wanted, wanted })
        end
        if not state.world.entities.bo then break end
      end
    end
  end,

  ["a stat costs the same steps, cached or not"] = function()
    local program = dsl.effects { B.repeat_(200, { B.if_(B.test(B.ref "actor.derived.x"), {}) }) }
    local function leastSteps(second)
      local pack = talus.content.of(storeWith(B.add(B.ref "actor.mod.a", B.ref(second, 0))):getState())
      local low, high = 1000, 10000
      while low < high do
        local steps = math.floor((low + high) / 2)
        local holds = isEnough(program, pack, steps)
        low, high = holds and low or steps + 1, holds and steps or high
      end
      lu.assertTrue(low > 1000 and low < 10000)
      return low
    end
    lu.assertEquals(leastSteps "actor.level", leastSteps "flags.luck")
  end,
}
