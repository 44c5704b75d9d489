-- Cases as in cases.lua, for packs that play whole fights: traits, formulas, selections, checks, doses and encounters.
local Abilities = require "talus.rules.abilities"
local Encounters = require "talus.rules.encounters"
local support = require "spec.support"
local talus = require "talus"

local B, World, dsl = talus.dsl.build, talus.world.actions, talus.dsl
local ME, OTHER = B.ref "actor.id", B.ref "target.id"

local list = support.list

local function wrapped(count, wrap, inner)
  for _ = 1, count do
    inner = wrap(inner)
  end
  return inner
end

local function limit(most, words, work) return { most = most, words = words, work = work } end
local function hostile(words, work) return { words = words, work = work } end

--- A store with so many of the monster `m`, from `m1` on.
local function crowd(count, rules, content)
  rules.vitalResource, rules.resources = "hp", { { id = "hp", max = 1e15 } }
  content.monsters = content.monsters or { { id = "m" } }
  local pack = talus.content.parse { ["pack.json"] = { rules = rules, content = content } }
  local store = talus.createStore { content = pack, slices = Encounters.slices }
  for i = 1, count do
    store:dispatch(World.spawn { id = "m" .. i, from = "m", position = { i, 0 } })
  end
  return store
end

local function withTraits(traits) return { monsters = { { id = "m", traits = traits } } } end
local function hit(store) store:dispatch(dsl.actions.apply({ { op = "damage", target = "m1", amount = 1 } }, "m1")) end

local function useFirst(rules, abilities)
  local store = crowd(1, rules, { abilities = abilities, monsters = { { id = "m", abilities = { abilities[1].id } } } })
  store:dispatch(Abilities.actions.use("m1", abilities[1].id, "m1"))
end

--- Two sides of `m`, for as many rounds as there can be. `details` may have `count`, `order` and `winsWhen`.
local function fight(rules, content, details)
  local members = { { monster = "m", count = details.count } }
  local sides = details.sides
    or { { id = "a", members = members, winsWhen = details.winsWhen }, { id = "b", members = members } }
  content.encounters = { { id = "e", maxRounds = 1000000, order = details.order, sides = sides } }
  local store = crowd(0, rules, content)
  store:dispatch(Encounters.actions.start "e")
  store:dispatch(Encounters.actions.play())
end

local function always(ability)
  ability.id = "x"
  return { abilities = { ability }, monsters = { { id = "m", behaviour = { { use = "x" } } } } }
end

--- Formulas from `f1` to `fN`, each of which makes its value from a call of the next.
local function chainedFormulas(count, wrap, last)
  return list(
    count,
    function(i) return { id = "f" .. i, params = { "actor" }, value = i < count and wrap(B.call("f" .. i + 1)) or last } end
  )
end

local function doubled(node) return B.add(node, node) end

local cases = {}

cases["calls within calls"] = limit(32, "32 deep", function(n)
  local rules = { formulas = chainedFormulas(n, B.neg, 1), derivedStats = { { id = "s", formula = B.call "f1" } } }
  assert(talus.world.selectors.stats(crowd(1, rules, {}):getState(), "m1").derived.s)
end)

cases["arguments of a formula"] = limit(16, "16", function(n)
  local params, with = list(n, function(i) return "p" .. i end), {}
  for _, name in ipairs(params) do
    with[name] = 1
  end
  local formulas = { { id = "f", params = params, value = B.ref("p" .. n) } }
  useFirst({ formulas = formulas }, { { id = "x", onUse = { B.adjustCurrency { amount = B.call("f", with) } } } })
end)

cases["names in an ability's let"] = limit(12, "12 names", function(n)
  local let = {}
  for i = 1, n do
    let["v" .. i] = i
  end
  local pay = { B.adjustCurrency { amount = B.ref("v" .. n) } }
  useFirst({ checks = { { id = "c" } } }, { { id = "x", let = let, check = "c", onUse = pay, onFail = pay } })
end)

cases["tags of a check"] = limit(
  64,
  "64 tags",
  function(n) crowd(0, { checks = { { id = "c", tags = list(n, tostring) } } }, {}) end
)

