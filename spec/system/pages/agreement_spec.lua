-- The schema and the checker give the same verdict on mutated packs, but for faults that no schema can find.
-- MUTANTS=20000 and SEED=2 in the environment try more, and others.
local lu = require "luaunit"
local mutation = require "spec.support.mutation"
local shell = require "spec.support.shell"
local talus = require "talus"
local verdicts = require "spec.support.validator"

local MUTANTS, SEED = tonumber(os.getenv "MUTANTS" or 4000), os.getenv "SEED" or "1"

-- These faults depend on other parts of the pack, on the names in scope, or on comparing or counting.
local CODES_BEYOND_A_SCHEMA = { unknown_id = true, repeated_id = true, failed_check = true }
-- These share a code with faults that a schema does find, and only their wording tells them apart.
local BEYOND_A_SCHEMA = {
  " can't be read: there is no ",
  "^this is a whole entity",
  "^formulas form a cycle",
  '^there is no "actor" here',
  "^the formula ",
  "^the calls from ",
  ' is not among the "params" ',
  '^"min" is above "max"',
  "^bad dice notation.* more dice than it rolls$",
  "^bad dice notation.* for ever$",
  "^bad dice notation.*: one roll has at most ",
  "^bad dice notation.* past 2^53$",
  "^bad dice notation.* could pass 2^53",
  "^bad dice notation.* by zero",
  "^bad dice notation.* to multiply, or",
  "^bad dice notation.* only one",
  "^bad dice notation.* can't stand here",
  "^bad dice notation.* goes before d",
  "^bad dice notation.* two rolls or more",
  "^bad dice notation.* fewer than no dice",
  '^bad dice notation "[^"]*[,@]',
  '^bad dice notation "[^"]*!!o',
  '^bad dice notation "[^"]*[%a%p] *%(',
}

local function hasUnevenBrackets(text)
  local notation = text:match '^bad dice notation "(.-)" at column'
  return notation and notation:gsub("%b()", ""):gsub("%b{}", ""):find "[(){}]"
end

--- Whether a path gives a number depends on the names in scope.
local function isComparedWithPath(fault, pack)
  if not fault.message:find " needs a number here" then return false end
  local operands = pack
  for step in fault.path:gmatch "([^.]+)%." do
    operands = operands[step:find "^%d+$" and tonumber(step) + 1 or step]
  end
  local other = operands[2 - tonumber(fault.path:match "%d$")]
  return type(other) == "table" and other.ref ~= nil
end

local function isBeyondSchema(fault, pack)
  for _, pattern in ipairs(BEYOND_A_SCHEMA) do
    if fault.message:find(pattern) then return true end
  end
  return CODES_BEYOND_A_SCHEMA[fault.code] or hasUnevenBrackets(fault.message) or isComparedWithPath(fault, pack)
end

--- What the schema must say of a mod to the base: true, false, or nil if either will do. Then the checker's reason.
local function wantedVerdict(dialect, base, pack)
  local isSound, err = pcall(dialect.content.parse, base, { mod = talus.json.encode(pack) })
  if isSound then return true, "the checker accepts it" end
  for _, fault in ipairs(err.faults) do
    if fault.severity == "error" and not isBeyondSchema(fault, pack) then return false, fault.message end
  end
end

