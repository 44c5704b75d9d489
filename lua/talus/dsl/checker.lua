-- Checks a Lua value or a view against the declaration of a field.
--
-- engine/dsl/check.c reads the same declarations to check JSON, where each fault has a line. Lua values are checked
-- here because they may hold what JSON can't: functions, cycles, and tables with mixed keys.
--
-- A declaration is compiled once into a finder. A finder returns nil for a sound value, and otherwise a list of faults
-- whose paths start at that value. Each container puts its own step in front of those paths, so no path is built
-- unless there is a fault.
local check = require "talus.check"
local native = require "talus.native"
local suggest = require "talus.suggest"
local tables = require "talus.tables"

---@class talus.ValueFault
---@field severity "error"
---@field code talus.FaultCode
---@field path string As `modifier.tags[2]`.
---@field message string What follows the path, as `must be a list, not 3`.

---@alias talus.Sections table<string, table<string, any>> By section, a table whose keys are its ids.
---@alias talus.Validator fun(value: any, path?: string, sections?: talus.Sections): any
---@alias talus.FaultFinder fun(value: any, run: { sections: talus.Sections?, items: integer }): talus.ValueFault[]?

local LARGEST = 2 ^ 53
-- These are a pack's limits too. Tables that are shared or cyclic can give a small value any number of items.
local MOST_ITEMS, MOST_FAULTS, MOST_SHOWN = 10000000, 10000, 100
local NONE = {}

local isView, isGrid, describe = native.isView, native.isGrid, native.describe

local checker = {}

---@param value any
---@return boolean
local function isTable(value) return type(value) == "table" or isView(value) and not isGrid(value) end

---@param value any
---@return integer? length Nil unless its keys are 1 to that length.
local function listLength(value)
  if not isTable(value) then return nil end
  local count = 0
  for _ in type(value) == "table" and next or native.next, value do
    count = count + 1
    if value[count] == nil then return nil end
  end
  return count
end

---@param value any
---@return boolean
local function isString(value) return type(value) == "string" end

---@param value any
---@return boolean
local function isCoordinate(value) return type(value) == "number" and math.abs(value) <= LARGEST end

---@param value any
---@return boolean
local function isPlace(value)
  if isString(value) then return true end
  local length = listLength(value)
  if length ~= 2 and length ~= 3 then return false end
  local map = length == 2 and "" or value[3]
  return isCoordinate(value[1]) and isCoordinate(value[2]) and (isString(map) or isCoordinate(map) and map % 1 == 0)
end

-- By type, what messages call it and the test of a value, leaving aside what the value holds.
local SIMPLE_TYPES = {
  string = { "a string", isString },
  text = { "text that is not empty", function(value) return isString(value) and value:find "[^ \t\r\n]" end },
  boolean = { "true or false", function(value) return type(value) == "boolean" end },
  ["function"] = { "a function", function(value) return type(value) == "function" end },
  id = { "an id", isString },
  entity = { "an entity's id", isString },
  place = { "a place's name or a list { x, y } or { x, y, map }", isPlace },
  event = { "a name with no /", function(value) return isString(value) and value:find "^[^/]+$" end },
  list = { "a list", listLength },
  map = { "a table by name", function(value) return isTable(value) and value[1] == nil end },
  record = { "a table", isTable },
}

---@param words string[]
---@return string
local function alternatives(words)
  return #words > 1 and table.concat(words, ", ", 1, #words - 1) .. " or " .. words[#words] or words[1]
end

---@param field table
---@return string wanted
---@return fun(value: any): boolean
local function numberTest(field)
  local isWhole, min, max = field.type == "whole", field.min or -LARGEST, field.max or LARGEST
  local low, high = min > -LARGEST and describe(min), max < LARGEST and describe(max)
  local range = low and high and (" from %s to %s"):format(low, high)
    or (low or high) and (" of %s or %s"):format(low or high, low and "more" or "less")
    or ""
  return (isWhole and "a whole number" or "a number") .. range,
    function(value) return type(value) == "number" and value >= min and value <= max and (not isWhole or value % 1 == 0) end
end

---@param field table
---@return string? wanted Nil if any value will do, as for a program, which is compiled by now.
---@return fun(value: any): any
local function testOf(field)
  if field.type == "number" or field.type == "whole" then return numberTest(field) end
  if field.type == "enum" then
    local isChoice, words = {}, {}
    for i, choice in ipairs(field.values) do
      isChoice[choice], words[i] = true, isString(choice) and choice or describe(choice)
    end
    return alternatives(words), function(value) return isChoice[value] end
  end
  local simple = SIMPLE_TYPES[field.type] or {}
  return simple[1], simple[2]
end

---@param code talus.FaultCode
---@param message string
---@param hint? string
---@return talus.ValueFault[]
local function fault(code, message, hint)
  return { { severity = "error", code = code, path = "", message = hint and message .. "; " .. hint or message } }
end