cases["calls that double"] = hostile(
  "limits.steps",
  function()
    useFirst(
      { formulas = chainedFormulas(31, doubled, 1) },
      { { id = "x", onUse = { B.adjustCurrency { amount = B.call "f1" } } } }
    )
  end
)

local function leastOf(inner) return B.select("all", { least = B.length(inner) }) end

-- The ways to nest that take the most stack, and how many of each fit in a pack.
local WRAPPERS = {
  selections = { 40, function(inner) return B.length(B.select("all", { least = inner })) end },
  filters = { 18, function(inner) return B.length(B.select("all", { where = B.gte(inner, 0) })) end },
  arguments = { 40, function(inner) return B.call("same", { x = inner }) end, takesNoDepth = true },
  distances = { 28, function(inner) return B.distance({ inner, 0 }, { 0, 0 }) end },
}

--- Stats that each read the next through calls, from within those wrappers. The last reads nothing.
local function deepRules(wrapper)
  local rules = { formulas = { { id = "same", params = { "x" }, value = B.ref "x" } }, derivedStats = {} }
  for i = 1, 45 do
    local inner = i < 45 and B.ref("actor.derived.s" .. i + 1) or 1
    table.insert(
      rules.formulas,
      { id = "f" .. i, params = { "actor" }, value = wrapped(wrapper[1], wrapper[2], inner) }
    )
    rules.derivedStats[i] = { id = "s" .. i, formula = B.call("f" .. i) }
  end
  return rules
end

local function inSteps(effects) return { B.steps(effects) } end

-- At the end of its list `steps` takes no depth, so these have something after it.
local function inWaitingSteps(effects) return { B.steps(effects), B.if_(false, {}) } end

for name, wrapper in pairs(WRAPPERS) do
  cases[("%s nested in calls and stats, within steps within before rules"):format(name)] = hostile(
    not wrapper.takesNoDepth and "1000 levels" or nil,
    function()
      local traits = list(28, function(i)
        local amount = i == 28 and B.ref "actor.derived.s1" or i + 1
        local effects = wrapped(i == 28 and 1 or 4, inWaitingSteps, { B.damage { target = ME, amount = amount } })
        return { before = "damage", when = B.eq(B.ref "intent.amount", i), ["then"] = effects }
      end)
      hit(crowd(1, deepRules(wrapper), withTraits(traits)))
    end
  )
end

cases["steps within steps within before rules"] = hostile("1000 levels", function()
  local effects = wrapped(29, inWaitingSteps, { B.damage { target = ME, amount = 1 } })
  hit(crowd(1, {}, withTraits(list(40, function() return { before = "damage", ["then"] = effects } end))))
end)

cases["steps within steps within hooks"] = hostile("1000 levels", function()
  local onApply = wrapped(30, inWaitingSteps, { B.applyCondition { target = ME, condition = "c" } })
  local store = crowd(1, { conditions = { { id = "c", onApply = onApply } } }, {})
  store:dispatch(dsl.actions.apply { { op = "applyCondition", target = "m1", condition = "c" } })
end)

cases["loops of steps within hooks"] = hostile("1000 levels", function()
  local function inLoop(effects) return { B.forEach({ 1 }, "each", inSteps(effects)) } end
  local onApply = wrapped(14, inLoop, { B.applyCondition { target = ME, condition = "c" } })
  local store = crowd(1, { conditions = { { id = "c", onApply = onApply } } }, {})
  store:dispatch(dsl.actions.apply { { op = "applyCondition", target = "m1", condition = "c" } })
end)

cases["loops within steps"] = hostile("limits.steps", function()
  local effects = wrapped(12, function(inner) return { B.repeat_(10000, inSteps(inner)) } end, {})
  useFirst({}, { { id = "x", onUse = effects } })
end)

cases["selections within selections"] = hostile("limits.steps", function()
  local store = crowd(100, {}, {})
  store:dispatch(dsl.actions.run(dsl.effects { B.setFlag { flag = "f", value = wrapped(20, leastOf, "x") } }))
end)

local function toEach(effect) return { B.forEach(B.select "all", "each", { effect }) } end
local HIT_EACH = toEach(B.damage { target = B.ref "each.id", amount = 1 })

