local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local B, dsl = talus.dsl.build, talus.dsl

local function value(node, bindings, state) return dsl.expression(node):evaluate(bindings, state) end
local function holds(node, bindings) return dsl.predicate(node):evaluate(bindings) end

local function onPaper(number)
  local whole = number and math.floor(number + 0.5)
  return number and math.abs(number - whole) < 1e-9 and whole + 0.0 or number
end

--- Random arithmetic, with its value by Lua's own; nil where it must fail.
local function arithmetic(random, depth)
  if depth == 0 then
    local number = random.int(-6, 6) / random.pick { 1, 2 }
    return random.chance(0.2) and B.ref("flags.unset", number) or number, number
  end
  local a, x = arithmetic(random, random.int(0, depth - 1))
  local b, y = arithmetic(random, depth - 1)
  local name, operate = next(random.pick {
    { add = function() return x + y end },
    { sub = function() return x - y end },
    { mul = function() return x * y end },
    { div = function() return y ~= 0 and x / y or nil end },
    { mod = function() return y ~= 0 and (onPaper(x / y) % 1 == 0 and 0 or math.fmod(x + 0.0, y)) or nil end },
    { min = function() return math.min(x, y) end },
    { max = function() return math.max(x, y) end },
    { clamp = function() return y <= 3 and math.max(y, math.min(x, 3)) or nil end },
  })
  return name == "clamp" and B.clamp(a, b, 3) or B[name](a, b), x and y and onPaper(operate())
end

