-- Slips in a pack that load, and get a warning. Each is shown beside packs that mean what they say.
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local function ref(path, otherwise) return { ref = path, ["else"] = otherwise } end
local ACTOR, TARGET = ref "actor.id", ref "target.id"
local function damage(amount, target) return { damage = { target = target or TARGET, amount = amount } } end
local function heal(amount) return { heal = { target = TARGET, amount = amount } } end
local function apply(id, duration, target)
  return { applyCondition = { target = target or TARGET, condition = id, duration = duration } }
end

local BASE = {
  rules = {
    vitalResource = "hp",
    attributes = { { id = "tough" } },
    resources = { { id = "hp", max = ref "actor.attr.tough" } },
    derivedStats = { { id = "ac", formula = 10 }, { id = "noise", formula = 0 } },
    checks = { { id = "attack", against = ref "target.derived.ac" } },
    conditions = {
      { id = "poisoned", defaultDuration = 2 },
      { id = "cursed" },
      { id = "loud", modifiers = { noise = 4 } },
    },
  },
  content = {
    items = { { id = "bomb", onUse = { damage(3) } } },
    abilities = { { id = "bite", onUse = { damage(1) } } },
    monsters = {
      { id = "knight", attributes = { tough = 9 }, abilities = { "bite" } },
      { id = "adder", attributes = { tough = 5 }, behaviour = { { use = "bite" } } },
      { id = "hero" },
    },
    encounters = {
      {
        id = "fen",
        sides = {
          { id = "team1", members = { { monster = "knight" } } },
          { id = "snakes", members = { { monster = "adder" } } },
        },
      },
    },
  },
}

local function warningsOf(...)
  local layers, found = {}, {}
  for i, pack in ipairs { ... } do
    layers[i] = { ["p" .. i] = type(pack) == "string" and pack or talus.json.encode(pack) }
  end
  for i, fault in ipairs(talus.content.parse(unpack(layers)):warnings()) do
    found[i] = ("%s: %s; %s"):format(fault.path, fault.message, fault.hint or "")
  end
  return found
end

