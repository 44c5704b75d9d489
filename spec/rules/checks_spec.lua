local Abilities = require "talus.rules.abilities"
local Checks = require "talus.rules.checks"
local Modifiers = require "talus.rules.modifiers"
local Skills = require "talus.rules.skills"
local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local B, ACTOR, TARGET, damage, mark = talus.dsl.build, arena.ACTOR, arena.TARGET, arena.damage, world.mark
local check, use = Checks.actions.check, Abilities.actions.use

local ATTACK = { id = "attack", roll = "1d20", bonus = 2, against = 12, critical = B.eq(B.ref "check.roll", 20) }

--- Ada knows the ability, as `a`, and faces two imps.
local function fight(ability, more, traits)
  ability.id = "a"
  local pack = arena.withTraits { imp = traits or {} }
  pack.content.abilities = { ability, more }
  pack.rules =
    { checks = { ATTACK, { id = "save", roll = "1d2", against = 2 } }, resources = { { id = "mana", max = 2 } } }
  return arena.new(pack, { ada = { abilities = { "a" } }, imp = "imp", jinn = "imp" }, { slices = { Abilities.slice } })
end

local function randomModifiers(random, amount)
  local list = {}
  for i = 1, random.int(0, 2) do
    local filter = random.pick {
      {},
      { skills = { "climb" } },
      { skills = { "swim" } },
      { attributes = { "might" } },
      { tags = { "wet" } },
    }
    filter.amount = amount or random.int(-3, 3)
    list[i] = filter
  end
  return list
end