cases["before rules on many creatures, that each cause more"] = hostile(
  "32 nested dispatches",
  function() hit(crowd(500, {}, withTraits { { before = "damage", as = "any", ["then"] = HIT_EACH } })) end
)

-- Too few to nest past the limit, so they go through every order of themselves.
cases["before rules on a few creatures, that each cause more"] = hostile(
  "limits.",
  function() hit(crowd(14, {}, withTraits { { before = "damage", as = "any", ["then"] = HIT_EACH } })) end
)

cases["thorns that prick everyone"] = hostile(
  "limits.",
  function() hit(crowd(500, {}, withTraits { { on = "world/damaged", as = "any", ["then"] = HIT_EACH } })) end
)

cases["an ability that uses itself"] = hostile("1000 levels", function()
  local use = wrapped(29, inWaitingSteps, { B.use { ability = "x", actor = ME, target = OTHER } })
  useFirst({}, { { id = "x", onUse = use } })
end)

cases["abilities that use each other"] = hostile("32 nested dispatches", function()
  local function using(id, other) return { id = id, onUse = { B.use { ability = other, actor = ME, target = OTHER } } } end
  useFirst({}, { using("x", "y"), using("y", "x") })
end)

cases["abilities that each use the next many times"] = hostile("limits.", function()
  useFirst(
    {},
    list(5, function(i)
      local use = { B.repeat_(10000, { B.use { ability = "x" .. i + 1, actor = ME, target = OTHER } }) }
      return { id = "x" .. i, onUse = i < 5 and use or {} }
    end)
  )
end)

local SURE = { id = "c", against = 0 }
local function checking(effects) return { B.check { check = "c", actor = ME, onSuccess = effects } } end

cases["checks within the branches of checks"] = hostile(
  "32 nested dispatches",
  function() useFirst({ checks = { SURE } }, { { id = "x", onUse = wrapped(30, checking, {}) } }) end
)

