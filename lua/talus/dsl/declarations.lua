-- What the files that join extensions share.
--
-- A game may have declared a name before Talus had one like it. So whatever Talus has declared since its first release
-- has `yields = true`, and a later extension may take its name. A section or a field that has yielded is still there,
-- with "talus:" before its name.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local fields = require "talus.dsl.fields"
local native = require "talus.native"
local tables = require "talus.tables"

local BUILT_IN = require "talus.world.dialect"

-- A field that is `any` here is checked where it is read.
local NAME, FIELDS = { name = "name", type = "any" }, { name = "fields", type = "any" }
local SENTENCE, YIELDS = { name = "sentence", type = "string" }, { name = "yields", type = "boolean" }
local LINKED = { name = "linked", type = "boolean" }
local CHECKS = {
  sections = checker.options("a section", {
    NAME,
    { name = "noun", type = "string" },
    { name = "actor", type = "string" },
    FIELDS,
    { name = "refused", type = "map", of = "string" },
    { name = "setting", type = "any" },
    { name = "check", type = "function" },
    YIELDS,
  }),
  effects = checker.options("an effect", {
    NAME,
    FIELDS,
    SENTENCE,
    { name = "intents", type = "function" },
    { name = "reports", type = "any" },
    LINKED,
    YIELDS,
  }),
  operators = checker.options("an operator", {
    NAME,
    FIELDS,
    SENTENCE,
    { name = "gives", type = "any" },
    { name = "value", type = "function" },
    LINKED,
  }),
  intents = checker.options("an intent", { NAME, FIELDS, SENTENCE }),
}

local declarations = { PREFIX = "talus:" }

---@class talus.NamedDeclaration
---@field name string
---@field declared table
---@field path string
---@field isBuiltIn boolean The core has code for it.

---Every declaration of a kind, those of a map in key order.
---@param extensions talus.Extension[]
---@param kind "effects"|"operators"|"intents"|"sections"
---@return talus.NamedDeclaration[]
function declarations.gather(extensions, kind)
  local list = {}
  for _, extension in ipairs(extensions) do
    local all, isBuiltIn = extension[kind] or {}, extension == BUILT_IN
    check.type(all, "table", kind)
    for _, key in ipairs(native.keys(all)) do
      local path = type(key) == "string" and kind .. "." .. key or ("%s[%s]"):format(kind, native.describe(key))
      if not isBuiltIn then CHECKS[kind](all[key], path) end
      local name = type(key) == "string" and key or all[key].name
      if not fields.isName(name) then check.refuse(name, "its name", "a word", path) end
      list[#list + 1] = { name = name, declared = all[key], path = path, isBuiltIn = isBuiltIn }
    end
  end
  return list
end

---@param list table[]
---@param name any
local function makeWayFor(list, name)
  for _, other in ipairs(list) do
    if type(other) == "table" and other.yields and other.name == name then
      other.name = declarations.PREFIX .. name
      for _, sibling in ipairs(list) do
        if type(sibling) == "table" and sibling.bindsFrom == name then sibling.bindsFrom = other.name end
        if type(sibling) == "table" and sibling.bindsIf == name then sibling.bindsIf = other.name end
      end
    end
  end
end

---Adds a copy of it: last, unless it names the field that it comes `after`.
---@param list table[]
---@param declared any
---@param path string
---@return any copy
function declarations.addField(list, declared, path)
  local position = #list + 1
  if type(declared) == "table" then
    local after = declared.after
    declared = tables.shallowCopy(declared)
    declared.after, position = nil, after == nil and position or 0
    makeWayFor(list, declared.name)
    for i, other in ipairs(list) do
      if position == 0 and type(other) == "table" and other.name == after then position = i + 1 end
    end
    if position == 0 then fields.refuse(("there is no field %s to come after"):format(native.describe(after)), path) end
  end
  table.insert(list, position, declared)
  return declared
end

return declarations
