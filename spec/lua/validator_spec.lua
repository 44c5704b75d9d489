local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local ORDER = {
  type = "record",
  refused = { hitPoints = "food has none" },
  fields = {
    { name = "dish", type = "text", required = true },
    { name = "portions", type = "whole", min = 1, max = 9, hint = "order twice for more" },
    { name = "sides", type = "list", of = "string", nonEmpty = true },
  },
}

--- Each fault as "path code"; none for a sound value.
local function faultsOf(validate, value, sections)
  local isSound, err = pcall(validate, value, "v", sections)
  local found = {}
  for i, fault in ipairs(isSound and {} or err.faults) do
    found[i] = fault.path .. " " .. fault.code
  end
  return found
end

--- The faults of a pack whose one entry has the value as a field of that type; and the pack, if there are none.
local function packFaults(declared, value)
  local dialect = talus.dsl.extend { sections = { things = { fields = { { name = "v", type = declared } } } } }
  local isSound, result = pcall(dialect.content.parse, { p = { content = { things = { { id = "a", v = value } } } } })
  return isSound and {} or result.faults, isSound and result or nil
end

-- For the property: random declarations and values, and a model that says where the faults are.
local NAMES = { "a", "b", "c" }
local SCALARS = { "", " ", "x", "y", 0, 1, 2, 2.5, -7, true, false }