local function warns(text, ...)
  local found = warningsOf(BASE, ...)
  lu.assertEquals(#found, 1, text .. "\n" .. table.concat(found, "\n"))
  support.contains(found[1], text)
end

local function passes(...) lu.assertEquals(warningsOf(BASE, ...), {}) end

local function patch(group, section, id, fields)
  fields.id, fields.patch = id, true
  return { [group] = { [section] = { fields } } }
end

local function biting(...) return patch("content", "abilities", "bite", { onUse = { ... } }) end
local function gated(when) return patch("content", "abilities", "bite", { when = when }) end
local function critical(when) return patch("rules", "checks", "attack", { critical = when }) end
local function adder(fields) return patch("content", "monsters", "adder", fields) end
local function health(max) return patch("rules", "resources", "hp", { max = max }) end

local function stun(ticks, duration)
  local traits = { { before = "turn", cancel = true } }
  return { rules = { conditions = { { id = "stunned", ticks = ticks, defaultDuration = duration, traits = traits } } } }
end

local FRAIL = [[{ "content": { "monsters": [{ "id": "adder", "patch": true, "attributes": null }] } }]]
local IDLE = [[{ "content": { "monsters": [{ "id": "adder", "patch": true, "behaviour": null }] } }]]

return {
  ["an ability that only heals gets a warning if a behaviour aims it at an enemy"] = function()
    for _, effect in ipairs { heal(2), { ["if"] = { when = true, ["then"] = { heal(1) } } } } do
      warns('"bite" only heals its target, and this behaviour aims it at an enemy', biting(effect, damage(1, ACTOR)))
    end
    passes(biting(damage(3), heal(2)))
    passes(biting { steps = { { heal(2) }, {}, { damage(3) } } })
    passes(biting(heal(2), damage(3)))
    passes(biting { forEach = { ["in"] = { select = "allies" }, as = "target", ["do"] = { heal(1) } } })
    passes(biting(heal(2), apply "loud"))
    passes(biting(heal(2)), patch("content", "abilities", "bite", { targets = "enemies" }))
    passes(biting(heal(2)), patch("content", "abilities", "bite", { targeting = "self" }))
    passes(biting(heal(2)), adder { behaviour = { { use = "bite", target = ACTOR } } })
  end,

  ["a condition that expires before it can cancel a turn gets a warning"] = function()
    warns("before it can cancel that turn", stun("turnStart", 1))
    warns("before it can cancel that turn", stun("turnStart", 2), biting(apply("stunned", 1)))
    passes(stun("turnStart", 2))
    passes(stun("turnEnd", 1))
    passes(stun("sourceTurnStart", 1))
    local dozing = { on = "turns/turnStarted", ["then"] = { apply("stunned", nil, ACTOR) } }
    passes(stun("turnStart", 1), adder { traits = { dozing } })
  end,

  ["a duration below 1 gets a warning"] = function()
    warns("a duration below 1 does nothing", stun("turnEnd", 0))
    warns("a duration below 1 does nothing", biting(apply("poisoned", 0.5)))
    passes(biting(apply("poisoned", 1)))
  end,

  ["negative damage or healing gets a warning"] = function()
    warns('use "heal"', biting(damage(-2)))
    warns('use "heal"', biting(damage { cond = true, ["then"] = 1, ["else"] = { neg = 2 } }))
    warns('use "damage"', biting(damage(1), heal(-2)))
    passes(biting(damage(0), damage { add = { 5, -2 } }))
  end,

  ["a member's monster, where an entity is needed, gets a warning"] = function()
    warns('as in "knight_1"', biting(damage(1, "knight")))
    warns('as in "knight_1"', gated { eq = { TARGET, "knight" } })
    warns('as in "knight_1"', adder { behaviour = { { use = "bite", target = "knight" } } })
    passes(biting(damage(1, "hero"), damage(1, "knight_1")))
    passes(gated { eq = { ref "target.name", "knight" } })
  end,

  ["a condition or a count that is read as true or false gets a warning"] = function()
    local poisoned, cursed = "actor.conditions.poisoned", "actor.conditions.cursed"
    warns("never equals true", gated { eq = { ref(poisoned, false), true } })
    warns("never equals true", gated { ne = { true, ref(cursed, false) } }, biting(apply("cursed", 3)))
    warns('write { "exists": "actor.conditions.poisoned" }', gated { test = ref(poisoned) })
    warns("while none is carried", gated { test = ref "actor.inventory.bomb" })
    passes(gated { eq = { ref(cursed, false), true } })
    passes(gated { eq = { ref(poisoned, false), false } })
    passes(gated { test = ref(poisoned, false) })
    passes(gated { all = { { exists = poisoned }, { test = ref(poisoned) } } })
  end,

  ["a near miss of an encounter's side gets a warning"] = function()
    local function selecting(side) return gated { test = { select = "all", side = side } } end
    local summoning = biting { spawn = { from = "adder", side = "snaks" } }
    warns('did you mean "snakes"?', selecting "snaks")
    warns('did you mean "snakes"?', gated { eq = { ref "target.side", "Snakes" } })
    warns('did you mean "snakes"?', summoning)
    passes(summoning, selecting "snaks")
    for _, side in ipairs { "snakes", "wolves", "team2", "party", "" } do
      passes(selecting(side))
    end
  end,

  ["a monster that lacks the attribute behind its health gets a warning"] = function()
    warns('"adder" has no "tough", so the maximum of "hp" reads it as 0', FRAIL)
    warns('"adder" has no "tough"', FRAIL, health { add = { 8, ref "actor.mod.tough" } })
    passes(FRAIL, health { add = { 10, ref "actor.level" } })
    passes(FRAIL, patch("rules", "attributes", "tough", { default = 0 }))
    passes(FRAIL, adder { alive = false })
  end,

  ["a resource that starts at a level which reads itself gets a warning"] = function()
    local growing = { add = { 1, ref "actor.res.hp" } }
    warns('the level that "hp" starts at reads itself', health(growing))
    warns("may never settle", patch("rules", "resources", "hp", { initial = growing }))
    passes(patch("rules", "resources", "hp", { max = growing, initial = 1 }))
    passes { rules = { resources = { { id = "shield", max = growing } } } }
  end,

  ["a member that can never act gets a warning"] = function()
    local function snakes(fields) return patch("content", "encounters", "fen", { sides = { snakes = fields } }) end
    warns('can never act in the encounter "fen"', IDLE)
    passes [[{ "content": { "monsters": [{ "id": "adder", "patch": true, "behaviour": [] }] } }]]
    passes(IDLE, snakes { members = { { monster = "adder", inventory = { bomb = 1 } } } })
    passes(IDLE, snakes { winsWhen = { gte = { ref "world.turn", 5 } } })
    passes(
      IDLE,
      adder { traits = { { on = "world/damaged", as = "target", ["then"] = { damage(1, ref "source.id") } } } }
    )
  end,

  ["a path or a number in quotes gets a warning in a comparison"] = function()
    warns('write { "ref": "check.roll" }', critical { eq = { "check.roll", 20 } })
    warns('write { "ref": "target.side" }', gated { ne = { ref "actor.side", "target.side" } })
    warns("remove the quotes", critical { eq = { ref "check.roll", "20" } })
    warns("remove the quotes", critical { ["in"] = { ref "check.roll", { list = { 19, "20" } } } })
    warns("never equals a number", gated { eq = { ref "actor.level", "high" } })
    passes(critical { eq = { ref "check.roll", 20 } })
    passes(gated { eq = { ref "flags.code", "20" } })
    passes(gated { eq = { ref "flags.place", "world.tree" } })
  end,

  ["damage with no vital resource gets one warning, unless another layer names one"] = function()
    local loose = { rules = { resources = { { id = "life", max = 5 } } }, content = { items = BASE.content.items } }
    local found = warningsOf(loose, { content = { abilities = BASE.content.abilities } })
    lu.assertEquals(#found, 1)
    support.contains(found[1], '"vitalResource": "life"')
    lu.assertEquals(warningsOf(loose, { rules = { vitalResource = "life" } }), {})
    lu.assertEquals({ warningsOf { rules = loose.rules }, warningsOf { content = loose.content } }, { {}, {} })
  end,
}