return {
  ["with the defaults it is a taskCheck: the same dice, line and hash"] = function()
    for seed = 1, 12 do
      local data = { rules = { checks = { { id = "plain" } } } }
      local store, twin = arena.new(data, { ada = {} }, { seed = seed }), arena.new(data, { ada = {} }, { seed = seed })
      local result, expected =
        store:dispatch(check { check = "plain", actor = "ada", bonus = 1 }),
        twin:dispatch(Skills.actions.taskCheck { 1 })
      for name, value in pairs(expected) do
        lu.assertEquals(result[name], value)
      end
      lu.assertEquals({ store:hash(), store:messages() }, { twin:hash(), twin:messages() })
    end
  end,

  ["it gathers and spends what a skillCheck does"] = function()
    for seed = 1, 40 do
      local random = talus.generator(seed)
      local query = { skill = random.pick { "climb", "swim" }, tags = random.pick { {}, { "wet" } } }
      local data = {
        rules = {
          attributes = { { id = "might", default = 3, modifier = B.sub(B.ref "value", 1) } },
          conditions = { { id = "cold", checkModifiers = randomModifiers(random, B.ref "magnitude") } },
          checks = { { id = "c", skill = query.skill, tags = query.tags } },
        },
        content = {
          skills = { { id = "climb", attribute = "might" }, { id = "swim", tags = { "wet" } } },
          ancestries = { { id = "elf", checkModifiers = randomModifiers(random) } },
          items = {
            { id = "rope", slot = "hand", checkModifiers = randomModifiers(random) },
            { id = "oar", slot = "back", checkModifiers = randomModifiers(random) },
          },
        },
      }
      local ada = { ancestry = "elf", skills = { climb = 2 }, inventory = { rope = 1, oar = 1 } }
      local store = arena.new(data, { ada = ada }, { seed = seed, slices = { Skills.slice, Modifiers.slice } })
      store:dispatch(talus.world.actions.equip("ada", "rope"))
      store:dispatch(arena.afflict(nil, "ada", "cold", 5, 4))
      for i, modifier in ipairs(randomModifiers(random)) do
        modifier.id, modifier.uses, modifier.group = "m" .. i, 1, random.pick { "luck", "m" .. i }
        store:dispatch(Modifiers.actions.add("ada", modifier))
      end
      local twin = store:fork()
      query.actor = "ada"
      for _ = 1, 2 do
        lu.assertEquals(
          store:dispatch(check { check = "c", actor = "ada" }).modifiers,
          twin:dispatch(Skills.actions.skillCheck(query)).modifiers
        )
        lu.assertEquals(store:hash(), twin:hash())
      end
    end
  end,

  ["an ability's check picks its branch, which reads the roll"] = function()
    local function says(word) return { B.setFlag { flag = "word", value = word } } end
    local store = fight { check = "attack", onUse = says "hit", onCritical = says "critical", onFail = says "miss" }
    lu.assertOdds(
      store,
      use("ada", "a", "imp"),
      function(state) return state.world.flags.word end,
      { critical = 0.05, hit = 0.5, miss = 0.45 }
    )
    store = fight {
      check = "attack",
      onUse = { mark(B.ref "check.roll", " ", B.ref "check.total", " ", B.ref "check.margin") },
    }
    testing.forceDice(store, { 20 })
    local _, result = store:dispatch(use("ada", "a", "imp"))
    lu.assertEquals(
      { arena.trail(store), result.critical, support.texts(store)[2] },
      { "20 22 10", true, "ada rolls 20 with modifiers of 2 against 12 for attack: critical success" }
    )
  end,

  ["a check of the game's own takes the place of the ability's"] = function()
    local store, entities = fight { check = "attack", onUse = { damage(TARGET, 3) } }
    store:dispatch(use("ada", "a", "imp", { check = function() return { success = true } end }))
    lu.assertEquals({ entities.imp.res.hp, store:draws() }, { 47, 0 })
  end,

  ["a fireball is one roll for both, and one saves for half"] = function()
    local save = {
      check = "save",
      actor = TARGET,
      onSuccess = { damage(TARGET, B.div(B.ref "blast", 2)) },
      onFail = { damage(TARGET, B.ref "blast") },
    }
    local store, entities =
      fight { targeting = "allEnemies", let = { blast = B.roll "8d6" }, onUse = { B.check(save) } }
    testing.forceDice(store, { 1, 2, 3, 4, 5, 6, 1, 1, 2, 1 })
    store:dispatch(use("ada", "a"))
    lu.assertEquals({ arena.health(entities), store:draws() }, { { ada = 50, imp = 50 - 11, jinn = 50 - 23 }, 10 })
  end,

  ["a blast that is lethal to a priest and a friend kills both, whatever their ids"] = function()
    local lastRites = { B.forEach(B.select "allies", "friend", { B.heal { target = B.ref "friend.id", amount = 9 } }) }
    local hp = { id = "hp", max = 10, onDepleted = { B.if_(B.eq(B.ref "actor.level", 2), lastRites) } }
    local function survives(priest, simultaneous)
      local blast =
        { id = "blast", targeting = "allEnemies", simultaneous = simultaneous, onUse = { damage(TARGET, 5) } }
      local creatures = { ada = { abilities = { "blast" } }, [priest] = { side = "b", level = 2 }, m = { side = "b" } }
      local store, entities = arena.new(
        { rules = { resources = { hp } }, content = { abilities = { blast } } },
        creatures,
        { slices = { Abilities.slice } }
      )
      store:dispatch(arena.run { damage(priest, 5), damage("m", 5) })
      store:dispatch(use("ada", "blast"))
      return entities.m.alive
    end
    lu.assertEquals({ survives("b", true), survives("z", true), survives("b", false) }, { false, false, true })
  end,

  ["a defender is asked after the roll, which is not rolled again, and the use pauses for that"] = function()
    local total = B.add(B.ref "intent.roll", B.ref "intent.bonus")
    local shield = {
      before = "check",
      as = "target",
      when = B.all(
        B.gte(total, B.ref "intent.against"),
        B.eq(B.choose(B.ref "actor.side", { "raise", "no" }, { data = total }), "raise")
      ),
      set = { against = B.add(B.ref "intent.against", 5) },
    }
    local store, entities = fight({ check = "attack", onUse = { damage(TARGET, 3) } }, nil, { shield })
    local raising = { policies = { monsters = talus.policies.first } }
    lu.assertOdds(
      store,
      use("ada", "a", "imp"),
      function(state) return state.world.entities.imp.res.hp < 50 end,
      6 / 20,
      raising
    )
    testing.forceDice(store, { 11 })
    store:dispatch(use("ada", "a", "imp"))
    lu.assertEquals({ store:pending().who, store:pending().data }, { "monsters", 13 })
    store:restore(store:save())
    store:dispatch(talus.actions.answer "raise")
    lu.assertEquals(
      { entities.imp.res.hp, support.texts(store)[2] },
      { 50, "ada rolls 11 with modifiers of 2 against 17 for attack: failure" }
    )
  end,

  ["a fumble fails whatever the total"] = function()
    local sure = { id = "sure", roll = "1d20", against = 0, fumble = B.eq(B.ref "check.roll", 1) }
    local store = arena.new({ rules = { checks = { sure } } }, { ada = {} })
    lu.assertOdds(store, check { check = "sure", actor = "ada" }, function(_, result) return result.success end, 0.95)
  end,

  ["a rule can't set the dice, which have been rolled, nor wait for a check that there is not"] = function()
    local function faults(rule)
      local pack = arena.withTraits { imp = { rule } }
      pack.rules, rule.before = { checks = { ATTACK } }, "check"
      return arena.faults(pack)
    end
    support.contains(faults { set = { dice = "2d20kh1" } }, '"dice" can be read, but not set; they have been rolled')
    support.contains(faults { cancel = B.eq(B.ref "intent.check", "atack") }, 'did you mean "attack"')
    local function load(_, _, intent)
      intent.dice = "1d1"
      return intent
    end
    local store = arena.new(
      { rules = { checks = { ATTACK } } },
      { ada = {} },
      { slices = { { name = "s", before = { check = load } } } }
    )
    support.refuses(store, check { check = "attack", actor = "ada" }, "program_error", "can be read, but not set")
  end,

  ["a cancelled check takes no branch"] = function()
    local store = fight(
      { check = "attack", onUse = { mark "hit" }, onFail = { mark "miss" } },
      nil,
      { { before = "check", as = "target", cancel = true } }
    )
    lu.assertEquals({ store:dispatch(use("ada", "a", "imp")) }, { true })
    lu.assertEquals(
      { store:dispatch(check { check = "attack", actor = "ada", target = "imp" }), arena.trail(store) },
      {}
    )
  end,

  ["one ability uses another that its actor does not know, while it can pay"] = function()
    local claw = B.use { ability = "claw", actor = ACTOR, target = TARGET }
    local store, entities = fight(
      { onUse = { claw, claw, claw } },
      { id = "claw", costs = { mana = 1 }, onUse = { damage(TARGET, 3) } }
    )
    store:dispatch(use("ada", "a", "imp"))
    lu.assertEquals({ entities.imp.res.hp, entities.ada.res.mana }, { 44, 0 })
  end,

  ["targets says whom an ability may be used on, and whom a menu offers"] = function()
    local store = fight({ targets = "allies" }, { id = "zap", when = B.ne(TARGET, "imp") })
    store:dispatch(Abilities.actions.learn("ada", "zap"))
    world.denied(store, use("ada", "a", "imp"), "no_target")
    lu.assertEquals(
      Abilities.selectors.options(store:getState(), "ada"),
      { { ability = "a", targets = { "ada" } }, { ability = "zap", targets = { "jinn" } } }
    )
  end,

  ["slips in a check or an ability are faults, at their lines"] = function()
    local function ability(fields)
      fields.id = "a"
      return { content = { abilities = { fields } } }
    end
    support.contains(arena.faults { rules = { checks = { { id = "c", roll = "1d" } } } }, "error rules.checks.0.roll")
    support.contains(arena.faults(ability { check = "c" }), 'there is no check "c"')
    support.contains(
      arena.faults(ability { onUse = { damage(TARGET, B.ref "check.roll") } }),
      'no root or binding "check"'
    )
    support.contains(arena.faults(ability { onFail = {} }), 'needs a "check"')
    support.contains(arena.faults(ability { let = { target = 1 } }), "error content.abilities.0.let.target")
    support.contains(
      arena.faults(ability { let = { blast = 1 }, onUse = { damage(TARGET, B.ref "blst") } }),
      'did you mean "blast"'
    )
  end,
}