local function randomType(random, depth, isInUnion)
  local kinds = { "string", "text", "boolean", "number", "whole", "enum", "list", "map", "record", "record" }
  if not isInUnion then
    kinds[11], kinds[12] = "union", "any"
  end
  local kind = kinds[random.int(1, depth == 0 and 6 or #kinds)]
  local declared = { type = kind }
  if kind == "number" or kind == "whole" then
    declared.min, declared.max = random.chance(0.5) and 1 or nil, random.chance(0.5) and 2 or nil
  elseif kind == "enum" then
    declared.values = { "x", 2 }
  elseif kind == "list" or kind == "map" then
    declared.of, declared.nonEmpty = randomType(random, depth - 1), random.chance(0.5)
  elseif kind == "union" then
    declared.types = { randomType(random, depth - 1, true), randomType(random, depth - 1, true) }
  elseif kind == "record" then
    declared.fields = {}
    for i = 1, 2 do
      declared.fields[i] = { name = NAMES[i], type = randomType(random, depth - 1), required = random.chance(0.4) }
    end
  end
  return declared
end

--- It follows the declaration more often than not.
local function randomValue(random, declared)
  if declared.types then return randomValue(random, random.pick(declared.types)) end
  local kind = random.chance(0.1) and random.pick { "list", "map", "any" } or declared.type
  if kind ~= "list" and kind ~= "map" and kind ~= "record" then return random.pick(SCALARS) end
  local value = {}
  for i = 1, random.int(0, kind == "record" and random.chance(0.8) and 2 or 3) do
    local member = declared.of or declared.fields and declared.fields[i] and declared.fields[i].type or {}
    value[kind == "list" and i or NAMES[i]] = randomValue(random, member)
  end
  return value
end

local function isOfType(declared, value)
  local kind = declared.type
  if kind == "list" then return type(value) == "table" and value.a == nil end
  if kind == "map" or kind == "record" then return type(value) == "table" and value[1] == nil end
  if kind == "text" then return value == "x" or value == "y" end
  if kind == "enum" then return value == "x" or value == 2 end
  if kind ~= "number" and kind ~= "whole" then return kind == "any" or type(value) == kind end
  if type(value) ~= "number" or kind == "whole" and value == 2.5 then return false end
  return value >= (declared.min or value) and value <= (declared.max or value)
end

local function model(declared, value, path, found)
  for _, member in ipairs(declared.types or {}) do
    if isOfType(member, value) then return model(member, value, path, found) end
  end
  if declared.type == "record" and type(value) == "table" then
    for key, member in talus.pairs(value) do
      local field = key == "a" and declared.fields[1] or key == "b" and declared.fields[2]
      if field then model(field.type, member, path .. "." .. key, found) end
      if not field then found[#found + 1] = ("%s.%s unknown_field"):format(path, key) end
    end
    for _, field in ipairs(declared.fields) do
      if field.required and value[field.name] == nil then
        found[#found + 1] = ("%s.%s missing_field"):format(path, field.name)
      end
    end
  elseif not isOfType(declared, value) or declared.nonEmpty and next(value) == nil then
    found[#found + 1] = path .. " invalid_value"
  elseif declared.of then
    for key, member in talus.pairs(value) do
      model(declared.of, member, (declared.type == "list" and "%s[%d]" or "%s.%s"):format(path, key), found)
    end
  end
  return found
end

return {
  ["a sound value is returned as it is, and a bad one raises every fault"] = function()
    local validate, order = talus.validator(ORDER, "invalid_order"), { dish = "stew", sides = { "bread" } }
    lu.assertIs(validate(order), order)
    local err = support.raises("invalid_order", "", validate, { portions = 10, side = {}, hit_points = 1 }, "order")
    lu.assertEquals(
      err.message,
      table.concat({
        "order.hit_points is refused: food has none",
        "order.portions must be a whole number from 1 to 9, not 10; order twice for more",
        'order.side is not a known field; did you mean "sides"?',
        "order.dish is missing",
      }, "\n")
    )
    lu.assertEquals({ err.path, #err.faults }, { "order.hit_points", 4 })
  end,

  ["the path and the code are optional"] = function()
    lu.assertEquals(support.raises("invalid_argument", "dish is missing", talus.validator(ORDER), {}).path, "dish")
    lu.assertNil(support.raises("invalid_argument", "the value must be a function", talus.validator "function").path)
  end,

  ["a list has no gaps and no names, and its records no id twice"] = function()
    local validate = talus.validator { type = "list", of = { type = "record", entry = true } }
    lu.assertEquals(faultsOf(validate, { { id = "a" }, nil, { id = "b" }, x = 1 }), { "v invalid_value" })
    lu.assertEquals(faultsOf(validate, { { id = "a" }, { id = "b" }, { id = "a" } }), { "v[3] repeated_id" })
  end,

  ["an id is looked for in its section, if that is given"] = function()
    local validate = talus.validator { type = "id", section = "dishes", noun = "dish" }
    local menu = { dishes = { stew = false } }
    lu.assertEquals({ validate("stew", "v", menu), validate "stow" }, { "stew", "stow" })
    support.raises("invalid_argument", 'v names no dish: "stow"; did you mean "stew"?', validate, "stow", "v", menu)
    support.raises("invalid_argument", "each of the sections", validate, "stew", "v", { dishes = 1 })
  end,

  ["a field's check sees only a sound value, in a validator and in a pack"] = function()
    local range = {
      type = "record",
      fields = { { name = "low", type = "whole", required = true }, { name = "high", type = "whole", required = true } },
      check = function(value, report)
        if value.low > value.high then report("low", "is above high") end
      end,
    }
    local ranges = { type = "list", of = range }
    local reversed = { { low = 1, high = 2 }, { low = 3, high = 2 } }
    lu.assertEquals(faultsOf(talus.validator(ranges), reversed), { "v[2].low failed_check" })
    lu.assertEquals(faultsOf(talus.validator(range), { low = 3 }), { "v.high missing_field" })
    local found = packFaults(ranges, reversed)
    lu.assertEquals(
      { #found, found[1].path, found[1].code, found[1].message },
      { 1, "content.things.0.v.1.low", "failed_check", "low is above high" }
    )
    local dialect = talus.dsl.extend { sections = { ["rules.ranges"] = { setting = ranges } } }
    support.raises("invalid_content", "above high", dialect.content.parse, { p = { rules = { ranges = reversed } } })
    lu.assertNil(dialect.content.parse({}):find "ranges")
  end,

  ["a pack gives a refused field's reason and a field's hint, and takes null for a refused field"] = function()
    local found = packFaults(ORDER, { dish = "stew", ["Hit Points"] = 1, portions = 0 })
    lu.assertEquals(
      { found[1].message, found[1].code, found[2].hint },
      { '"Hit Points" is refused: food has none', "unknown_field", "order twice for more" }
    )
    lu.assertEquals(packFaults(ORDER, { dish = "stew", hitPoints = talus.null }), {})
  end,

  ["a union in a pack is read and explained as the type that its value is of"] = function()
    local gate = { type = "record", sentence = "if {{when}}", fields = { { name = "when", type = "predicate" } } }
    local union = { type = "union", types = { { type = "enum", values = { 5, "never" } }, gate } }
    local _, pack = packFaults(union, { when = { gt = { 2, 1 } } })
    lu.assertTrue(assert(pack):get("things", "a").v.when:evaluate())
    support.contains(talus.explain(pack, "things", "a"), "V: if 2 ")
    lu.assertEquals(talus.explain(select(2, packFaults(union, 5)), "things", "a"), "V: 5.")
    lu.assertEquals(packFaults(union, 6)[1].message, '"v" must be 5 or "never" or an object, not 6')
  end,

  ["a bad declaration is refused as the validator is made"] = function()
    local loop = {}
    loop.type = loop
    for text, declared in pairs {
      ['did you mean "text"?'] = "txet",
      ['the type "predicate"'] = "predicate",
      ["the type a table"] = loop,
      ["a union can't have"] = { type = "union", types = { "string", "any" } },
      ["no value could fit"] = { type = "union", types = {} },
      ['needs the "section"'] = { type = "id", within = "nodes" },
    } do
      support.raises("invalid_declaration", text, talus.validator, declared)
    end
    support.raises("invalid_argument", 'did you mean "nonEmpty"?', talus.validator, { type = "list", nonempty = true })
  end,

  ["what only a validator or a section can have is refused elsewhere"] = function()
    local function effect(field)
      return { effects = { own = { intents = print, fields = { { name = "f", type = field } } } } }
    end
    local checked = { name = "f", type = "string", check = print }
    for text, extension in pairs {
      ['the type "function"'] = { sections = { things = { fields = { { name = "f", type = "function" } } } } },
      ['the type "union"'] = effect { type = "union", types = { "string" } },
      ["can't be nonEmpty"] = effect { type = "list", nonEmpty = true },
      ["can have a check"] = effect(checked),
      ["only data in a section"] = { actions = { ["world/spawn"] = { fields = { checked } } } },
    } do
      support.raises("invalid_declaration", text, talus.dsl.extend, extension)
    end
  end,

  ["a cycle ends at the limit on items, and a list of faults at 10,000"] = function()
    local cycle, declared = {}, "any"
    for i = 1, 1000 do
      cycle[i] = cycle
    end
    for _ = 1, 8 do
      declared = { type = "list", of = declared }
    end
    support.raises("limit_exceeded", "look for a cycle", talus.validator(declared), cycle)
    local validate = talus.validator { type = "list", of = { type = "list", of = "string" } }
    lu.assertEquals(#support.raises("invalid_argument", "and 9900 more", validate, cycle).faults, 10000)
  end,

  ["property: a table, its view and a pack have the faults that a simple model finds"] = function()
    local random, counts = talus.generator "validator", { [true] = 0, [false] = 0 }
    for _ = 1, 150 do
      local declared = randomType(random, 3)
      local validate = talus.validator(declared)
      for try = 1, 12 do
        local value = randomValue(random, declared)
        local wanted, case = model(declared, value, "v", {}), talus.json.encode { declared, value }
        lu.assertEquals(faultsOf(validate, value), wanted, case)
        lu.assertEquals(faultsOf(validate, select(2, support.store { v = value }).v), wanted, case)
        if try <= 2 then lu.assertEquals(#packFaults(declared, value) == 0, #wanted == 0, case) end
        counts[#wanted == 0] = counts[#wanted == 0] + 1
      end
    end
    lu.assertTrue(counts[true] > 300 and counts[false] > 300, counts[true] .. " were sound")
  end,
}
