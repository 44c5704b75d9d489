-- A game's own operators, effects that hold effects, names that yield, and linked programs.
local Encounters = require "talus.rules.encounters"
local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local B, dsl, run = talus.dsl.build, talus.dsl, talus.dsl.actions.run

local function linked(effects)
  return dsl.link("effects", function() return effects end)
end

local function own(name)
  return { intents = function() return { { op = "setFlag", flag = name } } end }
end

return {
  ["a game's operator gives a value or a verdict, reads the state, and is checked"] = function()
    local dialect = dsl.extend {
      operators = {
        wealth = {
          gives = "number",
          fields = { { name = "times", type = "number", default = 2 } },
          value = function(args, state) return state.world.purse * args.times end,
        },
        isOdd = {
          gives = "boolean",
          fields = { { name = "n", type = "whole", required = true } },
          value = function(args) return args.n == 3 or args.n end,
        },
      },
    }
    local D, store = dialect.build, talus.createStore()
    local wealth = dialect.expression(D.wealth())
    local selector = talus.createSelector(function(state) return wealth:evaluate(nil, state) end)
    lu.assertEquals(selector(store:getState()), 0)
    store:dispatch(arena.run { B.adjustCurrency { amount = 4 } })
    lu.assertEquals({ selector(store:getState()), dialect.predicate(D.isOdd { n = 3 }):evaluate() }, { 8, true })
    local wrong = dialect.predicate(D.isOdd { n = 4 })
    support.raises("program_error", 'the operator "isOdd" must give true or false, not 4', wrong.evaluate, wrong)
    support.raises("invalid_content", "it gives a value", dialect.predicate, D.wealth())
    support.raises("invalid_content", 'did you mean "wealth"', dialect.expression, { welth = {} })
  end,

  ["the effects that an effect holds run when it says, with their bindings, source and cause"] = function()
    local dialect = dsl.extend {
      effects = {
        twice = {
          fields = { { name = "do", type = "effects", binds = { "pass" } } },
          intents = function(args)
            local function both(dispatch)
              for pass = 1, 2 do
                args["do"].bindings.pass = pass
                dispatch(args["do"])
              end
            end
            return { { op = "dispatch", action = both } }
          end,
        },
      },
    }
    local held = { twice = { ["do"] = { arena.damage(B.ref "foe.id", B.mul(B.ref "pass", B.ref "foe.level")) } } }
    local pack = arena.pack(
      { content = { items = { { id = "horn", onUse = { B.forEach(B.select "enemies", "foe", { held }) } } } } },
      dialect
    )
    lu.assertEquals(pack:warnings(), {})
    local store = arena.new(nil, { ada = {}, imp = { side = "imps" } }, { content = pack })
    lu.assertEquals(world.events(store, run(pack:get("items", "horn").onUse, { actor = "ada" })), {
      { "damaged", { target = "imp", amount = 1, source = "ada", cause = "horn" } },
      { "damaged", { target = "imp", amount = 2, source = "ada", cause = "horn" } },
    })
  end,

  ["a game's own effects keep the names that Talus has since taken"] = function()
    for name in ("steps spawn despawn use check select call object distance log result put takeTurns"):gmatch "%S+" do
      local dialect, store = dsl.extend { effects = { [name] = own(name) } }, talus.createStore()
      store:dispatch(run(dialect.effects { dialect.build[name] {} }))
      lu.assertTrue(store:getState().world.flags[name], name)
    end
  end,

  ["a game's own sections and fields keep their names, and Talus's are still there with a prefix"] = function()
    local function words(name) return { name = name, type = "list", of = "string" } end
    local dialect = dsl.extend {
      sections = {
        encounters = { fields = { words "foes" } },
        ["game.checks"] = {},
        ["rules.formulas"] = { fields = { words "value" } },
        ["rules.rounding"] = { setting = "string" },
        monsters = { fields = { words "traits" } },
        conditions = { fields = { words "ticks", words "damageInteractions" } },
        resources = { fields = { words "initial" } },
        abilities = {
          fields = { { name = "check", type = "id", section = "checks" }, words "let", words "targets", words "onFail" },
        },
      },
    }
    local thorns = { on = "world/damaged", as = "target", ["then"] = { arena.damage(arena.SOURCE, 1) } }
    local pack = arena.pack({
      game = { checks = { { id = "mine" } } },
      rules = {
        rounding = "up",
        formulas = { { id = "f", value = { "a" } } },
        conditions = { { id = "c", ticks = { "a" }, damageInteractions = { "a" } } },
        resources = { { id = "mana", max = 3, initial = { "a" } } },
      },
      content = {
        encounters = { { id = "e", foes = { "a" } } },
        ["talus:encounters"] = {
          {
            id = "e",
            maxRounds = 1,
            sides = { { id = "a", members = { { monster = "imp" } } }, { id = "b", members = { { monster = "imp" } } } },
          },
        },
        abilities = {
          {
            id = "nip",
            check = "mine",
            let = { "a" },
            targets = { "a" },
            onFail = { "a" },
            onUse = {
              B.applyCondition { target = arena.TARGET, condition = "c", duration = 1 },
              arena.damage(arena.TARGET, 2.5),
            },
          },
        },
        monsters = {
          { id = "imp", traits = { "small" }, ["talus:traits"] = { thorns }, behaviour = { { use = "nip" } } },
        },
      },
    }, dialect)
    lu.assertEquals(
      { pack:ids "checks", pack:get("encounters", "e").foes, pack:get("monsters", "imp").traits },
      { { "mine" }, { "a" }, { "small" } }
    )
    local store, entities = arena.new(nil, nil, { content = pack, slices = Encounters.slices })
    store:dispatch(Encounters.actions.start "e")
    store:dispatch(Encounters.actions.play())
    -- Each takes a nip of 2 and the other's thorns, and then the prick that its own thorns provoke.
    lu.assertEquals(
      { talus.toTable(entities.imp_1.res), talus.toTable(entities.imp_1.conditions), store:draws() },
      { { hp = 46, mana = 3 }, {}, 0 }
    )
  end,

  ["a game adds fields to a later section by its prefixed name"] = function()
    local dialect =
      dsl.extend { sections = { ["talus:checks"] = { fields = { { name = "sound", type = "string" } } } } }
    local check = arena.pack({ rules = { checks = { { id = "c", sound = "clatter" } } } }, dialect):get("checks", "c")
    lu.assertEquals({ check.sound, check.roll }, { "clatter", "2d6" })
  end,

  ["a slice named source is not hidden in a rule"] = function()
    local pack = arena.withTraits { imp = { { on = "world/damaged", ["then"] = { world.mark(B.ref "source.word") } } } }
    local source = { name = "source", scope = "root", initial = { word = "spring" } }
    local store = arena.new(pack, { imp = "imp" }, { slices = { source } })
    store:dispatch(arena.hit("imp", "imp", 1))
    lu.assertEquals(arena.trail(store), "spring")
  end,

  ["a part reads only the bindings that it is given, and lasts as long as its caller"] = function()
    local program = dsl.link("expression", function(call)
      local dialect = dsl.extend { operators = { seven = { value = function() return 7 end } } }
      local part = dialect.expression(B.list(B.ref("a", 0), B.ref("b", 0), B.ref("c", 0), { seven = {} }))
      return B.list(call(part, { "a", c = 3 }), call(5))
    end)
    support.collect()
    lu.assertEquals(program:evaluate { a = 1, b = 2 }, { { 1, 0, 3, 7 }, 5 })
    support.raises(
      "invalid_content",
      "must be a list of effects",
      dsl.link,
      "effects",
      function(call) return { call(program) } end
    )
  end,

  ["no pack can use a linked form"] = function()
    for _, effect in ipairs {
      { dispatch = { object = { type = "x" } } },
      { put = {} },
      { advanceTurn = {} },
      { call = 1 },
      B.setFlag { flag = "f", value = B.ref { "secret" } },
    } do
      support.contains(arena.faults { content = { items = { { id = "i", onUse = { effect } } } } }, "error ")
    end
  end,

  ["a linked program writes a slice, and that rolls back, but it can't write the world"] = function()
    local store, state = support.store({ n = 0 }, { limits = { steps = 5000 } })
    local function put(key, value) return { put = { ["in"] = B.ref { "s" }, key = key, value = value } } end
    local count = B.steps { put("n", B.add(B.ref { "s", "n" }, 1)), { result = B.ref { "s" } } }
    lu.assertEquals({ store:dispatch(run(linked { B.repeat_(3, { count }) })) }, { true, { n = 2 } })
    store:dispatch(run(linked { put("copy", B.object { of = B.ref { "s" }, none = B.object {} }), put "n" }))
    lu.assertEquals(talus.toTable(state), { copy = { of = { n = 3 }, none = {} } })
    support.refuses(store, run(linked { put("n", 0), B.repeat_(9000, { count }) }), "limit_exceeded", "steps")
    support.refuses(store, run(linked { put(0.5, 0) }), "program_error", "a string, or a position in a list")
    for _, root in ipairs { "flags", "clock" } do
      support.refuses(
        store,
        run(linked { { put = { ["in"] = B.ref { root }, key = "turn", value = 1 } } }),
        "program_error",
        "one of the store's slices"
      )
    end
  end,

  ["lookup reads a table at a key that is worked out, and a selector follows what it has read"] = function()
    local initial = { scores = { a = 1, b = { 7, false } } }
    local store = talus.createStore { slices = { talus.slice { name = "s", initial = initial } } }
    local function at(table, key) return { lookup = { ["in"] = table, key = key } } end
    local function linkedValue(node)
      return dsl.link("expression", function() return node end)
    end
    local scores = B.ref { "s", "scores" }
    local score = linkedValue(at(scores, B.ref("who", talus.null)))
    local inner = linkedValue(at(at(scores, B.ref "who"), B.ref "n"))
    local function read(program, bindings) return program:evaluate(bindings, store:getState()) end
    lu.assertEquals({ read(score, { who = "a" }), read(inner, { who = "b", n = 0 }) }, { 1, 7 })
    lu.assertIs(read(inner, { who = "b", n = 1 }), false)
    lu.assertEquals({ read(score, { who = "c" }), read(score, {}), (read(inner, { who = "c", n = 1 })) }, {})
    for words, bindings in pairs { ['"lookup" needs a table, not 1'] = { "a", 1 }, ["from 0, not -1"] = { "b", -1 } } do
      local ok, err = pcall(read, inner, { who = bindings[1], n = bindings[2] })
      lu.assertFalse(ok)
      support.contains(tostring(err), words)
    end

    local orElse = linkedValue { lookup = { ["in"] = scores, key = B.ref "who", ["else"] = B.ref "spare" } }
    lu.assertEquals({ read(orElse, { who = "a" }), read(orElse, { who = "c", spare = 9 }) }, { 1, 9 })

    local scoreOfC = talus.createSelector(function(state) return score:evaluate({ who = "c" }, state) end)
    local gain = { put = { ["in"] = scores, key = B.ref "who", value = B.add(at(scores, "a"), 2) } }
    lu.assertNil(scoreOfC(store:getState()))
    store:dispatch(run(linked { gain }, { who = "c" }))
    lu.assertEquals(scoreOfC(store:getState()), 3)
  end,

  ["weighted draws a position by its weight, and never one whose weight is 0"] = function()
    local draw = dsl.link("expression", function() return { weighted = { weights = B.ref "weights" } } end)
    local store = talus.createStore {}
    local function drawing(weights)
      return function() return draw:evaluate { weights = weights } or "none" end
    end
    lu.assertTrue(draw.rolls)
    lu.assertEquals(store:odds(drawing { 0, 1, 0, 0, 3, 0 }).p, { [1] = 0.25, [4] = 0.75 })
    local draws = store:draws()
    lu.assertEquals({ store:dispatch(drawing {}), store:dispatch(drawing { 0, 0 }) }, { "none", "none" })
    lu.assertEquals(store:draws(), draws)
    testing.forceDice(store, { 2 })
    lu.assertEquals(store:dispatch(drawing { 0, 5, 0, 0.5, 9 }), 3)

    support.raises("not_allowed", "roll", drawing { 1 })
    for words, weights in pairs {
      ["a list of weights, not 3"] = 3,
      ["a list of weights"] = { a = 1 },
      ["from 0 to 2^53, not -1"] = { 1, -1 },
      ['from 0 to 2^53, not "1"'] = { "1" },
      ["from 0 to 2^53, not 1e"] = { 1e300 },
    } do
      support.refuses(store, drawing(weights), "program_error", words)
    end
    support.raises("invalid_content", "weighted", dsl.expression, { weighted = { weights = B.list(1) } })
    local ownOperator = dsl.extend { operators = { weighted = { gives = "number", value = function() return 7 end } } }
    lu.assertEquals(ownOperator.expression({ weighted = {} }):evaluate(), 7)
  end,

  ["put, lookup, a path and a loop's index all count a list from 0"] = function()
    local store = talus.createStore { slices = { talus.slice { name = "s", initial = { list = { 10, 20, 30 } } } } }
    local list, index = B.ref { "s", "list" }, B.ref "index"
    local sum = B.add({ lookup = { ["in"] = list, key = index } }, B.ref { "s", "list", "0" })
    store:dispatch(run(linked { B.repeat_(2, { { put = { ["in"] = list, key = index, value = sum } } }) }))
    lu.assertEquals(talus.toTable(store:getState().s.list), { 20, 30, 30 })
  end,

  ["a put writes a bound table of the state, unless it is in later steps, where that is a copy"] = function()
    local T, put = B.ref { "s", "t" }, { put = { ["in"] = B.ref "t", key = "k", value = 2 } }
    local other, later = { result = 0 }, B.steps { { result = B.ref("t.k", "as it was") } }
    local function newStore() return talus.createStore { slices = { talus.slice { name = "s", initial = { t = {} } } } } end
    local function assertWrites(program, result)
      local store = newStore()
      lu.assertEquals({ select(2, store:dispatch(run(program))), store:getState().s.t.k }, { result, 2 })
    end
    for _, effects in ipairs {
      { put, later },
      { put, other, later },
      { other, put, later, later },
      { B.if_(B.exists "t", { put }), later },
      { B.if_(B.exists "t", { put, later }) },
      { B.let("record", B.object { x = B.ref "t" }, { put }), later },
    } do
      assertWrites(linked { B.let("t", T, effects) }, "as it was")
      assertWrites(
        linked { { firstOf = { B.let("t", { lookup = { ["in"] = B.ref { "s" }, key = "t" } }, effects) } } },
        "as it was"
      )
      -- The second callee is too large to be inlined.
      for _, size in ipairs { 1, 20000 } do
        local ones = {}
        for i = 1, size do
          ones[i] = 1
        end
        local callee = linked { B.if_(B.gt({ add = ones }, 0), effects) }
        assertWrites(dsl.link("effects", function(call) return { call(callee, { t = T }) } end), "as it was")
      end
    end
    support.refuses(newStore(), run(linked { B.let("t", T, { B.steps { put } }) }), "program_error", "is a copy")
  end,

  ["what a rule sets must suit the intent as its proposer declares it"] = function()
    local function dialectWith(loot)
      loot.name = "loot"
      return dsl.extend { intents = { theft = { fields = { { name = "source", type = "entity" }, loot } } } }
    end
    local theft =
      { name = "theft", fields = { source = "ada", loot = "ada" }, ["then"] = { { result = B.ref "intent.loot" } } }
    local steal = dialectWith({ type = "entity", required = true }).link(
      "effects",
      function() return { { propose = theft } } end
    )
    local function storeSetting(loot, type)
      local imp = { id = "imp", traits = { { before = "theft", as = "any", set = { loot = loot } } } }
      local text = talus.json.encode { content = { monsters = { imp } } }
      local store = talus.createStore { content = dialectWith({ type = type }).content.parse { ["p.json"] = text } }
      store:dispatch(talus.world.actions.spawn { id = "ada", from = "imp" })
      return store
    end
    lu.assertEquals({ storeSetting("bob", "string"):dispatch(run(steal)) }, { true, "bob" })
    support.refuses(storeSetting(1.5, "number"), run(steal), "program_error", "must be an entity's id, not 1.5")
    support.refuses(
      storeSetting(B.ref("flags.none", talus.null), "string"),
      run(steal),
      "program_error",
      'needs "loot"'
    )
  end,

  ["proposals nest further than a frame has registers for their fields"] = function()
    local fields, effects = {}, { { result = B.ref "intent.f1" } }
    for i = 1, 64 do
      fields[i] = { name = "f" .. i, type = "number" }
    end
    for i = 1, 32 do
      effects =
        { { propose = { name = "wide", fields = { f1 = B.add(B.ref("intent.f1", 0), i) }, ["then"] = effects } } }
    end
    local program = dsl
      .extend({ intents = { wide = { fields = fields } } })
      .link("effects", function() return effects end)
    lu.assertEquals({ talus.createStore():dispatch(run(program)) }, { true, 32 * 33 / 2 })
  end,

  ["the usual slips with a linked program say how to fix them"] = function()
    local store = talus.createStore { slices = { talus.slice { name = "score" } } }
    local function putIn(table) return { { put = { ["in"] = table, key = "a", value = 1 } } } end
    support.refuses(store, run(linked(putIn "score")), "program_error", "name it with a ref")
    support.refuses(store, run(linked(putIn(B.ref { "scor" }))), "program_error", 'did you mean "score"?')
    support.refuses(store, run(linked(putIn(B.ref { "tally" }))), "program_error", "add the slice of that name")
    support.refuses(store, { type = "talus/later", action = linked {} }, "invalid_action", "talus.dsl.actions.run")
    for words, slip in pairs {
      ["from talus.dsl.link"] = function() dsl.effects(putIn "score") end,
      ["drop the braces"] = function() talus.createStore { slices = { Encounters.slices } } end,
      ["start(nil, ids)"] = function() require("talus.rules.turns").actions.start { "a" } end,
    } do
      support.contains(tostring(select(2, pcall(slip))), words)
    end
  end,

  ["firstOf takes the first choice that holds, though that does nothing"] = function()
    local choices = {
      B.if_(B.eq(B.ref "n", 1), {}),
      B.let("found", B.ref("given", talus.null), { { result = B.ref "found" } }),
      B.if_(true, { { result = "last" } }),
    }
    local store, program = talus.createStore(), linked { { firstOf = choices } }
    local function resultFor(n, given)
      return select(2, store:dispatch(run(program, { n = n, given = given }))) or "none"
    end
    lu.assertEquals(
      { resultFor(1, 0), resultFor(2, 0), resultFor(2, false), resultFor(2) },
      { "none", 0, "last", "last" }
    )
    for _, choice in ipairs { { result = 1 }, B.if_(true, {}, { { result = 1 } }) } do
      support.raises("invalid_content", "firstOf", linked, { { firstOf = { choice } } })
    end
  end,

  ["a linked message and event are the same whether or not a slice sees them as actions"] = function()
    local program = linked {
      { log = { template = "{{n}}!", data = { n = 3 } } },
      { announce = { event = "a/b", data = { object = { n = 3, none = talus.null } } } },
    }
    local seen = {}
    local function note(_, _, action) seen[#seen + 1] = action.type end
    for _, slices in ipairs { {}, { { name = "spy", thunks = { ["talus/log"] = note, ["talus/emit"] = note } } } } do
      local store = talus.createStore { slices = slices }
      lu.assertEquals(
        { world.events(store, run(program)), store:messages()[1].data },
        { { { "a/b", { n = 3 } } }, { n = 3 } }
      )
    end
    lu.assertEquals(seen, { "talus/log", "talus/emit" })
  end,

  ["a memo with a section goes by id, and follows each store's own pack"] = function()
    local function pack(price) return arena.pack { content = { items = { { id = "rope", extra = price } } } } end
    local builds = 0
    local priceOf = talus.content.memo(function(_, item)
      builds = builds + 1
      return item.extra
    end, "items")
    local cheap = pack(false)
    local one, other = talus.createStore { content = cheap }, talus.createStore { content = cheap }
    local function prices() return { priceOf(one:getState(), "rope"), priceOf(other:getState(), "rope"), builds } end
    lu.assertEquals({ prices(), prices() }, { { false, false, 1 }, { false, false, 1 } })
    one:setContent(pack(5))
    lu.assertEquals(prices(), { 5, false, 2 })
    support.raises("invalid_argument", 'did you mean "rope"', priceOf, one:getState(), "roep")
    support.raises(
      "invalid_argument",
      'did you mean "items"',
      talus.content.memo(print, "itms"),
      one:getState(),
      "rope"
    )
    support.raises("invalid_argument", "a section's name", talus.content.memo, print, 1)
  end,

  ["a memo gives its third argument for an unknown id, but not for an unknown section"] = function()
    local _, state = world.new()
    local function idOf(_, entry) return entry.id end
    local memo = talus.content.memo(idOf, "items", false)
    lu.assertEquals({ memo(state, "rake"), memo(state, "spade"), memo(state, "spade") }, { "rake", false, false })
    local pack = talus.content.of(state)
    lu.assertEquals({ memo(pack, "salt"), memo(pack, "spade") }, { "salt", false })
    support.raises("invalid_argument", "itms", talus.content.memo(idOf, "itms", false), state, "rake")
  end,

  ["what a memo builds is built once, and is not charged to the transaction"] = function()
    local builds = 0
    local memo = talus.content.memo(function(_, entry)
      builds = builds + 1
      talus.spend(400)
      return entry.id
    end)
    local store = arena.new(nil, nil, { limits = { steps = 500 } })
    store:dispatch(function(_, getState)
      talus.spend(400)
      local entry = talus.content.get(getState(), "resources", "hp")
      lu.assertEquals({ memo(getState(), entry), memo(getState(), entry), builds }, { "hp", "hp", 1 })
    end)
  end,
}