return {
  ["250 generated programs give what an independent evaluator gave"] = function()
    local fixture = talus.json.decode(shell.read "spec/fixtures/programs.json")
    lu.assertEquals(#fixture.cases, 250)
    for i, case in ipairs(fixture.cases) do
      local store = talus.createStore()
      testing.forceDice(store, case.faces or {})
      local ok, result = pcall(
        store.dispatch,
        store,
        function() return dsl[case.kind](case.node):evaluate(fixture.scope) end
      )
      lu.assertEquals(ok, not case.error, i .. ": " .. tostring(result))
      if ok then
        lu.assertEquals(
          { talus.json.encode(result), store:draws() },
          { talus.json.encode(case.value), #(case.faces or {}) },
          i
        )
      end
    end
  end,

  ["random arithmetic agrees with Lua's"] = function()
    local random = talus.generator "arithmetic"
    for _ = 1, 1000 do
      local node, expected = arithmetic(random, 4)
      local ok, result = pcall(value, node)
      lu.assertEquals(ok and result or nil, expected, talus.json.encode(node))
    end
  end,

  ["rounding, remainders, text and truth are as the manual says"] = function()
    lu.assertEquals({ value(B.round(-2.5)), value(B.round(2.5)), value(B.round(0.49999999999999994)) }, { -2, 3, 0 })
    lu.assertEquals({ value(B.mod(-7, 3)), value(B.mod(7, -3)), value(B.add()) }, { -1, 1, 0 })
    lu.assertEquals({ value(B.concat("a", nil, 6 / 2, true, 0.5)), value(B.length "é😀") }, { "a3true0.5", 2 })
    lu.assertEquals({ holds(B.eq(B.list(1, B.list "a"), B.list(1, B.list "a"))), holds(B.eq(1, "1")) }, { true, false })
    for _, falsy in ipairs { talus.null, false, 0, "", B.list() } do
      lu.assertFalse(holds(B.test(falsy)))
    end
    lu.assertTrue(holds(B.test(B.ref "it"), talus.json.decode '{ "it": {} }'))
    support.raises("program_error", "too large", value, B.mul(1e300, 1e300))
  end,

  ["a missing path is never zero, but an open root gives null, in a loop too"] = function()
    local _, state = world.new()
    for _, path in ipairs {
      "actor.attr.luck",
      "actor.inventory.salt",
      "actor.conditions.afraid",
      "party.1.id",
      "weather",
      "clock.turn",
    } do
      support.raises("program_error", "can't be read", value, B.ref(path), { actor = "ada" }, state)
      lu.assertEquals(value(B.ref(path, 7), { actor = "ada" }, state), 7)
    end
    for _, root in ipairs { "flags", "memory", "reputation", "lore", "quests" } do
      local loop = dsl.effects { B.repeat_(1, { B.setFlag { flag = "f", value = B.ref(root .. ".unset.deeper") } }) }
      lu.assertEquals(loop:evaluate({}, state)[1].value, talus.null)
      support.raises("program_error", "needs a number, not null", value, B.add(B.ref(root .. ".unset")), {}, state)
    end
  end,

  ["an entity reads the same through actor, the party, a loop and a let"] = function()
    local _, state = world.new()
    local function read(path) return B.adjustCurrency { amount = B.ref(path) } end
    local intents = dsl
      .effects({
        read "actor.mod.might",
        read "party.0.max.hp",
        B.forEach(B.ref "party", "member", { read "member.derived.guard" }),
        B.let("it", B.ref "target", { read "it.res.hp" }),
        read "world.day",
      })
      :evaluate({ actor = "ada", target = "crab" }, state)
    for i, amount in ipairs { 2, 12, 10, 10, 1 } do
      lu.assertEquals(intents[i], { op = "adjustCurrency", amount = amount })
    end
    lu.assertEquals(value(B.ref "actor", { actor = "ada" }, state).mod, { might = 2, wits = 0 })
    lu.assertEquals(value(B.ref "purse", { purse = 9 }, state), 9)
  end,

  ["only a slice with a scope can be read"] = function()
    local _, state = world.new(nil, {
      slices = {
        { name = "weather", scope = "root", initial = { wind = 3 } },
        { name = "hunger", scope = "entity", initial = { ada = 4 } },
        { name = "secrets", initial = { ada = 5 } },
      },
    })
    lu.assertEquals(value(B.add(B.ref "weather.wind", B.ref "actor.hunger"), { actor = "ada" }, state), 7)
    for _, path in ipairs { "secrets.ada", "actor.secrets", "hunger.ada", "actor.weather", "actor.from" } do
      support.raises("program_error", "can't be read", value, B.ref(path), { actor = "ada" }, state)
    end
    support.raises("invalid_argument", "could not read", talus.slice, { name = "flags", scope = "root" })
  end,

  ["a binding ends with its body"] = function()
    local after = dsl.effects { B.let("n", 1, {}), B.adjustCurrency { amount = B.ref "n" } }
    lu.assertEquals(
      support.raises("program_error", 'nothing is bound to "n"', after.evaluate, after).path,
      "1.adjustCurrency.amount.ref"
    )
  end,

  ["it rolls only in a thunk, and a certain chance draws nothing"] = function()
    local store, roll = talus.createStore(), dsl.expression(B.roll "1d6")
    support.raises("not_allowed", "roll them in a thunk", roll.evaluate, roll)
    support.refuses(store, function() return talus.observe(roll.evaluate, roll) end, "not_allowed", "can't roll")
    lu.assertEquals(
      { holds(B.chance(0)), holds(B.chance(1)), roll.rolls, roll.kind },
      { false, true, true, "expression" }
    )
  end,

  ["a selector that evaluates is run again only when what it read changes"] = function()
    local store, state = world.new()
    local guard, runs = dsl.expression(B.ref "actor.derived.guard"), 0
    local select = talus.createSelector(function(_, id)
      runs = runs + 1
      return guard:evaluate { actor = id }
    end)
    lu.assertEquals(select(state, "ada"), 10)
    store:dispatch(world.apply(world.hurt("ada", 1), world.afflict("crab", "afraid")))
    lu.assertEquals({ select(state, "ada"), runs }, { 10, 1 })
    store:dispatch(world.apply(world.afflict("ada", "afraid")))
    lu.assertEquals({ select(state, "ada"), runs }, { 8, 2 })
  end,

  ["a list is evaluated before any of it is applied"] = function()
    local store, state = world.new()
    local add = B.setFlag { flag = "n", value = B.add(B.ref("flags.n", 0), 1) }
    lu.assertTrue(store:dispatch(dsl.actions.run(dsl.effects { add, add })))
    lu.assertFalse(store:dispatch(dsl.actions.run(dsl.rule(B.rule(false, { add })))))
    lu.assertEquals(state.world.flags.n, 1)
  end,

  ["an error half-way through changes nothing, in evaluating or in applying"] = function()
    local store = world.new()
    local blow = B.damage { target = "crab", amount = B.roll "1d4" }
    support.refuses(
      store,
      dsl.actions.run(dsl.effects { blow, B.heal { target = "ada", amount = B.div(1, 0) } }),
      "program_error",
      "zero"
    )
    local fortune = B.adjustCurrency { amount = 2 ^ 53 }
    local err = support.refuses(store, dsl.actions.run(dsl.effects { blow, fortune, fortune }), "invalid_value", "2^53")
    lu.assertEquals({ err.path, store:draws() }, { "2.adjustCurrency", 0 })
  end,

  ["repeat stops at 10,000, and says so"] = function()
    local store, state = world.new()
    local function times(n) return dsl.actions.run(dsl.effects { B.repeat_(n, { B.adjustCurrency { amount = 1 } }) }) end
    lu.assertEquals(#world.events(store, times(10000)), 10000)
    lu.assertEquals(
      world.events(store, times(10001))[10001],
      { "refused", { op = "repeat", reason = "too many times", id = 10001 } }
    )
    lu.assertEquals(state.world.purse, 20000)
  end,

  ["nested loops and what doubles thirty times meet the step limit"] = function()
    local function doubling(first, double)
      local body = {}
      for _ = 1, 30 do
        body = { B.let("it", double(B.ref "it", B.ref "it"), body) }
      end
      return { B.let("it", first, body) }
    end
    for _, effects in ipairs {
      { B.repeat_(1e4, { B.repeat_(1e4, { B.repeat_(1e4, {}) }) }) },
      doubling("abcdefgh", B.concat),
      doubling(1, B.list),
    } do
      support.refuses(
        talus.createStore { limits = { steps = 1e5 } },
        dsl.actions.run(dsl.effects(effects)),
        "limit_exceeded",
        "steps"
      )
    end
  end,

  ["compiling reports every fault, with the nearest name"] = function()
    local err = support.raises("invalid_content", 'did you mean "amount"?', dsl.effects, {
      { heal = { target = "a", ammount = { rol = "1d6" } } },
      { move = { target = "a", to = { roll = "2d" } } },
      { setDisposition = { target = "a", to = "hostil" } },
      { emit = { event = "world/died" } },
    })
    local paths = {}
    for i, fault in ipairs(err.faults) do
      paths[i] = fault.path
    end
    lu.assertEquals(
      paths,
      { "0.heal.ammount", "0.heal.ammount.rol", "1.move.to.roll", "2.setDisposition.to", "3.emit.event" }
    )
  end,

  ["intents made by hand are checked as effects are"] = function()
    local store = world.new()
    for text, intents in pairs {
      ['did you mean "heal"?'] = { { op = "hael" } },
      ['needs "amount"'] = { { op = "heal", target = "ada" } },
      ["remove the quotes"] = { { op = "heal", target = "ada", amount = "3" } },
      ["must be a list"] = { op = "heal", target = "ada", amount = 3 },
      ["no /"] = { { op = "emit", event = "world/died" } },
    } do
      support.refuses(store, dsl.actions.apply(intents), "program_error", text)
    end
    support.refuses(store, dsl.actions.run {}, "invalid_action", "a program")
    support.refuses(store, dsl.actions.run(dsl.effects {}, "ada"), "invalid_argument", "bindings")
  end,

  ["a modifier that is remembered costs the same steps"] = function()
    local program = dsl.effects { B.repeat_(1000, { B.if_(B.test(B.ref "actor.mod.might"), {}) }) }
    local store = world.new(nil, { limits = { steps = 8000 } })
    -- Four steps each time for the loop, the if, the test and the ref; six for the formula.
    support.refuses(store, dsl.actions.run(program, { actor = "ada" }), "limit_exceeded", "steps")
    lu.assertTrue(world.new(nil, { limits = { steps = 11000 } }):dispatch(dsl.actions.run(program, { actor = "ada" })))
  end,

  ["a modifier that calls a formula follows the world, if the formula reads it"] = function()
    local formulas = {
      { id = "plain", params = { "n" }, value = B.mul(B.ref "n", 2) },
      { id = "flagged", params = { "n" }, value = B.add(B.ref "n", B.ref("flags.bonus", 0)) },
      { id = "indirect", params = { "n" }, value = { call = "flagged" } },
      { id = "health", params = { "n" }, value = B.ref("n.res.hp", 0) },
    }
    for _, case in ipairs {
      { "plain", B.ref "value", 20, 20 },
      { "flagged", B.ref "value", 10, 13 },
      { "indirect", B.ref "value", 10, 13 },
      { "health", "crab", 10, 9 },
      { "health", B.ref("value.none", "crab"), 10, 9 },
    } do
      local luck = { id = "luck", default = 10, modifier = { call = case[1], with = { n = case[2] } } }
      local store, state = world.new { rules = { formulas = formulas, attributes = { luck } } }
      lu.assertEquals(value(B.ref "actor.mod.luck", { actor = "ada" }, state), case[3])
      store:dispatch(world.apply({ op = "setFlag", flag = "bonus", value = 3 }, world.hurt("crab", 1)))
      lu.assertEquals(value(B.ref "actor.mod.luck", { actor = "ada" }, state), case[4])
    end
  end,

  ["computed notation rolls and costs the same, however often it has been rolled"] = function()
    local computed, random = dsl.expression(B.roll(B.ref "dice")), talus.generator "notation"
    local store, twin = talus.createStore(), talus.createStore()
    for _ = 1, 2000 do
      local dice = ("%dd%d"):format(random.int(1, 9), random.int(2, 12)) .. random.pick { "", "kh1", ("+0"):rep(20) }
      local rolled = store:dispatch(function() return computed:evaluate { dice = dice } end)
      lu.assertEquals(rolled, twin:dispatch(function() return talus.dice(dice)() end))
    end
    -- Each time costs 31 steps for the text, and 35 for the rest.
    local program = dsl.effects { B.repeat_(100, { B.if_(B.test(B.roll(B.ref "dice")), {}) }) }
    local action = dsl.actions.run(program, { dice = "1d6" .. ("+0"):rep(14) })
    lu.assertTrue(talus.createStore({ limits = { steps = 7000 } }):dispatch(action))
    support.refuses(talus.createStore { limits = { steps = 6000 } }, action, "limit_exceeded", "steps")
  end,

  ["percentages round and compare as on paper"] = function()
    local rounded = {}
    for _, name in ipairs { "floor", "ceil", "round" } do
      rounded[name] = dsl.expression { [name] = { mul = { { ref = "n" }, { ref = "share" } } } }
    end
    for n = 1, 200 do
      for percent = 1, 100 do
        local bindings, exact = { n = n, share = percent / 100 }, n * percent
        local below = (exact - exact % 100) / 100
        lu.assertEquals(rounded.floor:evaluate(bindings), below)
        lu.assertEquals(rounded.ceil:evaluate(bindings), below + (exact % 100 > 0 and 1 or 0))
        lu.assertEquals(rounded.round:evaluate(bindings), below + (exact % 100 >= 50 and 1 or 0))
      end
    end
    local sum = { add = { 0.1, 0.2 } }
    lu.assertEquals({ holds { eq = { sum, 0.3 } }, holds { gt = { sum, 0.3 } } }, { true, false })
    lu.assertEquals({ value { sub = { sum, 0.3 } }, value { mod = { 0.3, 0.1 } } }, { 0, 0 })
    lu.assertEquals(value { ceil = { mul = { { sub = { 1, 0.99 } }, 100 } } }, 1)
  end,

  ["small and huge numbers keep their differences"] = function()
    lu.assertTrue(holds { gt = { 1e-20, 0 } })
    lu.assertTrue(holds { gt = { 2 ^ 53, 2 ^ 53 - 1 } })
    lu.assertEquals(value { ceil = { mul = { 1e-20, 1 } } }, 1)
    lu.assertEquals(value { floor = { div = { 2 ^ 50 - 1, 2 ^ 50 } } }, 0)
    lu.assertEquals(value { floor = { add = { 1e14, 0.75 } } }, 1e14)
  end,
}
