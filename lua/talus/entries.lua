-- `content.entry` and `content.get`. A pack copies an entry each time that it is asked, and rules ask all the time.
local check = require "talus.check"
local native = require "talus.native"

local WEAK_KEYS, NONE = { __mode = "k" }, {}

-- Each gives the entries that have been found, by section and id.
local byPack, byView = setmetatable({}, WEAK_KEYS), setmetatable({}, WEAK_KEYS)

local entries = {}

---@param state table
---@param section string
---@param id string
---@return table?
function entries.find(state, section, id)
  local known = ((byView[state] or NONE)[section] or NONE)[id]
  if known then return known end
  local pack = native.contentOf(state)
  local sections = byPack[pack] or {}
  local byId = sections[section] or {}
  local found = byId[id] or pack:find(section, id)
  if id ~= nil then
    byPack[pack], byView[state], sections[section], byId[id] = sections, sections, byId, found
  end
  return found
end

---@param state table
---@param section string
---@param id string
---@return table
function entries.get(state, section, id)
  -- Every use of an ability comes here, so what is known is found without a second call.
  local known = ((byView[state] or NONE)[section] or NONE)[id]
  return known or entries.find(state, section, id) or native.contentOf(state):get(section, id)
end

---A function that builds something from an entry only once. The work is not charged to a transaction, or what a
---dispatch may do would depend on what had been built before it.
---@generic T
---@param build fun(pack: talus.Pack, entry: table): T What it returns must not refer to the pack or the entry.
---@return fun(state: table, entry: table): T
function entries.memo(build)
  check.type(build, "function", "what builds from an entry")
  local built = setmetatable({}, WEAK_KEYS)
  return function(state, entry)
    local found = built[entry]
    if found ~= nil then return found end
    check.type(entry, "table", "an entry")
    found = native.unmetered(build, native.isPack(state) and state or native.contentOf(state), entry)
    built[entry] = found
    return found
  end
end

---For when a store changes its pack.
function entries.forgetViews() byView = setmetatable({}, WEAK_KEYS) end

return entries