---@param field table
---@param wanted string
---@param value any
---@return talus.ValueFault[]
local function mismatch(field, wanted, value)
  local given = describe(value)
  if isTable(value) and value[1] ~= nil then
    given = listLength(value) and "a list" or "both a list and a table by name"
  end
  return fault("invalid_value", ("must be %s, not %s"):format(wanted, given), field.hint)
end

---Adds the faults of a member to those of its container.
---@param faults? talus.ValueFault[]
---@param step string
---@param found talus.ValueFault[]
---@return talus.ValueFault[]
local function append(faults, step, found)
  faults = faults or {}
  for i = 1, math.min(#found, MOST_FAULTS - #faults) do
    found[i].path = step .. found[i].path
    faults[#faults + 1] = found[i]
  end
  return faults
end

---@param key any
---@return string
local function stepTo(key) return isString(key) and "." .. key or ("[%s]"):format(describe(key)) end

---@param run table
---@param count integer
local function countItems(run, count)
  run.items = run.items + count
  if run.items > MOST_ITEMS then
    native.raise("limit_exceeded", "this value has more than 10,000,000 items to check; look for a cycle in it")
  end
end

---@param name string
---@return string
local function withoutCaseOrSpaces(name)
  return (name:gsub("[ _-]", ""):gsub("[A-Z]", function(letter) return string.char(letter:byte() + 32) end))
end

---@param record table
---@param key any
---@param names string[]
---@return talus.ValueFault[]
local function unknownField(record, key, names)
  for name, reason in tables.pairs(isString(key) and record.refused or {}) do
    if withoutCaseOrSpaces(name) == withoutCaseOrSpaces(key) then
      return fault("unknown_field", "is refused: " .. reason)
    end
  end
  return fault("unknown_field", "is not a known field", suggest(key, names))
end

local compile

---By type, makes the finder for what a value holds, once the value itself has passed its test.
---@type table<string, fun(field: table): talus.FaultFinder>
local CONTENTS = {}

function CONTENTS.id(field)
  local section, noun = field.section, field.noun or field.section
  return function(id, run)
    local known = (run.sections or NONE)[section]
    if known == nil then return nil end
    check.table(known, "each of the sections")
    if known[id] ~= nil then return nil end
    local ids = {}
    for _, key in ipairs(tables.keys(known)) do
      ids[#ids + 1] = isString(key) and key or nil
    end
    return fault("unknown_id", ("names no %s: %s"):format(noun, describe(id)), suggest(id, ids))
  end
end

function CONTENTS.list(field)
  local findInItem, nonEmpty, hasIds = compile(field.of or "any"), field.nonEmpty, false
  for _, member in ipairs(type(field.of) == "table" and field.of.fields or {}) do
    hasIds = hasIds or member.name == "id"
  end
  return function(list, run)
    local length, positions, faults = listLength(list) or 0, hasIds and {}, nil
    if length == 0 then return nonEmpty and fault("invalid_value", "can't be empty", field.hint) or nil end
    countItems(run, length)
    native.spendOnElements(length)
    for i = 1, length do
      local item = list[i]
      local found = findInItem(item, run)
      if found then faults = append(faults, stepTo(i), found) end
      if positions and isTable(item) and isString(item.id) then
        local first = positions[item.id]
        if first then faults = append(faults, stepTo(i), fault("repeated_id", "repeats the id of item " .. first)) end
        positions[item.id] = first or i
      end
      if faults and #faults == MOST_FAULTS then break end
    end
    return faults
  end
end

function CONTENTS.map(field)
  local findInValue, findInKey = compile(field.of or "any"), compile(field.keys or "any")
  return function(map, run)
    local keys, faults = tables.keys(map), nil
    if #keys == 0 then return field.nonEmpty and fault("invalid_value", "can't be empty", field.hint) or nil end
    countItems(run, #keys)
    for _, key in ipairs(keys) do
      local found = findInKey(key, run) or findInValue(map[key], run)
      if found then faults = append(faults, stepTo(key), found) end
      if faults and #faults == MOST_FAULTS then break end
    end
    return faults
  end
end

---The faults of the keys that a record has come first, in key order, and then its missing fields.
---@param record table
---@param names string[]
---@param found table<any, talus.ValueFault[]|true> By key; true for an unknown one.
---@param missing table<string, true>
---@return talus.ValueFault[]
local function recordFaults(record, names, found, missing)
  local faults = {}
  for _, key in ipairs(native.keys(found)) do
    local own = found[key] == true and unknownField(record, key, names) or found[key]
    append(faults, "." .. (isString(key) and key or describe(key)), own --[[@as table]])
    if #faults == MOST_FAULTS then break end
  end
  for _, name in ipairs(native.keys(missing)) do
    append(faults, "." .. name, fault("missing_field", "is missing"))
  end
  return faults
end

function CONTENTS.record(record)
  local names, finders, isRequired = {}, {}, {}
  for i, field in ipairs(record.fields) do
    names[i], finders[field.name], isRequired[i] = field.name, compile(field), field.required or false
  end
  return function(value, run)
    local found, missing
    for i = 1, #names do
      local name = names[i]
      local member = value[name]
      local own = member ~= nil and finders[name](member, run)
      if own then
        found = found or {}
        found[name] = own
      elseif member == nil and isRequired[i] then
        missing = missing or {}
        missing[name] = true
      end
    end
    for key in type(value) == "table" and next or native.next, value do
      if not finders[key] then
        countItems(run, 1)
        found = found or {}
        found[key] = true
      end
    end
    return (found or missing) and recordFaults(record, names, found or {}, missing or {})
  end
end

---Within a union a record takes no list, so that a later type can.
---@param member table|string
---@return string? wanted
---@return fun(value: any): any
local function testInUnion(member)
  if isString(member) then member = { type = member } end
  return testOf(member.type == "record" and { type = "map" } or member --[[@as table]])
end

---The first of the union's types whose test the value passes decides.
---@param union table
---@return talus.FaultFinder
local function unionFinder(union)
  local words, tests, finders = {}, {}, {}
  for i, field in ipairs(union.types) do
    finders[i] = compile(field)
    words[i], tests[i] = testInUnion(field)
  end
  return function(value, run)
    for i = 1, #tests do
      if tests[i](value) then return finders[i](value, run) end
    end
    return mismatch(union, alternatives(words), value)
  end
end

---A field's own `check` runs only on a value that is otherwise sound, so it need not test types.
---@param find talus.FaultFinder
---@param ownCheck fun(value: any, report: talus.ReportFault)
---@return talus.FaultFinder
local function withOwnCheck(find, ownCheck)
  return function(value, run)
    local faults = find(value, run)
    if faults then return faults end
    ownCheck(value, function(path, message)
      check.type(path, "string", "a fault's path")
      check.type(message, "string", "a fault's message")
      faults = append(faults, path:find "^[^[]" and "." .. path or path, fault("failed_check", message))
    end)
    return faults
  end
end

local function findNothing() end

---@param field table|string
---@return talus.FaultFinder
function compile(field)
  if type(field) == "string" then field = { type = field } end
  local wanted, passes = testOf(field)
  local find = field.type == "union" and unionFinder(field) or findNothing
  if wanted then
    local findInContents = CONTENTS[field.type] and CONTENTS[field.type](field)
    find = function(value, run)
      if not passes(value) then return mismatch(field, wanted, value) end
      return findInContents and findInContents(value, run)
    end
  end
  return field.check and withOwnCheck(find, field.check) or find
end

---For a union, the first of its types that the value is of; otherwise the field itself.
---@param field table As dsl/fields.lua spells it out.
---@param value any
---@return table
function checker.typeOf(field, value)
  for _, member in ipairs(field.types or {}) do
    local _, passes = testInUnion(member)
    if passes(value) then return member end
  end
  return field
end

---The declaration is trusted: it is the library's own, or dsl/fields.lua has checked it.
---@param declared talus.FieldDeclaration
---@return fun(value: any, path: string, sections?: talus.Sections): talus.ValueFault[]? find Nil if it is sound.
function checker.finder(declared)
  local find = compile(declared)
  return function(value, path, sections)
    local faults = find(value, { sections = sections, items = 0 })
    if not faults then return nil end
    for _, each in ipairs(faults) do
      each.path = path == "" and each.path:gsub("^%.", "") or path .. each.path
    end
    return faults
  end
end

---@param each talus.ValueFault
---@return string
local function sentenceOf(each)
  return native.printable(each.path == "" and "the value" or each.path) .. " " .. each.message
end

---@param declared talus.FieldDeclaration
---@param code string
---@return talus.Validator
function checker.validator(declared, code)
  local find = checker.finder(declared)
  return function(value, path, sections)
    if path ~= nil and type(path) ~= "string" then check.refuse(path, "the path", "a string") end
    if sections ~= nil then check.table(sections, "the sections") end
    local faults = find(value, path or "", sections)
    if not faults then return value end
    local lines = {}
    for i = 1, math.min(#faults, MOST_SHOWN) do
      lines[i] = sentenceOf(faults[i])
    end
    if #faults > MOST_SHOWN then lines[#lines + 1] = ("and %d more"):format(#faults - MOST_SHOWN) end
    local err = check.newError(code, table.concat(lines, "\n"), faults[1].path ~= "" and faults[1].path or nil)
    err.faults = faults
    error(err)
  end
end

---Checks a plain table of options for one of the library's functions. It raises `invalid_argument` for the first
---fault, at the path that it is given. The fields are compiled on first use, so that loading Talus stays quick.
---@param what string As "a store's options".
---@param fields talus.FieldDeclaration[]
---@return fun(options: any, path?: string)
function checker.options(what, fields)
  local find
  return function(options, path)
    if type(options) ~= "table" then check.refuse(options, what, "a table", path) end
    find = find or checker.finder { type = "record", fields = fields }
    local faults = find(options, "")
    if faults then native.raise("invalid_argument", ("in %s, %s"):format(what, sentenceOf(faults[1])), path) end
  end
end

return checker