--- Returns how many packs were judged each way.
local function assertAgreement(dialect, base, packs)
  local disagreements, counts = {}, { [true] = 0, [false] = 0 }
  for i, isValid in ipairs(verdicts(talus.json.encode(dialect.schema()), packs)) do
    local wanted, reason = wantedVerdict(dialect, base, packs[i])
    if wanted ~= nil then counts[wanted] = counts[wanted] + 1 end
    if wanted == not isValid then table.insert(disagreements, reason .. ": " .. talus.json.encode(packs[i])) end
  end
  local shown = table.concat(disagreements, "\n", 1, math.min(#disagreements, 10))
  lu.assertEquals(#disagreements, 0, shown)
  return counts[true], counts[false]
end

local function assertMutantsAgree(dialect, base, originals)
  local random, packs = talus.generator(SEED), {}
  lu.assertEquals(assertAgreement(dialect, base, originals), #originals)
  for i = 1, MUTANTS do
    packs[i] = mutation.of(random, random.pick(originals))
  end
  local sound, faulty = assertAgreement(dialect, base, packs)
  lu.assertTrue(sound > MUTANTS / 20 and faulty > MUTANTS / 20, ("%d sound, %d faulty"):format(sound, faulty))
end

--- The files at those paths; and for each of their entries, a pack with only that.
local function entriesOf(pattern)
  local base, originals = {}, {}
  for path in shell.run("ls " .. pattern).out:gmatch "[^\n]+" do
    base[path] = shell.read(path)
    for group, sections in talus.pairs(talus.json.decode(base[path])) do
      for key, entries in talus.pairs(type(sections) == "table" and sections or {}) do
        for _, entry in ipairs(type(entries) == "table" and entries or {}) do
          table.insert(originals, { [group] = { [key] = { entry } } })
        end
      end
    end
  end
  return base, originals
end

local function withTrait(trait) return { content = { monsters = { { id = "m", traits = { trait } } } } } end
local function withStat(formula) return { rules = { derivedStats = { { id = "s", formula = formula } } } } end
local function withEffect(effect) return { content = { abilities = { { id = "a", onUse = { effect } } } } } end
local function withValue(value) return withEffect { setFlag = { flag = "f", value = value } } end
local function withTest(test) return withEffect { ["if"] = { when = test, ["then"] = {} } } end

-- A field of each type that a game can declare, with a value that fits it.
local TYPES = {
  { { type = "any" }, { 1, "a" } },
  { { type = "string" }, "a" },
  { { type = "number", min = 0, max = 1 }, 0.5 },
  { { type = "whole" }, 2 },
  { { type = "boolean" }, true },
  { { type = "enum", values = { "ally", "x" } }, "x" },
  { { type = "enum", values = { 1, 2.5, "x" } }, 1 },
  { { type = "text" }, "a" },
  { { type = "entity" }, "a" },
  { { type = "place" }, { 1, 2 } },
  { { type = "event" }, "a" },
  { { type = "list", of = "number" }, { 1 } },
  { { type = "list", of = "any" }, { 1 } },
  { { type = "map", of = "any" }, { roll = 1 } },
  { { type = "map", of = { type = "list", of = "whole" } }, { chance = { 1 } } },
}

local POINT = { type = "record", fields = { { name = "x", type = "whole" } }, refused = { ["h.p"] = "no" } }
-- The same for the types that only a section can have.
local DATA_TYPES = {
  { { type = "list", of = "text", nonEmpty = true }, { "a" } },
  { { type = "map", of = "whole", nonEmpty = true }, { a = 1 } },
  { POINT, { x = 1, ["h.p"] = talus.null } },
  { { type = "union", types = { "text", POINT, { type = "list", of = "whole", nonEmpty = true } } }, { 1 } },
  { { type = "union", types = { { type = "list", of = "text" }, { type = "whole", min = 1 }, POINT } }, { x = 1 } },
}

--- A dialect that has each type in each kind of place, and a pack for each of those.
local function everyType()
  local effects, sections, packs = {}, {}, {}
  local function addSection(field, value)
    local name = "s" .. #packs
    field.name = "v"
    sections["g" .. #packs % 4 .. "." .. name] = { fields = { field } }
    table.insert(packs, { ["g" .. #packs % 4] = { [name] = { { id = "a", v = value } } } })
  end
  for _, case in ipairs(TYPES) do
    for _, isSet in ipairs { true, false } do
      local name, field = "e" .. #packs, talus.toTable(case[1])
      field.name, field.literal = "v", isSet
      effects[name] = { fields = { field }, intents = function() end }
      table.insert(packs, withEffect { [name] = { v = case[2] } })
      addSection({ type = "expression", of = talus.toTable(case[1]), rolls = isSet, literal = isSet }, case[2])
      addSection({ type = "list", of = talus.toTable(case[1]), required = isSet }, { case[2] })
    end
  end
  for _, case in ipairs(DATA_TYPES) do
    addSection({ type = case[1] }, case[2])
  end
  local emit = { emit = { event = "e", data = { roll = { add = { 1, 2 } } } } }
  for _, rolls in ipairs { true, false } do
    addSection({ type = "expression", rolls = rolls, required = rolls }, { neg = 1 })
    addSection({ type = "list", of = { type = "expression", of = "entity", orNull = rolls } }, { "a" })
    addSection({ type = "predicate", rolls = rolls }, { gt = { 1, 2 } })
    addSection({ type = "effects", rolls = rolls }, { { ["repeat"] = { times = 2, ["do"] = { emit } } } })
    addSection({ type = "rule", rolls = rolls }, { on = "e", when = { eq = { "1", "2" } }, ["then"] = { emit } })
  end
  return talus.dsl.extend { effects = effects, sections = sections }, packs
end

return {
  ["they agree on mutants of the starter pack's entries"] = function()
    local base, originals = entriesOf "content/starter/*.json"
    table.insert(originals, { format = 1, id = "a" })
    assertMutantsAgree(talus.dsl, base, originals)
  end,

  ["they agree on mutants of a fight's entries"] = function()
    assertMutantsAgree(talus.dsl, entriesOf "spec/fixtures/fight.json")
  end,

  ["they agree on mutants of terrains, areas and places"] = function()
    local base, originals = entriesOf "spec/fixtures/cave.json"
    for i = #originals, 1, -1 do
      -- Only the checker knows which glyphs and cells there are.
      if (originals[i].content or {}).encounters or (originals[i].rules or {}).terrains then
        table.remove(originals, i)
      end
    end
    assertMutantsAgree(talus.dsl, base, originals)
  end,

  ["they agree on mutants of traits, selections, calls and steps"] = function()
    local anyone = { select = "all", random = true }
    assertMutantsAgree(talus.dsl, (entriesOf "spec/fixtures/fight.json"), {
      { rules = { rounding = { floor = { ref = "value" } } } },
      withTrait { on = "e", as = "any", priority = 1, ["then"] = {} },
      withTrait { before = "turn", as = "target", cancel = true },
      withTrait { before = "damage", set = { amount = 1, damageType = talus.null, tags = { "a" } } },
      withTrait { before = "emit", set = { data = { a = 1 } }, cancel = false },
      withTrait { before = "setFlag", set = { value = 1 } },
      withTrait { before = "check", set = { bonus = 1 } },
      withTrait { before = "heal", set = { target = anyone } },
      withEffect { call = "seethe", with = { by = { object = { rage = 1, list = { 1 } } } } },
      withValue { select = "enemies", side = "a", as = "x", where = true, least = 1, random = false },
      withValue { choose = { select = "all" }, who = anyone },
      withTest { lt = { { distance = { "a", { 1, 2 } } }, 2 } },
      withTest { call = "isHurt", with = { target = "a" } },
      withStat { length = { select = "all", random = false } },
      withStat { call = "perLevel", with = { base = 1 } },
      withEffect { despawn = { target = { cond = true, ["then"] = anyone, ["else"] = "a" } } },
      withEffect { steps = { {}, { { steps = {} } } } },
    })
  end,

  ["they agree on mutants of a game's own operators, and of names that it has taken"] = function()
    local fields = { { name = "roll", type = "number" }, { name = "when", type = "predicate" } }
    local function operator(gives) return { fields = fields, gives = gives, value = print } end
    local holding = { fields = { { name = "do", type = "effects", required = true } }, intents = print }
    local dialect = talus.dsl.extend {
      operators = { select = operator "boolean", call = operator "whole", neg = operator "string", who = operator() },
      effects = { steps = holding, spawn = holding },
      intents = { theft = { fields = { { name = "loot", type = "any", required = true } } } },
      sections = {
        ["rules.checks"] = { fields = { fields[1] } },
        ["content.monsters"] = { fields = { { name = "traits", type = "list", of = "string" } } },
      },
    }
    local theft = { before = "theft", set = { loot = 1 } }
    assertMutantsAgree(dialect, {}, {
      withTest { select = { roll = 1, when = { select = {} } } },
      withTest { lt = { { call = {} }, 1 } },
      withTest { lt = { { neg = {} }, "a" } },
      withValue { choose = { 1 }, who = { who = { roll = 1 } } },
      withStat { call = { roll = 1 } },
      withEffect { steps = { ["do"] = { { spawn = { ["do"] = {} } } } } },
      withEffect { despawn = { target = { select = {} } } },
      { rules = { checks = { { id = "c", roll = 1 } }, ["talus:checks"] = { { id = "c", roll = "1d6" } } } },
      { content = { monsters = { { id = "m", traits = { "shy" }, ["talus:traits"] = { theft } } } } },
    })
  end,

  ["they agree on mutants of programs"] = function()
    assertMutantsAgree(talus.dsl, {}, {
      withValue { add = { 1, { length = "ab" } } },
      withValue { roll = { concat = { 1, "d6" } } },
      withValue { ref = "flags.a", ["else"] = 1 },
      withTest { all = { { ["not"] = true }, { exists = "flags.a" } } },
      withTest { eq = { 1, { neg = 1 } } },
      withTest { lt = { "a", "b" } },
      withTest { ["in"] = { 1, { 1, 2 } } },
      withEffect { let = { name = "n", value = 1, ["in"] = {} } },
      withEffect { forEach = { as = "n", ["in"] = { 1 }, ["do"] = {} } },
      withEffect { emit = { event = "e", data = { a = 1 } } },
      withEffect { move = { target = "a", to = { 1, 2 } } },
    })
  end,

  ["they agree on mutants of every type that a game can declare"] = function()
    local dialect, originals = everyType()
    assertMutantsAgree(dialect, {}, originals)
  end,

  ["they agree on dice notation"] = function()
    local random, packs = talus.generator(SEED), {}
    for i = 1, MUTANTS do
      packs[i] = withValue { roll = mutation.dice(random) }
    end
    for notation in shell.read("docs/dice.md"):match("## Notation(.-)A match"):gmatch "`([^`]+)`" do
      packs[#packs + 1] = withValue { roll = notation }
    end
    for notation in ("d1000000 d1000001 d%oe<=95 d%oe<=96 d%oe<96 d%oe<97 d%oe<=0 d%oe<0 d%oe<=-0"):gmatch "%S+" do
      packs[#packs + 1] = withValue { roll = notation }
    end
    local sound, faulty = assertAgreement(talus.dsl, {}, packs)
    lu.assertTrue(sound > MUTANTS / 20 and faulty > MUTANTS / 20)
  end,

  ["both accept all of an empty object, and refuse a roll of a number and an event with a slash"] = function()
    local packs =
      { withTest(talus.json.decode '{ "all": {} }'), withValue { roll = 3 }, withEffect { emit = { event = "a/b" } } }
    lu.assertEquals({ assertAgreement(talus.dsl, {}, packs) }, { 1, 2 })
  end,
}
