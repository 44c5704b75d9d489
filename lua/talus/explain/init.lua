-- Programs and a pack's entries as plain sentences. Nothing is run. A pack may come from anyone, so control codes in
-- its text are escaped.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local describe = require "talus.explain.programs"
local inspect = require "talus.inspect"
local native = require "talus.native"
local partsOf = require "talus.dsl.link_parts"
local text = require "talus.explain.text"

-- In place of a longer name stands its id, or a small pack could have a vast explanation.
local LONGEST_NAME = 200
local TOLD_APART = { id = true, name = true, description = true, extra = true }
-- By field of the world's sections, the values whose names say too little.
local MEANINGS = {
  stacking = {
    longest = "it keeps the longer duration and the greater magnitude",
    separate = "each dose runs by itself",
  },
  ticks = {
    clock = "with the clock",
    turnStart = "as the bearer's turn starts",
    turnEnd = "as the bearer's turn ends",
    sourceTurnStart = "as the turn of whoever applied it starts",
    sourceTurnEnd = "as the turn of whoever applied it ends",
  },
}

---@param source talus.Pack|talus.Program
---@param pack? talus.Pack
---@param actor string
---@param names? table<string, string>
---@return talus.Wording
local function wordingFor(source, pack, actor, names)
  local wording = {
    names = { actor = actor, target = "the target" },
    effects = {},
    roots = {},
    members = {},
    operators = {},
    intents = {},
  }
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
  for _, effect in pairs(wording.effects) do
    if effect.isApplied then wording.intents[effect.name] = effect end
  end
  for _, form in ipairs(native.declarationOf(source).forms) do
    if form.namespace == "operator" then wording.operators[form.name] = form end
    if form.namespace == "intent" then wording.intents[form.name] = form end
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
  return text.fill(form:gsub("|or}}", "}}"), record.fields, function(field)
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
    return describe(wording, value --[[@as talus.Program]])
  end
  if kind == "record" then return recordPhrase(wording, field, value) end
  if kind == "id" and field.section then return wording.nameOf(field.section, value) end
  if kind == "enum" and type(value) == "string" then
    return (MEANINGS[field.worldName] or {})[value] or text.spaced(value)
  end
  if type(value) == "boolean" then return value and "yes" or "no" end
  if kind ~= "list" and kind ~= "map" then return type(value) == "string" and value or inspect.line(value) end
  for i, key in ipairs(native.keys(value)) do
    local label = kind == "map"
        and (field.keys and phrase(wording, field.keys, key) or key) .. (field.isBound and " as " or " ")
      or ""
    words[i] = label .. (phrase(wording, field.of, value[key]) or "nothing")
  end
  return words[1] and text.series(words, conjunction or "and")
end

local addFields

---A list of records or rules has a line for each.
---@param lines string[]
---@param indent string
---@param wording talus.Wording
---@param field table
---@param value any
local function addField(lines, indent, wording, field, value)
  local label = field.label or text.spaced((field.name:gsub("^talus:", "built-in ")))
  local own = checker.typeOf(field, value)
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
      local words = item.type == "rule" and describe(wording, member, "each turn") or phrase(wording, item, member)
      lines[#lines + 1] = ("%s- %s"):format(indent, sentence(words or "nothing"))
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
  local isBound = {}
  for _, field in ipairs(record.fields) do
    if field.bindsFrom then isBound[field.bindsFrom] = true end
  end
  for _, field in ipairs(record.fields) do
    local value = entry[field.name]
    if isBound[field.name] then field = setmetatable({ isBound = true }, { __index = field }) end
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
    if section.name == name or section.key == name or section.alias == name then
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
  if partsOf[program] then
    native.raise("invalid_argument", "a linked program can't be explained; explain the programs that it calls")
  end
  local wording = wordingFor(program, native.packOf(program), "the actor", (...))
  return native.printable(sentence(describe(wording, program)))
end
