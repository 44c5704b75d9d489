-- Effects and rules in words, from the sentences in their declarations.
local native = require "talus.native"
local operators = require "talus.explain.operators"

local programs = {}

---`defaultDuration` as "default duration".
---@param name string
---@return string
function programs.spaced(name)
  return (
    name:gsub("([a-z0-9])([A-Z])", function(before, letter) return before .. " " .. string.char(letter:byte() + 32) end)
  )
end

---Fills each `{{field}}`. A part in [brackets] is left out if a field in it is. Fields that the sentence does not
---name are added at its end.
---@param sentence string
---@param fields table[]
---@param wordsFor fun(field: table): string? Nil if it is left out.
---@return string
function programs.fill(sentence, fields, wordsFor)
  local words, rest = {}, {}
  for _, field in ipairs(fields) do
    words[field.name] = wordsFor(field)
    if words[field.name] and not sentence:find("{{" .. field.name .. "}}", 1, true) then
      rest[#rest + 1] = programs.spaced(field.name) .. " " .. words[field.name]
    end
  end
  local isFirst = true
  local function optional(part)
    for name in part:gmatch "{{(.-)}}" do
      if not words[name] then return "" end
    end
    part, isFirst = isFirst and part:gsub("^ or ", " ") or part, false
    return part
  end
  local filled = sentence
    :gsub("%[(.-)%]", optional)
    :gsub("{{(.-)}}", function(name) return words[name] or "nothing" end)
  return filled .. (rest[1] and ", with " .. operators.series(rest, "and") or "")
end

---@param wording talus.Wording
---@param field table
---@param node any
---@return string?
local function argument(wording, field, node)
  if field.type == "effects" then return programs.effects(wording, node, true) end
  if field.type == "predicate" then return (operators.test(wording, node)) end
  if type(node) == "string" and field.type == "id" then return wording.nameOf(field.section, node) end
  if type(node) == "string" and field.type ~= "any" then return node end
  if field.type == "number" and type(node) == "table" and node.ref then
    return "(" .. operators.value(wording, node) .. ")"
  end
  if field.type ~= "map" then return operators.term(wording, node) end
  local members = {}
  for i, key in ipairs(native.keys(node)) do
    members[i] = key .. " as " .. operators.term(wording, node[key])
  end
  return members[1] and operators.series(members, "and")
end

---@param wording talus.Wording
---@param node table
---@return string
---@return boolean hasBody
local function effect(wording, node)
  local name = native.keys(node)[1]
  local given = node[name]
  local declared, hasBody = wording.effects[name], false
  local bound = name == "let" and given.name or name == "forEach" and given.as
  local inner = bound
    and setmetatable({ names = setmetatable({ [bound] = bound }, { __index = wording.names }) }, { __index = wording })
  local words = programs.fill(declared.sentence or programs.spaced(name), declared.fields, function(field)
    local value = given[field.name]
    if value == nil or value == native.null and field.type ~= "any" then value = field.default end
    hasBody = hasBody or field.type == "effects"
    return value ~= nil and argument(field.type == "effects" and inner or wording, field, value) or nil
  end)
  return words, hasBody
end

-- Steps of the paths that effects can change.
local CHANGING =
  { "res", "alive", "conditions", "derived", "inventory", "position", "flags", "lore", "purse", "reputation" }

---@param node any
---@return boolean
local function readsWhatChanges(node)
  if type(node) ~= "table" then return false end
  local path = node.ref or node.exists
  for _, step in ipairs(type(path) == "string" and CHANGING or {}) do
    if ("." .. path .. "."):find("." .. step .. ".", 1, true) then return true end
  end
  for _, child in pairs(node) do
    if readsWhatChanges(child) then return true end
  end
  return false
end

---@param wording talus.Wording
---@param list table[]
---@param isInner? boolean It gets brackets if its end could be mistaken.
---@return string
function programs.effects(wording, list, isInner)
  local parts, hasBody = {}, false
  for i, node in ipairs(list) do
    parts[i], hasBody = effect(wording, node)
    -- A whole list is evaluated before any of it is applied.
    if i > 1 and readsWhatChanges(node) then parts[i] = "as things stood at the start, " .. parts[i] end
  end
  if not parts[1] then return "do nothing" end
  local words = table.concat(parts, "; then ")
  return isInner and (parts[2] or hasBody) and "(" .. words .. ")" or words
end

---@param wording talus.Wording
---@param rule table
---@return string
local function describeRule(wording, rule)
  local on, when = rule.on ~= native.null and rule.on, rule.when
  local words = (when == nil or when == native.null) and programs.effects(wording, rule["then"])
    or ("if %s, %s"):format(operators.test(wording, when), programs.effects(wording, rule["then"], true))
  if on then
    words = ("when %s causes the event %s, %s"):format(
      wording.names.actor,
      programs.spaced(on:gsub("^world/", "")),
      words
    )
  end
  return words
end

---@param wording talus.Wording
---@param program talus.Program
---@return string
function programs.describe(wording, program)
  local source, kind = native.sourceOf(program), program.kind
  if kind == "rule" then return describeRule(wording, source) end
  if kind == "effects" then return programs.effects(wording, source) end
  return ((kind == "predicate" and operators.test or operators.value)(wording, source))
end

return programs
