-- Programs and a pack's entries as plain sentences. Nothing is run. A pack may come from anyone, so control codes in
-- its text are escaped.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local inspect = require "talus.inspect"
local native = require "talus.native"
local operators = require "talus.explain.operators"
local programs = require "talus.explain.programs"

-- In place of a longer name stands its id, or a small pack could have a vast explanation.
local LONGEST_NAME = 200
local TOLD_APART = { id = true, name = true, description = true, extra = true }

---@param source talus.Pack|talus.Program
---@param pack? talus.Pack
---@param actor string
---@param names? table<string, string>
---@return talus.Wording
local function wordingFor(source, pack, actor, names)
  local wording = { names = { actor = actor, target = "the target" }, effects = {}, roots = {}, members = {} }
  check.optional(names, "table", "the names")
  for binding, name in pairs(names or {}) do
    check.type(name, "string", "a name")
    wording.names[binding] = name
  end
  for _, kind in ipairs { "effects", "roots", "members" } do
    for _, declared in ipairs(native.declarationOf(source)[kind]) do
      if kind == "effects" or declared.sentence then wording[kind][declared.name] = declared end
    end
  end
  local known = {}
  function wording.nameOf(section, id)
    known[section] = known[section] or {}
    local name = known[section][id] or (pack and pack:find(section, id) or {}).name or id
    known[section][id] = #name <= LONGEST_NAME and name or id
    return known[section][id]
  end
  return wording
end

---@param words string
---@return string
local function sentence(words)
  return (words:gsub("^[a-z]", function(letter) return string.char(letter:byte() - 32) end):gsub("[^.!?]$", "%0."))
end

local phrase

---@param wording talus.Wording
---@param record table
---@param value table
---@return string
local function recordPhrase(wording, record, value)
  local form = record.sentence or record.noun
  return programs.fill(form:gsub("|or}}", "}}"), record.fields, function(field)
    local member = value[field.name]
    local isUsual = member == field.default and not (record.sentence or ""):gsub("%b[]", ""):find(field.name, 1, true)
    if member == nil or isUsual or field.name == "extra" then return nil end
    return phrase(wording, field, member, form:find("{{" .. field.name .. "|or}}", 1, true) and "or")
  end)
end

---Nil for an empty list.
---@param wording talus.Wording
---@param field table
---@param value any
---@param conjunction? string Between the items of a list; "and".
---@return string?
function phrase(wording, field, value, conjunction)
  field = checker.typeOf(field, value)
  local kind, words = field.type, {}
  if type(value) == "userdata" and value ~= native.null then
    return programs.describe(wording, value --[[@as talus.Program]])
  end
  if kind == "record" then return recordPhrase(wording, field, value) end
  if kind == "id" and field.section then return wording.nameOf(field.section, value) end
  if kind == "enum" and type(value) == "string" then return programs.spaced(value) end
  if type(value) == "boolean" then return value and "yes" or "no" end
  if kind ~= "list" and kind ~= "map" then return type(value) == "string" and value or inspect.line(value) end
  for i, key in ipairs(native.keys(value)) do
    local label = kind == "map" and (field.keys and phrase(wording, field.keys, key) or key) .. " " or ""
    words[i] = label .. (phrase(wording, field.of, value[key]) or "nothing")
  end
  return words[1] and operators.series(words, conjunction or "and")
end

local addFields

---A list of records or rules has a line for each.
---@param lines string[]
---@param indent string
---@param wording talus.Wording
---@param field table
---@param value any
local function addField(lines, indent, wording, field, value)
  local label, own = field.label or programs.spaced(field.name), checker.typeOf(field, value)
  local item = own.type == "list" and own.of or {}
  if item.type ~= "record" and item.type ~= "rule" then
    local words = phrase(wording, field, value)
    lines[#lines + 1] = words and indent .. sentence(label .. ": " .. words)
    return
  end
  lines[#lines + 1] = value[1] and indent .. sentence(label .. ":"):sub(1, -2)
  for _, member in ipairs(value) do
    if item.entry then
      lines[#lines + 1] = ("%s- %s"):format(indent, member.name or member.id)
      addFields(lines, indent .. "  ", wording, item, member)
    else
      local opening = item.type == "rule" and not member.on and "each turn, " or ""
      lines[#lines + 1] = ("%s- %s"):format(indent, sentence(opening .. phrase(wording, item, member)))
    end
  end
end

---What is as it would be by default is left out.
---@param lines string[]
---@param indent string
---@param wording talus.Wording
---@param record table
---@param entry table
function addFields(lines, indent, wording, record, entry)
  for line in (entry.description and entry.description .. "\n" or ""):gmatch "([^\n]*)\n" do
    lines[#lines + 1] = indent .. line:gsub("\r$", "")
  end
  for _, field in ipairs(record.fields) do
    local value = entry[field.name]
    if value ~= nil and value ~= field.default and not TOLD_APART[field.name] then
      addField(lines, indent, wording, field, value)
    end
  end
end

---@param pack talus.Pack
---@param name string
---@param id? string
---@param names? table<string, string>
---@return string
local function explainEntry(pack, name, id, names)
  local entry, lines = pack:get(name, id), {}
  for _, section in ipairs(native.declarationOf(pack).sections) do
    if section.name == name or section.key == name then
      local wording = wordingFor(pack, pack, section.actor or "the actor", names)
      if section.type.type == "record" then
        addFields(lines, "", wording, section.type, entry)
      elseif entry ~= nil then
        addField(lines, "", wording, setmetatable({ name = section.key }, { __index = section.type }), entry)
      end
      break
    end
  end
  for i, line in ipairs(lines) do
    lines[i] = native.printable(line)
  end
  return table.concat(lines, "\n")
end

---A program as a sentence, as `explain(program, [names])`; or an entry as lines of them, as
---`explain(pack, section, id, [names])`. The names say what to call `actor` and `target`.
---@param source talus.Program|talus.Pack
---@param ... any
---@return string
return function(source, ...)
  if native.isPack(source) then
    return explainEntry(source --[[@as talus.Pack]], ...)
  end
  if not native.declarationOf(source) then
    check.refuse(source, "what is explained", "a program, or a pack with a section and an id")
  end
  local program = source --[[@as talus.Program]]
  local wording = wordingFor(program, native.packOf(program), "the actor", (...))
  return native.printable(sentence(programs.describe(wording, program)))
end