cases["checks within rules that come before checks"] = hostile("32 nested dispatches", function()
  local traits = list(40, function() return { before = "check", ["then"] = wrapped(20, inSteps, checking {}) } end)
  traits[#traits + 1] = { before = "damage", ["then"] = checking {} }
  hit(crowd(1, { checks = { SURE } }, withTraits(traits)))
end)

local SUMMON = B.spawn { from = "m", side = B.ref "actor.side" }

cases["summoners that summon summoners in their turns"] = hostile(
  "limits.",
  function() fight({}, always { targeting = "self", onUse = { SUMMON, SUMMON } }, {}) end
)

cases["summoners that summon summoners as they appear"] = hostile(
  "limits.",
  function() crowd(1, {}, withTraits { { on = "world/spawned", as = "target", ["then"] = { SUMMON, SUMMON } } }) end
)

local function dosing(thousands, condition)
  condition.id, condition.stacking = "c", "separate"
  local dose = B.applyCondition { target = ME, condition = "c", duration = B.add(1, B.ref "index") }
  local store = crowd(1, { conditions = { condition } }, {})
  store:dispatch(dsl.actions.run(dsl.effects { B.repeat_(thousands, { B.repeat_(1000, { dose }) }) }, { actor = "m1" }))
  return store
end

cases["two thousand doses"] = hostile(nil, function()
  local store = dosing(2, { onTick = { B.damage { target = ME, amount = 1 } } })
  store:restore(store:save())
  store:dispatch(talus.actions.tick())
  assert(store:getState().world.entities.m1.res.hp == 1e15 - 2000)
end)

cases["a million doses"] = hostile("limits.", function() dosing(1000, {}) end)

cases["doses that each give more"] = hostile("limits.", function()
  local more = { B.applyCondition { target = ME, condition = "c", duration = 2 } }
  local store = dosing(1, { onTick = more, onExpire = more })
  for _ = 1, 100 do
    store:dispatch(talus.actions.tick())
  end
end)

cases["a fight in which nobody can move"] = hostile(
  "limits.",
  function() fight({ turnOrders = { { id = "o", speed = 0 } } }, {}, { order = "o", count = 5000 }) end
)

cases["a fight at an endless speed"] = hostile(
  "limits.",
  function()
    fight({ turnOrders = { { id = "o", speed = 1e15 } } }, always { targeting = "none", time = 0.001 }, { order = "o" })
  end
)

cases["a fight of a hundred million"] = hostile("limits.", function()
  local members = list(5000, function() return { monster = "m", count = 10000 } end)
  fight({}, {}, { sides = { { id = "a", members = members }, { id = "b", members = members } } })
end)

-- In the rest, each turn has work that is within the limits by itself. It is the cap on time that would refuse them.

local PAY = { B.adjustCurrency { amount = 1 } }
local function costly() return { formulas = chainedFormulas(19, doubled, B.ref "purse") } end
local NEVER = B.lt(B.call("f1", { actor = 0 }), 0)

cases["a fight that is costly to judge"] = hostile(
  "limits.",
  function() fight(costly(), always { targeting = "none", onUse = PAY }, { winsWhen = NEVER }) end
)

cases["a fight with a costly gate"] = hostile(
  "limits.",
  function() fight(costly(), always { targeting = "none", when = B.not_(NEVER), onUse = PAY }, {}) end
)

cases["a fight among players with a costly gate"] = hostile(
  "limits.",
  function()
    fight(
      costly(),
      { abilities = { { id = "x", when = NEVER } }, monsters = { { id = "m", abilities = { "x" } } } },
      {}
    )
  end
)

cases["a fight with thousands of empty sides"] = hostile("limits.", function()
  local sides = list(20000, function(i) return { id = "s" .. i, members = i <= 2 and { { monster = "m" } } or nil } end)
  fight(
    {},
    always {
      targeting = "self",
      onUse = { B.spawn { from = "m", side = "none", ["then"] = { B.despawn { target = B.ref "spawned" } } } },
    },
    { sides = sides }
  )
end)

cases["a fight with thousands of behaviours"] = hostile("limits.", function()
  local content = always { when = false }
  content.monsters[1].behaviour = list(20000, function() return { use = "x" } end)
  fight({}, content, {})
end)

cases["a fight among players with thousands of abilities"] = hostile("limits.", function()
  local abilities = list(5000, function(i) return { id = "x" .. i, when = false } end)
  fight(
    {},
    { abilities = abilities, monsters = { { id = "m", abilities = list(5000, function(i) return "x" .. i end) } } },
    {}
  )
end)

cases["thousands of checks that gather from thousands of conditions"] = hostile(nil, function()
  local checks = list(5000, function(i) return { id = "c" .. i, tags = { "t" } } end)
  local conditions = list(
    5000,
    function(i) return { id = "k" .. i, checkModifiers = { { amount = B.add(i), tags = { "t" } } } } end
  )
  local effects = list(5000, function(i) return B.check { check = "c" .. i, actor = ME } end)
  useFirst({ checks = checks, conditions = conditions }, { { id = "x", onUse = effects } })
end)

--- A store with so many of `m`, along the top of an open map.
local function onAMap(count, side, content)
  local store = crowd(count, { terrains = { { id = "floor" } } }, content)
  store:dispatch(World.setMap(1, talus.grid(side, side, "floor")))
  for i = 1, count do
    store:dispatch(World.move("m" .. i, { (i - 1) % side + 1, math.ceil(i / side), 1 }))
  end
  return store
end

local function forEver(effect)
  return dsl.actions.run(dsl.effects { B.repeat_(10000, { B.repeat_(10000, { effect }) }) }, { actor = "m1" })
end

cases["a new route for every step"] = hostile(
  "limits.steps",
  function()
    onAMap(1, 1000, {}):dispatch(
      forEver(B.move { target = ME, to = B.toward(ME, { B.add(B.mod(B.ref "index", 900), 1), 999 }) })
    )
  end
)

cases["a crowd that all look at each other"] = hostile(
  "limits.steps",
  function() onAMap(5000, 1000, {}):dispatch(forEver(B.let("seen", B.select("all", { inSight = true }), {}))) end
)

cases["an ability for any cell of a vast range"] = hostile("limits.steps", function()
  local abilities = { { id = "a", targeting = "cell", range = 2 ^ 53, when = false } }
  local store = crowd(1, {}, { abilities = abilities, monsters = { { id = "m", abilities = { "a" } } } })
  store:dispatch(World.move("m1", { 0, 0 }))
  Abilities.selectors.options(store:getState(), "m1")
end)

return cases
