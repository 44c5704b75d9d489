local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, World = talus.dsl.build, talus.world.actions
local ACTOR, SOURCE, TARGET = arena.ACTOR, arena.SOURCE, arena.TARGET
local damage, health, hit, mark, withTraits = arena.damage, arena.health, arena.hit, world.mark, arena.withTraits

local AMOUNT = B.ref "intent.amount"
local THORNS = { name = "Thorns", on = "world/damaged", as = "target", ["then"] = { damage(SOURCE, 1) } }

local function before(as, fields)
  fields.before, fields.as = fields.before or "damage", as
  return fields
end

local function adding(as, extra) return before(as, { set = { amount = B.add(AMOUNT, extra) } }) end

return {
  ["thorns prick whoever hurts their owner, and not their owner on its own blow"] = function()
    local store, entities = arena.new(withTraits { bush = { THORNS } }, { ada = {}, bush = "bush" })
    store:dispatch(hit("ada", "bush", 5))
    lu.assertEquals(health(entities), { ada = 49, bush = 45 })
    store:dispatch(hit("bush", "ada", 5))
    lu.assertEquals(health(entities), { ada = 44, bush = 45 })
  end,

  ["two creatures with thorns prick each other once"] = function()
    local store, entities = arena.new(withTraits { bush = { THORNS } }, { a = "bush", b = "bush" })
    store:dispatch(hit("a", "b", 5))
    lu.assertEquals(health(entities), { a = 49, b = 44 })
  end,

  ["a rule does not fire on what it caused through a reaction and a later action, but does on the next blow"] = function()
    local echo = { on = "world/damaged", as = "target", ["then"] = { { emit = { event = "echo" } } } }
    local store, entities = arena.new(withTraits { cave = { echo } }, { cave = "cave" })
    store:onEvent("echo", function(dispatch) dispatch(talus.actions.later(hit(nil, "cave", 1))) end)
    store:dispatch(function(dispatch)
      dispatch(talus.actions.resolve(hit(nil, "cave", 10)))
      dispatch(hit(nil, "cave", 10))
    end)
    lu.assertEquals(entities.cave.res.hp, 50 - 2 * 11)
  end,

  ["a before rule does not fire on what it caused, at once or through an event"] = function()
    local direct = before("target", { ["then"] = { damage(ACTOR, 1) } })
    local shout = before("target", { ["then"] = { { emit = { event = "shout" } } } })
    local answer = { on = "shout", ["then"] = { damage(ACTOR, 1) } }
    local store, entities = arena.new(withTraits { a = { direct }, b = { shout, answer } }, { a = "a", b = "b" })
    store:dispatch(hit(nil, "a", 5))
    store:dispatch(hit(nil, "b", 5))
    lu.assertEquals(health(entities), { a = 44, b = 44 })
  end,

  ["a rule that needs a source is passed over when there is none, unless it asks"] = function()
    local careful = {
      on = "world/damaged",
      as = "target",
      ["then"] = { B.if_(B.exists "source", { damage(SOURCE, 1) }, { mark "rock" }) },
    }
    local store, entities = arena.new(withTraits { bush = { THORNS, careful } }, { bush = "bush" })
    store:dispatch(hit(nil, "bush", 5))
    lu.assertEquals({ entities.bush.res.hp, arena.trail(store) }, { 45, "rock" })
  end,

  ["a creature that bursts when it dies hurts those that are left"] = function()
    local burst = { B.forEach(B.select "enemies", "foe", { damage(B.ref "foe.id", 3) }) }
    local pack = withTraits { spore = { { on = "world/died", as = "target", ["then"] = burst } } }
    local store, entities = arena.new(pack, { ada = {}, bo = {}, spore = "spore" })
    store:dispatch(hit("ada", "spore", 50))
    lu.assertEquals(health(entities), { ada = 47, bo = 47, spore = 0 })
  end,

  ["a vampire with 3 hp that drains 5 and then takes 4, in one dispatch, is alive with 4"] = function()
    local drain = { on = "world/damaged", ["then"] = { B.heal { target = ACTOR, amount = B.ref "event.amount" } } }
    local store, entities = arena.new(withTraits { vampire = { drain } }, { ada = {}, vampire = "vampire" })
    store:dispatch(hit(nil, "vampire", 47))
    store:dispatch(function(dispatch)
      dispatch(talus.actions.resolve(hit("vampire", "ada", 5)))
      dispatch(talus.actions.resolve(hit("ada", "vampire", 4)))
    end)
    lu.assertEquals({ entities.vampire.alive, entities.vampire.res.hp }, { true, 4 })
  end,

  ["two blows of 5 on 5 temporary hit points and 50 real ones leave 45"] = function()
    local soaked = B.min(AMOUNT, B.ref "actor.res.ward")
    local pack = withTraits {
      mage = {
        before("target", {
          set = { amount = B.sub(AMOUNT, soaked) },
          ["then"] = { B.adjustResource { target = ACTOR, resource = "ward", amount = B.neg(soaked) } },
        }),
      },
    }
    pack.rules = { resources = { { id = "ward", max = 99, initial = 5 } } }
    local store, entities = arena.new(pack, { mage = "mage" })
    store:dispatch(arena.run { damage("mage", 5), damage("mage", 5) })
    lu.assertEquals(talus.toTable(entities.mage.res), { hp = 45, ward = 0 })
  end,

  ["damage passes the source's rules, the multipliers, the target's rules, others' and then slices"] = function()
    local function digit(as, value) return before(as, { set = { amount = B.add(B.mul(AMOUNT, 10), value) } }) end
    local pack = withTraits { z = { digit("source", 2) }, y = { digit("target", 3) }, x = { digit("any", 4) } }
    pack.content.monsters[2].damageInteractions = { { multiplier = 10 } }
    local seen
    local last = { name = "last", before = { damage = function(_, _, intent) seen = intent end } }
    local store = arena.new(pack, { x = "x", y = "y", z = "z" }, { slices = { last } })
    store:dispatch(hit("z", "y", 1))
    lu.assertEquals(seen, { op = "damage", source = "z", target = "y", amount = 12034 })
  end,

  ["a priority orders one owner's rules, whatever gives them, and each sees what the last has set"] = function()
    local pack = withTraits { imp = { adding("target", 1) } }
    pack.rules = {
      conditions = {
        {
          id = "frail",
          traits = { before("target", { priority = 1, set = { amount = B.mul(AMOUNT, B.ref "magnitude") } }) },
        },
      },
    }
    local store, entities = arena.new(pack, { imp = "imp" })
    store:dispatch(arena.afflict(nil, "imp", "frail", nil, 3))
    store:dispatch(hit(nil, "imp", 2))
    lu.assertEquals(entities.imp.res.hp, 50 - (2 * 3 + 1))
  end,

  ["set, cancel and then all read the intent as it arrived"] = function()
    local rule = before("target", { set = { amount = 1 }, cancel = B.gt(AMOUNT, 9), ["then"] = { mark(AMOUNT, " ") } })
    local store, entities =
      arena.new(withTraits { imp = { rule, before("target", { ["then"] = { mark "next " } }) } }, { imp = "imp" })
    store:dispatch(arena.run { damage("imp", 7), damage("imp", 20) })
    lu.assertEquals({ entities.imp.res.hp, arena.trail(store) }, { 49, "7 next 20 " })
  end,

  ["a rule can send a blow to someone else, and one that removes the target has it refused"] = function()
    local guard = before("any", { when = B.ne(TARGET, ACTOR), set = { target = ACTOR } })
    local store, entities = arena.new(withTraits { guard = { guard } }, { ada = {}, guard = "guard" })
    store:dispatch(hit(nil, "ada", 5))
    lu.assertEquals(health(entities), { ada = 50, guard = 45 })
    store = arena.new(
      withTraits { mist = { before("target", { ["then"] = { B.despawn { target = ACTOR } } }) } },
      { mist = "mist" }
    )
    lu.assertEquals(world.events(store, hit(nil, "mist", 5))[2][1], "refused")
  end,

  ["a rule for any part fires once for each event, and only while its owner lives and has it"] = function()
    local watch = { on = "world/damaged", as = "any", ["then"] = { mark(B.ref "actor.name") } }
    local pack = withTraits { owl = { watch } }
    pack.rules, pack.content.items =
      { conditions = { { id = "alert", traits = { watch } } } }, { { id = "lens", slot = "eye", procs = { watch } } }
    local store = arena.new(pack, { a = {}, b = { inventory = { lens = 1 } }, o = "owl" }, { history = 9 })
    local function heard(action)
      store:dispatch(arena.run { B.setFlag { flag = "trail", value = "" } })
      store:dispatch(action or hit("a", "a", 0))
      return arena.trail(store)
    end
    lu.assertEquals({ heard(), heard(hit("o", "o", 0)) }, { "o", "o" })
    store:dispatch(World.equip("b", "lens"))
    store:dispatch(arena.afflict(nil, "a", "alert", 1))
    lu.assertEquals(heard(hit("o", "b", 0)), "oba")
    store:dispatch(talus.actions.tick())
    store:dispatch(World.unequip("b", "eye"))
    store:dispatch(hit(nil, "o", 50))
    lu.assertEquals(heard(), "")
    store:dispatch(World.despawn "o")
    lu.assertNil(store:getState().world.observers)
  end,

  ["the observers follow a change of pack"] = function()
    local store, entities = arena.new(withTraits { imp = {} }, { ada = {}, imp = "imp" })
    local plain = store:hash()
    store:setContent(arena.pack(withTraits { imp = { adding("any", 1) } }))
    store:dispatch(hit(nil, "ada", 1))
    lu.assertEquals(entities.ada.res.hp, 48)
    store:dispatch(arena.run { B.heal { target = "ada", amount = 2 } })
    store:setContent(arena.pack(withTraits { imp = {} }))
    lu.assertEquals(store:hash(), plain)
  end,

  ["a condition's trait hears of its own removal, with its magnitude"] = function()
    local parting = { on = "world/conditionRemoved", as = "target", ["then"] = { damage(ACTOR, B.ref "magnitude") } }
    local store, entities = arena.new(
      { rules = { conditions = { { id = "doom", traits = { parting } } } } },
      { ada = {} }
    )
    store:dispatch(arena.afflict(nil, "ada", "doom", 1, 7))
    store:dispatch(talus.actions.tick())
    lu.assertEquals(entities.ada.res.hp, 43)
  end,

  ["a slice changes, cancels or leaves an intent, and the next slice sees that"] = function()
    local function slice(name, handler) return { name = name, before = { move = handler } } end
    local first = slice("first", function(_, _, intent)
      if intent.to == "wall" then return false end
      intent.to = intent.to .. "!"
      return intent.to == "ice!" and intent or nil
    end)
    local second = slice("second", function(dispatch, _, intent) dispatch(talus.log.actions.add(intent.to)) end)
    local store, entities = arena.new(nil, { ada = { position = "hall" } }, { slices = { first, second } })
    local function move(to) return talus.dsl.actions.apply { { op = "move", target = "ada", to = to } } end
    store:dispatch(move "wall")
    lu.assertEquals(world.events(store, move "ice"), { { "moved", { target = "ada", from = "hall", to = "ice!" } } })
    store:dispatch(move "door")
    lu.assertEquals(
      { entities.ada.position, support.texts(store) },
      { "door", { "ice!", "ada moves to ice!", "door", "ada moves to door" } }
    )
  end,

  ["what a slice makes of an intent is checked"] = function()
    local answer
    local store = arena.new(
      nil,
      { ada = {} },
      { slices = { { name = "odd", before = { damage = function() return answer end } } } }
    )
    for text, value in pairs {
      ['"amount" must be a number'] = { target = "ada", amount = "x" },
      ['did you mean "amount"'] = { target = "ada", amont = 1 },
      ['"op" is not a field'] = { op = "heal", target = "ada", amount = 1 },
    } do
      answer = value
      support.refuses(store, hit(nil, "ada", 1), "program_error", text)
    end
    answer = true
    support.refuses(store, hit(nil, "ada", 1), "invalid_argument", "a changed intent, false or nil")
    support.raises(
      "invalid_argument",
      'did you mean "damage"',
      talus.createStore,
      { slices = { { name = "s", before = { damge = print } } } }
    )
  end,

  ["a before rule that fails changes nothing of its intent, if the store forgives it"] = function()
    local broken = before(
      "target",
      { set = { amount = 1 }, ["then"] = { mark "x", B.steps { damage(ACTOR, B.div(1, B.ref "purse")) } } }
    )
    local failures = 0
    local store, entities = arena.new(
      withTraits { imp = { broken } },
      { imp = "imp" },
      { onRuleError = function() failures = failures + 1 end }
    )
    store:dispatch(hit(nil, "imp", 5))
    lu.assertEquals({ entities.imp.res.hp, failures, arena.trail(store) }, { 45, 1 })
  end,

  ["an event names the entry or the trait behind it"] = function()
    local pack = withTraits {
      bush = { THORNS, { on = "world/damaged", as = "target", ["then"] = { B.heal { target = ACTOR, amount = 1 } } } },
    }
    pack.content.items = { { id = "dart", onUse = { B.steps { damage(TARGET, 2) } } } }
    local store = arena.new(pack, { ada = {}, bush = "bush" })
    local causes = {}
    local dart = talus.content.get(store:getState(), "items", "dart").onUse
    for i, event in ipairs(world.events(store, talus.dsl.actions.run(dart, { actor = "ada", target = "bush" }))) do
      causes[i] = event[2].cause
    end
    lu.assertEquals(causes, { "dart", "Thorns", "bush" })
    lu.assertNil(world.events(store, hit(nil, "ada", 1))[1][2].cause)
  end,

  ["check warns of a rule that can set itself off, alone or through another"] = function()
    local function faults(...) return arena.faults(withTraits { imp = { ... } }) end
    local function on(event, effect) return { on = event, ["then"] = { effect } } end
    local hurt, heal = damage(TARGET, 1), B.heal { target = ACTOR, amount = 1 }
    support.contains(
      faults(on("world/damaged", hurt)),
      'warning content.monsters.0.traits.0: this rule fires when its owner causes "world/damaged"'
    )
    support.contains(
      faults(on("world/damaged", heal), on("world/healed", B.steps { hurt })),
      "traits.1: this rule fires"
    )
    support.contains(faults(on("ping", { emit = { event = "ping" } })), "can set itself off")
    lu.assertEquals(faults(THORNS, on("world/damaged", heal), on("world/died", hurt)), "")
    lu.assertEquals(faults(on("world/damaged", B.if_(B.chance(0.5), { hurt }))), "")
    lu.assertEquals(
      arena.faults(withTraits { a = { on("world/damaged", heal) }, b = { on("world/healed", hurt) } }),
      ""
    )
  end,

  ["check warns of a rule that waits for what it will never hear"] = function()
    local function faults(rule)
      rule["then"] = { B.heal { target = ACTOR, amount = 1 } }
      return arena.faults(withTraits { imp = { rule } })
    end
    support.contains(faults { on = "damage" }, 'that is an intent; write "before"')
    support.contains(faults { on = "turns/roundStarted" }, 'never fires; add "as": "any"')
    support.contains(faults { on = "encounters/started", as = "target" }, "has no source or target")
    lu.assertEquals(faults { on = "turns/roundStarted", as = "any" } .. faults { on = "turns/turnStarted" }, "")
  end,

  ["a rule's slips are faults, each with its cure"] = function()
    for text, rule in pairs {
      ['did you mean "damage"'] = { before = "damge", cancel = true },
      ['that is an event; write "on"'] = { before = "world/damaged", cancel = true },
      ['"amont" is not a field of the effect "damage"; did you mean "amount"'] = {
        before = "damage",
        set = { amont = 1 },
      },
      ['there is no field "amont"; did you mean "amount"'] = {
        before = "damage",
        cancel = B.gt(B.ref "intent.amont", 1),
      },
      ['"set" needs "before"'] = { on = "world/damaged", set = { amount = 1 } },
      ['"as" needs "on" or "before"'] = { as = "target", ["then"] = {} },
      ["write two rules"] = { on = "world/damaged", before = "damage", ["then"] = {} },
      ['needs "set", "cancel" or "then"'] = { before = "damage" },
      ['did you mean "target"'] = { on = "world/damaged", as = "traget", ["then"] = {} },
    } do
      support.contains(arena.faults(withTraits { imp = { rule } }), text)
    end
    support.raises(
      "invalid_content",
      "only for the traits and procs of a pack",
      talus.dsl.rule,
      { before = "damage", cancel = true }
    )
  end,
}
