-- Effects in words, from the sentences in their declarations.
local native = require "talus.native"
local operators = require "talus.explain.operators"
local paths = require "talus.explain.paths"
local text = require "talus.explain.text"

local effects = {}

local BOUND_NAMES = { spawned = "the newcomer" }
-- A call has no declaration among the effects, since its arguments stand beside it.
local CALL = {}

---@param wording talus.Wording
---@param node table
---@return table declared
---@return any given
local function declarationOf(wording, node)
  if node.call and not wording.effects.call then return CALL, node end
  local name = native.keys(node)[1]
  return wording.effects[name], node[name]
end

---@param wording talus.Wording
---@param lists table[][]
---@return string
local function steps(wording, lists)
  local parts = {}
  for i, list in ipairs(lists) do
    parts[i] = effects.list(wording, list, true)
  end
  if not parts[2] then return "as things stand by then, " .. (parts[1] or "do nothing") end
  return "first " .. table.concat(parts, "; once that is done, ")
end

---@param wording talus.Wording
---@param node table
---@return string
---@return boolean hasBody
local function effect(wording, node)
  local declared, given = declarationOf(wording, node)
  if declared == CALL then return "follow " .. operators.formula(wording, node), false end
  if declared.bare then return steps(wording, given), true end
  local name, hasBody = declared.name, false
  local bound = name == "let" and given.name or name == "forEach" and given.as
  local words = text.fill(declared.sentence or text.spaced(name), declared.fields, function(field)
    local value = given[field.name]
    if field.type ~= "effects" then return operators.argument(wording, field, value) end
    hasBody = true
    if value == nil or value == native.null then return nil end
    local inner = bound and paths.naming(wording, bound, bound) or wording
    for _, binding in ipairs(field.binds) do
      inner = paths.naming(inner, binding, BOUND_NAMES[binding] or wording.names[binding] or "the " .. binding)
    end
    return effects.list(inner, value, true)
  end)
  return words, hasBody
end

-- Steps of the paths that effects can change.
local CHANGING = {
  "res",
  "alive",
  "conditions",
  "applied",
  "derived",
  "inventory",
  "position",
  "components",
  "flags",
  "lore",
  "purse",
  "reputation",
}
local READING = { "select", "call", "distance", "sees", "terrain", "toward", "away" }

---@param node any
---@param field? table Its type, by which the keys of a map are told from operators.
---@return boolean
local function readsWhatChanges(node, field)
  if type(node) ~= "table" then return false end
  local isMap = field and field.type == "map"
  for _, operator in ipairs(isMap and {} or READING) do
    if node[operator] then return true end
  end
  local path = node.ref or node.exists
  for _, step in ipairs(type(path) == "string" and CHANGING or {}) do
    if ("." .. path .. "."):find("." .. step .. ".", 1, true) then return true end
  end
  for _, child in pairs(node) do
    if readsWhatChanges(child, field and field.of) then return true end
  end
  return false
end

---Leaves aside `steps`, and the effects that a game's effect holds, which are evaluated only when their time comes.
---@param wording talus.Wording
---@param node table
---@return boolean
local function readsEarly(wording, node)
  local declared, given = declarationOf(wording, node)
  if declared == CALL then return true end
  for _, field in ipairs(declared.bare and {} or declared.fields) do
    local value = given[field.name]
    if field.type ~= "effects" then
      if readsWhatChanges(value, field) then return true end
    elseif type(value) == "table" and not declared.custom then
      for _, inner in ipairs(value) do
        if readsEarly(wording, inner) then return true end
      end
    end
  end
  return false
end

---@param wording talus.Wording
---@param list table[]
---@param isInner? boolean It gets brackets if its end could be mistaken.
---@return string
function effects.list(wording, list, isInner)
  local parts, hasBody = {}, false
  for i, node in ipairs(list) do
    parts[i], hasBody = effect(wording, node)
    if list[2] and declarationOf(wording, node).bare then parts[i] = "(" .. parts[i] .. ")" end
    -- A whole list is evaluated before any of it is applied.
    if i > 1 and readsEarly(wording, node) then parts[i] = "as things stood at the start, " .. parts[i] end
  end
  if not parts[1] then return "do nothing" end
  local words = table.concat(parts, "; then ")
  return isInner and (parts[2] or hasBody) and "(" .. words .. ")" or words
end

return effects
