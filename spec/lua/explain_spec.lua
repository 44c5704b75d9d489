local lu = require "luaunit"
local native = require "talus.native"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local B, dsl, explain = talus.dsl.build, talus.dsl, talus.explain

return {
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
      local words = explain(dsl.effects { { [effect.name] = fields } })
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
