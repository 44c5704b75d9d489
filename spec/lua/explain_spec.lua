local lu = require "luaunit"
local native = require "talus.native"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local B, dsl, explain = talus.dsl.build, talus.dsl, talus.explain

local FIGHT = talus.content.load "spec/fixtures/fight.json"
local MARK = B.ref "flags.mark"
-- These have operands that must be written out.
local WITH_NAMED_OPERANDS =
  { call = B.call("f", { x = MARK }), select = B.select("all", { least = MARK }), object = { object = { x = MARK } } }

local function says(section, id, ...)
  for _, line in ipairs { ... } do
    support.contains(explain(FIGHT, section, id), line)
  end
end

local function traitOf(dialect, trait)
  local pack = dialect.content.parse { p = { content = { monsters = { { id = "m", traits = { trait } } } } } }
  return explain(pack:get("monsters", "m").traits[1], { actor = "Ada" })
end

return {
  ["a trait says whose event it answers, or whose intent it changes, and how"] = function()
    says(
      "monsters",
      "bramble",
      "- Thorns: when the event damaged happens to the monster, deal 1 damage to the source.",
      "- Thick hide: before damage is dealt to the monster, at a priority of 2, set the damage's amount to "
        .. "(the damage's amount minus 1); and clear the damage's damage type.",
      "- When the event died happens anywhere, heal the monster by 1."
    )
    says("monsters", "imp", "- Before healing is given anywhere, cancel the healing if a chance of 50% comes up; and")
    says("conditions", "stunned", "- Before a turn is taken by the bearer, cancel the turn.")
    says("items", "charm", "- Before a check by the actor is judged, if the check's roll is 1, set the check's roll to")
    lu.assertEquals(traitOf(dsl, { before = "heal", cancel = false }), "Before healing is given by Ada, do nothing.")
  end,

  ["every intent can follow the word before, for each part"] = function()
    for _, effect in ipairs(native.declarationOf(FIGHT).effects) do
      for _, part in ipairs(effect.isApplied and { "source", "target", "any" } or {}) do
        local words = traitOf(dsl, { before = effect.name, as = part, cancel = true })
        lu.assertEquals({ words:find " is " ~= nil, words:find "Ada" ~= nil }, { true, part ~= "any" }, words)
        lu.assertNil(words:find "[{[]", words)
      end
    end
    local fields = { { name = "source", type = "entity" }, { name = "loot", type = "string" } }
    local dialect = dsl.extend {
      intents = { theft = { fields = fields, sentence = "{{source}} steals {{loot}}" }, longRest = {} },
    }
    lu.assertEquals(
      traitOf(dialect, { before = "theft", as = "target", cancel = true }),
      "Before anyone steals any loot, with Ada as its target, cancel the theft."
    )
    support.contains(traitOf(dialect, { before = "longRest", cancel = true }), "Before the long rest happens, with Ada")
  end,

  ["a selection says among whom, which, and how a tie is settled"] = function()
    local health, isStung = B.ref "it.res.health", B.exists "it.conditions.stung"
    for words, node in pairs {
      ["The living allies."] = B.select "allies",
      ["The living enemies that are stung."] = B.select("enemies", { where = isStung }),
      ["A random living creature on the side red."] = B.select("all", { side = "red", random = true }),
      ["The living enemy whose health is least."] = B.select("enemies", { least = health }),
      ["The number of living allies whose health is less than 3."] = B.length(
        B.select("allies", { where = B.lt(health, 3) })
      ),
      ["The living allies for which that ally is stung or that ally is alive."] = B.select(
        "allies",
        { where = B.any(isStung, B.test(B.ref "it.alive")) }
      ),
      ["The living enemy that is stung, and of those the one whose health is greatest, with a tie settled at random."] = B.select(
        "enemies",
        { where = isStung, greatest = health, random = true }
      ),
      ["The living enemy (called foe) for which the distance from foe to [1, 2] is least."] = B.select(
        "enemies",
        { as = "foe", least = B.distance(B.ref "foe", { 1, 2 }) }
      ),
    } do
      lu.assertEquals(explain(dsl.expression(node)), words)
    end
  end,

  ["a formula is explained where it is defined, and named where it is called"] = function()
    says("formulas", "perLevel", "Given: actor and base.\nGives: the actor's level times the base.")
    says("resources", "hp", "Max: the result of the formula perLevel (with base as 9).")
    lu.assertEquals(explain(dsl.predicate(B.not_(B.call "isHurt"))), "The formula isHurt does not hold.")
    lu.assertEquals(explain(FIGHT, "rounding"), "Rounding of damage: the value, rounded up.")
  end,

  ["steps and held effects are not said to read the state from before, but a selection is"] = function()
    local pay, copy = B.adjustCurrency { amount = 1 }, B.adjustCurrency { amount = B.ref "purse" }
    lu.assertEquals(
      explain(dsl.effects { pay, B.steps({ pay }, { copy }) }),
      "Change the purse by 1; then (first change the purse by 1; once that is done, change the purse by (the purse))."
    )
    local function isEarly(effect) return explain(dsl.effects { pay, effect }):find "as things stood" ~= nil end
    lu.assertFalse(isEarly(B.spawn { from = "imp", side = "red", ["then"] = { copy } }))
    lu.assertFalse(isEarly(B.emit { event = "e", data = { distance = 1 } }))
    lu.assertTrue(isEarly(B.despawn { target = B.select("all", { random = true }) }))
  end,

  ["abilities, checks, conditions and encounters say what their fields mean"] = function()
    says("abilities", "bite", "Needs a success at the check: hit.")
    says(
      "abilities",
      "blast",
      "Worked out once: heat as 1d4.",
      "have the target make the check dodge, needing 9; on a failure, deal (the heat) fire damage to the target."
    )
    says("abilities", "summon", "and then make the newcomer poisoned.")
    says("checks", "hit", "Roll: 1d6.\nBonus: the roller's level.\nAgainst: 4.\nCritical if: the check's roll is 6.")
    says("conditions", "poisoned", "Stacking: each dose runs by itself.\nTicks: as the bearer's turn ends.")
    says(
      "encounters",
      "thicket",
      "- party\n  Members:\n  - 1 hero, at level 2, equipped with charm",
      "  Wins when: the number of living creatures on the side weeds is at least 5.\nTurn order: rolled."
    )
  end,

  ["a game's own operators are explained by their sentences, and its own names win"] = function()
    local at = { { name = "at", type = "string" } }
    local dialect = dsl.extend {
      operators = {
        flooded = { fields = at, gives = "boolean", value = error, sentence = "{{at}} is flooded" },
        select = { fields = at, value = error },
      },
      effects = { steps = { fields = at, intents = error, sentence = "climb {{at}}" } },
      sections = {
        ["rules.checks"] = { fields = at },
        ["content.monsters"] = { fields = { { name = "traits", type = "list", of = "string" } } },
      },
    }
    local flooded = { flooded = { at = "the quay" } }
    lu.assertEquals(explain(dialect.predicate(B.not_(flooded))), "It is not so that the quay is flooded.")
    lu.assertEquals(explain(dialect.expression(flooded)), "Whether the quay is flooded.")
    lu.assertEquals(
      explain(dialect.expression(B.length { select = { at = "x" } })),
      "The length of (the select, with at x)."
    )
    local climb = { { steps = { at = "the tower" } } }
    local pack = dialect.content.parse {
      p = {
        rules = { checks = { { id = "c", at = "noon" } }, ["talus:checks"] = { { id = "c", against = 3 } } },
        content = { monsters = { { id = "m", traits = { "shy" }, ["talus:traits"] = { { ["then"] = climb } } } } },
      },
    }
    lu.assertEquals(explain(pack, "monsters", "m"), "Built-in traits:\n- Each turn, climb the tower.\nTraits: shy.")
    lu.assertEquals(
      { explain(pack, "checks", "c"), explain(pack, "talus:checks", "c") },
      { "At: noon.", "Against: 3." }
    )
  end,

  ["a linked program is refused in plain words"] = function()
    local linked = dsl.link("effects", function() return { { result = 1 } } end)
    support.raises("invalid_argument", "a linked program can't be explained", explain, linked)
  end,

  ["filters of which one is enough read as or"] = function()
    local pack = talus.content.parse {
      ["p.json"] = [[{
        "rules": { "conditions": [{ "id": "keen", "checkModifiers": [
          { "amount": 2, "skills": ["melee"], "tags": ["magic"] }, { "amount": 1, "tags": ["a", "b"] }] }] },
        "content": { "skills": [{ "id": "melee" }],
          "monsters": [{ "id": "ghost", "damageInteractions": [{ "multiplier": 0, "unless": ["silver", "holy"] }] }] } }]],
    }
    support.contains(explain(pack, "conditions", "keen"), "Add 2 to checks of melee or tagged magic.")
    support.contains(explain(pack, "conditions", "keen"), "Add 1 to checks tagged a or b.")
    support.contains(explain(pack, "monsters", "ghost"), "tagged silver or holy")
  end,

  ["a later effect is said to read the state from before, and a flag that is off still exists"] = function()
    local lit = { setFlag = { flag = "lit", value = false } }
    local function after(test) return explain(dsl.effects { lit, { ["if"] = { when = test, ["then"] = { lit } } } }) end
    support.contains(after { exists = "flags.lit" }, "as things stood at the start, if the flag lit exists")
    support.contains(after { test = B.ref "flags.lit" }, "if the flag lit is on")
  end,

  ["a chance has a point, whatever the locale"] = function()
    lu.assertEquals(explain(dsl.predicate { chance = 0.125 }), "A chance of 12.5% comes up.")
  end,

  ["brackets keep the meaning of arithmetic"] = function()
    for words, node in pairs {
      ["1 minus (2 minus 3)."] = B.sub(1, B.sub(2, 3)),
      ["1 minus 2 minus 3."] = B.sub(B.sub(1, 2), 3),
      ["(1 plus 2) times 3."] = B.mul(B.add(1, 2), 3),
      ["1 plus 2 times 3."] = B.add(1, B.mul(2, 3)),
      ["12 divided by (2 times 3)."] = B.div(12, B.mul(2, 3)),
      ["2 times (1d4+1)."] = B.mul(2, B.roll "1d4+1"),
      ["(7 divided by 2, rounded down) plus 1."] = B.add(B.floor(B.div(7, 2)), 1),
      ["The greater of 1 and (2 plus the purse)."] = B.max(1, B.add(2, B.ref "purse")),
      ["The flag lit (or else 0)."] = B.ref("flags.lit", 0),
    } do
      lu.assertEquals(explain(dsl.expression(node)), words)
    end
  end,

  ["a denial is carried inward"] = function()
    local test = B.not_(
      B.all(
        B.gte(B.ref "actor.level", 3),
        B.any(B.exists "target.conditions.stung", B.not_(B.test(B.ref "target.alive")))
      )
    )
    lu.assertEquals(
      explain(dsl.predicate(test), { actor = "Ada" }),
      "Ada's level is less than 3 or (the target is not stung and the target is alive)."
    )
    lu.assertEquals(
      { explain(dsl.predicate(B.all())), explain(dsl.predicate(B.any())), explain(dsl.predicate(B.all(false))) },
      { "True.", "False.", "False." }
    )
  end,

  ["a call of effects names its formula and its arguments"] = function()
    says(
      "abilities",
      "bite",
      "follow the formula seethe (with by as (an object with rage as the actor's poisoned's magnitude"
    )
  end,

  ["control forms show where their bodies end"] = function()
    local pay = B.adjustCurrency { amount = 1 }
    local heal = B.heal { target = B.ref "friend.id", amount = 2 }
    lu.assertEquals(
      explain(
        dsl.effects { B.if_(B.chance(0.25), { pay, pay }, { B.forEach(B.ref "party", "friend", { heal }) }), pay }
      ),
      "If a chance of 25% comes up, (change the purse by 1; then change the purse by 1), and otherwise "
        .. "(for each friend in the party, heal friend by 2); then change the purse by 1."
    )
  end,

  ["every operator and every field of every effect has its words"] = function()
    for _, operator in ipairs(native.operators()) do
      local one = operator.takes == "path" and "flags.mark"
        or operator.takes == "predicates" and B.exists "flags.mark"
        or B.ref "flags.mark"
      local node = { [operator.name] = operator.most == 0 and one or { one, one, operator.most == 3 and one or nil } }
      if operator.name == "cond" then
        node["then"], node["else"] = 1, 2
      end
      node.who = operator.name == "choose" and "ada" or nil
      node = WITH_NAMED_OPERANDS[operator.name] or node
      support.contains(explain((operator.isPredicate and dsl.predicate or dsl.expression)(node)), "he flag mark")
    end
    for _, effect in ipairs(native.declarationOf(dsl.effects {}).effects) do
      local fields = {}
      for _, field in ipairs(effect.fields) do
        local mark = "flags.m_" .. field.name
        fields[field.name] = field.type == "effects" and { B.setFlag { flag = "m_" .. field.name } }
          or field.type == "predicate" and B.exists(mark)
          or field.type == "map" and { key = B.ref(mark) }
          or field.literal and (field.type == "list" and { "m_" .. field.name } or "m_" .. field.name)
          or B.ref(mark)
      end
      local given = effect.bare and { { B.setFlag { flag = "m_" .. effect.name } } } or fields
      local words = explain(dsl.effects { { [effect.name] = given } })
      for name in pairs(fields) do
        support.contains(words, "m_" .. name)
      end
    end
  end,

  ["every entry of the bundled packs, can be explained"] = function()
    local count = 0
    for _, pack in ipairs {
      talus.content.load "content/starter",
      talus.content.load "spec/fixtures/pack-format-1.json",
      FIGHT,
      require("spec.support.cave").PACK,
      require("spec.support.undersalt").PACK,
    } do
      for _, section in ipairs(native.declarationOf(pack).sections) do
        for _, id in ipairs(pack:ids(section.name)) do
          lu.assertNil(explain(pack, section.name, id):find "{{")
          count = count + 1
        end
      end
    end
    lu.assertTrue(count > 100)
  end,

  ["a game's own effects are explained by their sentences, or else their fields, and never run"] = function()
    local fields = { { name = "target", type = "entity" }, { name = "hoursLeft", type = "number", default = 2 } }
    local dialect = dsl.extend {
      effects = {
        doze = { fields = fields, intents = error },
        feed = { fields = fields, intents = error, sentence = "feed[ {{target}}]" },
      },
    }
    lu.assertEquals(
      explain(dialect.effects { { doze = { target = "ada" } }, { feed = {} } }),
      "Doze, with target ada and hours left 2; then feed, with hours left 2."
    )
    support.raises("invalid_argument", "a program, or a pack", explain, {})
  end,

  ["talus explain finds an id or a section, and suggests for a slip"] = function()
    support.contains(shell.runTalus("explain content/starter monsters").out, "Frost Wasp (monster frost_wasp)\n")
    support.contains(
      shell.runTalus("explain content/undersalt items.tag --dialect game/rules/dialect.lua").out,
      "brass tag (item tag)"
    )
    local result = shell.runTalus "explain content/starter poultise"
    lu.assertEquals({ result.code, result.err:match "did you.*%?" }, { 1, 'did you mean "poultice"?' })
  end,
}
