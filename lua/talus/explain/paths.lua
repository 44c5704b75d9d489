-- A `ref` path in words.
local tables = require "talus.tables"
local text = require "talus.explain.text"

---@class talus.Wording
---@field names table<string, string> What to call each binding.
---@field nameOf fun(section: string, id: string): string An entry's name.
---@field effects table<string, table> Declarations, by name.
---@field operators table<string, table> A game's own, by name.
---@field intents table<string, table> What a rule can come before, by name.
---@field hasIntent? boolean The binding `intent` is that of a `before` rule.
---@field roots table<string, talus.PathDeclaration> Those that have a sentence, by name.
---@field members table<string, talus.PathDeclaration> The same.

local paths = {}

local ORDINALS = { "first", "second", "third", "fourth", "fifth", "sixth" }

---@param sentence string
---@param who string
---@param what string
---@return string
local function fill(sentence, who, what) return (sentence:gsub("{{(%a+)}}", { who = who, what = what })) end

---@param wording talus.Wording
---@param path string
---@return string whole
---@return string[]? exists How to say that it does, and does not.
local function parse(wording, path)
  local steps = {}
  for step in path:gmatch "[^.]+" do
    steps[#steps + 1] = step
  end
  local root = table.remove(steps, 1) or ""
  if root == "intent" and wording.hasIntent and steps[1] then steps[1] = text.spaced(steps[1]) end
  local who = wording.names[root] or ("the " .. root)
  local form = not wording.names[root] and wording.roots[root] or nil
  if root == "party" and steps[1] and steps[1]:find "^%d%d?%d?%d?%d?%d?$" then
    local position = math.floor(tonumber(table.remove(steps, 1)) or 0) + 1
    who = ORDINALS[position] and ("the %s party member"):format(ORDINALS[position])
      or ("party member %d"):format(position)
  end
  -- An entry that has fields is spoken of as an entity is.
  local function enter()
    if not (form and form.section and (form.fields or {})[1] and steps[1]) then return end
    who, form = fill(form.sentence, who, wording.nameOf(form.section, table.remove(steps, 1))), nil
  end
  enter()
  if not form and wording.members[steps[1]] and steps[2] then form = wording.members[table.remove(steps, 1)] end
  enter()
  if not form or not steps[1] then
    if steps[1] == "id" or not steps[1] then return who end
    local isAlive = steps[1] == "alive" and { who .. " is alive", who .. " is dead" } or nil
    return ("%s's %s"):format(who, table.concat(steps, " ")), isAlive
  end
  local id = table.concat(steps, ".")
  local what, exists = form.section and wording.nameOf(form.section, id) or id, form.exists
  return fill(form.sentence, who, what), exists and { fill(exists[1], who, what), fill(exists[2], who, what) }
end

---The same wording, with that name for a binding.
---@param wording talus.Wording
---@param binding string
---@param name string
---@return talus.Wording
function paths.naming(wording, binding, name)
  local inner = tables.shallowCopy(wording)
  inner.names = tables.shallowCopy(wording.names)
  inner.names[binding] = name
  return inner
end

---@param wording talus.Wording
---@param path string
---@return string
function paths.value(wording, path) return (parse(wording, path)) end

---A phrase of its own for whether it holds, as "the target is stung"; if it has one.
---@param wording talus.Wording
---@param path string
---@param isDenied boolean
---@return string?
function paths.state(wording, path, isDenied) return (select(2, parse(wording, path)) or {})[isDenied and 2 or 1] end

return paths
