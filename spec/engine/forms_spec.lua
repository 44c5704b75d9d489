-- Steps, selections, formulas, and the effects that spawn.
local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, dsl, damage, mark = talus.dsl.build, talus.dsl, arena.damage, world.mark

local HP = B.ref "it.res.hp"

local function field()
  return arena.new({ content = { monsters = { { id = "rat" } } } }, {
    ada = { level = 9, position = { 0, 0 } },
    bo = { level = 4, position = { 1, 1 } },
    rat = { from = "rat", level = 7, position = { 2, -1 } },
    tick = { from = "rat", level = 3, position = { 5, 5 } },
    vole = { from = "rat", level = 3, position = { 0, 1 } },
  })
end

local function formulas(list, max)
  return { rules = { formulas = list, derivedStats = { { id = "x", formula = max or 0 } } } }
end

return {
  ["each step sees what came before it, and a plain list does not"] = function()
    local store = arena.new(nil, { ada = {} })
    local show = mark(B.ref "actor.res.hp", " ")
    store:dispatch(arena.run({
      damage("ada", 1),
      B.steps({ show, damage("ada", 1) }, { show }),
      B.setFlag { flag = "plain", value = B.ref "actor.res.hp" },
    }, { actor = "ada" }))
    lu.assertEquals({ arena.trail(store), store:getState().world.flags.plain }, { "49 48 ", 50 })
  end,

  ["steps keep the bindings that they had, however many"] = function()
    local store = arena.new(nil, { ada = {} })
    local effects = { damage("ada", 5), B.steps { mark(B.ref "levels.hp", B.ref "n1", B.ref "n12", B.ref "index") } }
    for i = 1, 12 do
      effects = { B.let("n" .. i, i, effects) }
    end
    store:dispatch(arena.run({ B.let("levels", B.ref "actor.res", { B.repeat_(2, effects) }) }, { actor = "ada" }))
    lu.assertEquals(arena.trail(store), "501120501121")
    local program = dsl.effects { B.steps {} }
    support.raises("program_error", "can only be run", program.evaluate, program)
  end,

  ["a selection goes by side, predicate, distance and measure, and leaves out the dead"] = function()
    local store = field()
    local function value(node) return dsl.expression(node):evaluate({ actor = "ada" }, store:getState()) end
    lu.assertEquals({ value(B.select "allies"), value(B.length(B.select "enemies")) }, { { "ada", "bo" }, 3 })
    lu.assertEquals(
      value(B.select("all", { side = "monsters", as = "m", where = B.lte(B.distance(B.ref "actor", B.ref "m"), 2) })),
      { "rat", "vole" }
    )
    lu.assertEquals(
      { value(B.select("enemies", { least = HP })), value(B.select("all", { greatest = HP })) },
      { "tick", "ada" }
    )
    lu.assertEquals(value(B.distance("tick", { 1, 9 })), 4)
    store:dispatch(arena.hit(nil, "tick", 3))
    lu.assertEquals(
      { value(B.select("enemies", { least = HP })), value(B.select("enemies", { least = 0, where = false })) },
      { "vole" }
    )
  end,

  ["a side narrows a group"] = function()
    local state = arena.new(nil, { a = { side = "red" }, b = { side = "blue" }, c = { side = "tan" } }):getState()
    for group, wanted in pairs { all = "a b c -", allies = "a - - -", enemies = "- b c -" } do
      local found = {}
      for i, side in ipairs { "red", "blue", "tan", "none" } do
        local list = dsl.expression(B.select(group, { side = side })):evaluate({ actor = "a" }, state)
        found[i] = list[1] and table.concat(list) or "-"
      end
      lu.assertEquals(table.concat(found, " "), wanted, group)
    end
  end,

  ["a measure that is a path gives what the same path does within a sum"] = function()
    local state = field():getState()
    for _, case in ipairs {
      { B.ref "it.res.hp", "ada" },
      { B.ref "m.level", "ada", "m" },
      { B.ref "it.position.1", "tick" },
      { B.ref("it.conditions.none", B.neg(B.ref "it.level")), "tick" },
      { B.ref "it.position.1", "ada", "m" },
      { B.ref "actor.position.1", "ada" },
    } do
      for _, measure in ipairs { case[1], B.add(case[1], 0) } do
        local selection = dsl.expression(B.select("all", { greatest = measure, as = case[3] }))
        lu.assertEquals(selection:evaluate({ actor = "vole", it = { position = { 0, 0 } } }, state), case[2])
      end
    end
    local byName = dsl.expression(B.select("all", { least = B.ref "it.name" }))
    support.raises("program_error", '"least" needs a number', byName.evaluate, byName, {}, state)
  end,

  ["a random selection is even, and with a measure only breaks ties"] = function()
    local store = field()
    local function odds(details)
      return store:odds(function() return dsl.expression(B.select("enemies", details)):evaluate { actor = "ada" } end).p
    end
    lu.assertEquals(odds { random = true }, { rat = 1 / 3, tick = 1 / 3, vole = 1 / 3 })
    lu.assertEquals(odds { random = true, least = HP }, { tick = 0.5, vole = 0.5 })
  end,

  ["an id reads like its entity, and an effect on nobody does nothing"] = function()
    local store, entities = field()
    local nobody = B.select("enemies", { where = false, least = 0 })
    store:dispatch(arena.run({
      damage(nobody, 1),
      B.despawn { target = nobody },
      B.let("prey", B.select("enemies", { greatest = HP }), { damage(B.ref "prey.id", B.sub(B.ref "prey.level", 1)) }),
    }, { actor = "ada" }))
    lu.assertEquals(arena.health(entities), { ada = 9, bo = 4, rat = 1, tick = 3, vole = 3 })
  end,

  ["a selector that selects is worked out again when the answer may have changed"] = function()
    local store = field()
    local weakest = dsl.expression(B.select("all", { least = HP }))
    local selector = talus.createSelector(function(state) return weakest:evaluate(nil, state) end)
    lu.assertEquals(selector(store:getState()), "tick")
    store:dispatch(arena.hit(nil, "bo", 2))
    lu.assertEquals(selector(store:getState()), "bo")
    store:dispatch(talus.world.actions.spawn { id = "zed", level = 1.5 })
    lu.assertEquals(selector(store:getState()), "zed")
  end,

  ["a selection's slips are faults"] = function()
    local function faults(effect) return arena.faults { content = { items = { { id = "i", onUse = { effect } } } } } end
    support.contains(faults(damage(B.select "enemies", 1)), "a list of entities, where one is needed")
    support.contains(faults(damage(B.select("enemys", { least = 0 }), 1)), 'did you mean "enemies"')
    support.contains(faults(damage(B.select("all", { leest = 0 }), 1)), 'did you mean "least"')
    support.contains(faults(damage(B.select("all", { least = B.ref "it.res.hpp" }), 1)), 'there is no resource "hpp"')
    support.contains(
      faults(B.forEach(B.select "all", "e", { damage(B.ref "e.id", B.ref "e.levl") })),
      'did you mean "level"'
    )
    support.contains(
      arena.faults(formulas({}, B.length(B.list(B.select("all", { random = true }))))),
      'a formula can\'t use "random"'
    )
    local store = arena.new(nil, { ada = { position = "hall" } })
    support.refuses(
      store,
      arena.run { damage("ada", B.distance("ada", { 0, 0 })) },
      "program_error",
      'needs a position [x, y], and "ada" has none'
    )
  end,

  ["a formula takes its arguments, or its caller's bindings, and sees nothing else"] = function()
    local list = {
      { id = "twice", params = { "n" }, value = B.mul(2, B.ref "n") },
      { id = "isStrong", params = { "actor" }, holds = B.gt(B.call("twice", { n = B.ref "actor.level" }), 9) },
    }
    local store =
      arena.new(formulas(list, B.cond(B.call "isStrong", 1, 0)), { ada = { level = 5 }, bo = { level = 4 } })
    local function x(id) return talus.world.selectors.stats(store:getState(), id).derived.x end
    lu.assertEquals(
      { x "ada", x "bo", dsl.expression(B.call("twice", { n = 4 })):evaluate(nil, store:getState()) },
      { 1, 0, 8 }
    )
    support.contains(arena.faults(formulas { { id = "f", value = B.ref "actor.level" } }), "list it in the formula's")
  end,

  ["a formula may hold effects, whose cause is its caller"] = function()
    local pack = formulas { { id = "cut", params = { "target", "n" }, effects = { damage(arena.TARGET, B.ref "n") } } }
    pack.content = { items = { { id = "knife", onUse = { B.call("cut", { n = 3 }) } } } }
    local store = arena.new(pack, { ada = {} })
    local knife = talus.content.get(store:getState(), "items", "knife").onUse
    lu.assertEquals(
      world.events(store, dsl.actions.run(knife, { target = "ada" })),
      { { "damaged", { target = "ada", amount = 3, cause = "knife" } } }
    )
    support.refuses(store, arena.run { damage("ada", B.call "cut") }, "program_error", '"cut" is not an expression')
    pack.rules.derivedStats[1].formula = B.call("cut", { n = 1, target = "ada" })
    support.contains(arena.faults(pack), '"cut" is not an expression')
  end,

  ["a program reads who applied a condition, unless a slice has that name, and makes an object"] = function()
    local data, read =
      { rules = { conditions = { { id = "held" } } } },
      dsl.expression(B.object { by = B.ref("actor.applied.held.source", talus.null) })
    local store = arena.new(data, { ada = {}, bo = {} })
    local other = arena.new(data, { ada = {}, bo = {} }, { slices = { { name = "applied", scope = "entity" } } })
    for each, expected in pairs { [store] = { by = "bo" }, [other] = {} } do
      each:dispatch(arena.afflict("bo", "ada", "held"))
      lu.assertEquals(read:evaluate({ actor = "ada" }, each:getState()), expected)
    end
  end,

  ["a formula that calls itself, rolls where it must not, or is called wrongly is a fault"] = function()
    local function calling(id, other) return { id = id, value = B.call(other) } end
    local twice, chain = { id = "twice", params = { "n" }, value = B.ref "n" }, { { id = "f33", value = 1 } }
    for i = 1, 32 do
      chain[i + 1] = calling("f" .. i, "f" .. i + 1)
    end
    for text, pack in pairs {
      ["can't call itself"] = formulas { calling("a", "b"), calling("b", "a") },
      ["more than 32 deep"] = formulas(chain, B.call "f1"),
      ['"a" rolls or asks'] = formulas({ calling("a", "b"), { id = "b", value = B.roll "d6" } }, B.call "a"),
      ['did you mean "twice"'] = formulas({ twice }, B.call "twise"),
      ['needs "n"'] = formulas({ twice }, B.call "twice"),
      ['"m" is not among the "params"'] = formulas({ twice }, B.call("twice", { n = 1, m = 1 })),
      ["is not a predicate"] = formulas({ twice }, B.cond(B.call("twice", { n = 1 }), 1, 0)),
      ['needs "value"'] = formulas { { id = "empty" } },
    } do
      support.contains(arena.faults(pack), text)
    end
    lu.assertEquals(arena.faults(formulas(chain, B.call "f2")), "")
  end,

  ["a summons is seen by slices, and can be given a condition that sends it back"] = function()
    local seen = {}
    local pack = {
      rules = { conditions = { { id = "summoned", onExpire = { B.despawn { target = arena.ACTOR } } } } },
      content = { monsters = { { id = "wolf" } } },
    }
    local census =
      { name = "census", thunks = { ["world/spawn"] = function(_, _, action) seen[#seen + 1] = action.id end } }
    local store, entities = arena.new(pack, { ada = {} }, { slices = { census } })
    local bind = B.applyCondition { target = B.ref "spawned.id", condition = "summoned", duration = 1 }
    store:dispatch(
      arena.run(
        { B.spawn { from = "wolf", side = B.ref "actor.side", level = 3, ["then"] = { bind } } },
        { actor = "ada" }
      )
    )
    lu.assertEquals(
      { seen, entities.wolf_1.side, entities.wolf_1.res.hp, entities.wolf_1.applied.summoned.source },
      { { "ada", "wolf_1" }, "party", 3, "ada" }
    )
    world.tick(store)
    lu.assertNil(entities.wolf_1)
  end,

  ["testing a selection agrees with its list, as creatures come, die and go, through rollbacks"] = function()
    local World, random, store, entities = talus.world.actions, talus.generator "any", arena.new(nil, { ada = {} })
    local state, cases = store:getState(), {}
    for i, selection in ipairs { B.select "enemies", B.select "allies", B.select("all", { side = "red" }) } do
      local test = dsl.predicate(B.test(selection))
      local function holds(of) return test:evaluate({ actor = "ada" }, of) end
      cases[i] = { list = dsl.expression(selection), holds = holds, selector = talus.createSelector(holds) }
    end
    local verdicts = {}
    local function change()
      local id = "c" .. random.int(1, 20)
      if not entities[id] then
        return random.chance(0.2) and World.spawn { id = id, side = random.pick { "red", entities.ada.side } } or nil
      end
      return random.pick { arena.hit(nil, id, 50), World.despawn(id) }
    end
    local function compare()
      for _, case in ipairs(cases) do
        local wanted = #case.list:evaluate({ actor = "ada" }, state) > 0
        lu.assertEquals({ case.holds(state), case.selector(state) }, { wanted, wanted })
        verdicts[wanted] = true
      end
    end
    for _ = 1, 600 do
      store:dispatch(change())
      compare()
      store:preview(function(dispatch)
        dispatch(change())
        compare()
      end)
    end
    lu.assertEquals(verdicts, { [true] = true, [false] = true })
  end,

  ["among many, testing a selection pays for those that come before the first, whatever was asked before"] = function()
    local creatures = { a = { side = "first" }, z = { side = "last" } }
    for i = 1, 800 do
      creatures["m" .. i] = {}
    end
    local store = arena.new(nil, creatures, { limits = { steps = 950 } })
    local test = dsl.predicate(B.test(B.select("all", { side = B.ref "side" })))
    local function ask(side, times)
      return function()
        for _ = 1, times do
          lu.assertTrue(test:evaluate { side = side })
        end
      end
    end
    store:dispatch(ask("first", 50))
    store:dispatch(ask("last", 5))
    support.refuses(store, ask("last", 10), "limit_exceeded", "steps")
  end,
}
