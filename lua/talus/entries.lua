-- `content.entry` and `content.get`. A pack copies an entry each time that it is asked, and rules ask all the time.
local check = require "talus.check"
local native = require "talus.native"

local WEAK_KEYS, NONE = { __mode = "k" }, {}

-- Each gives the entries that have been found, by section and id.
local byPack, byView = setmetatable({}, WEAK_KEYS), setmetatable({}, WEAK_KEYS)

-- The keys are the tables that go by a store's view, and so are out of date when it changes its pack.
local viewCaches = setmetatable({ [byView] = true }, WEAK_KEYS)

local entries = {}

---@param state table Or a pack.
---@return talus.Pack
local function packOf(state) return native.isPack(state) and state or native.contentOf(state) end

---@param state table
---@param section string
---@param id string
---@return table?
function entries.find(state, section, id)
  local known = ((byView[state] or NONE)[section] or NONE)[id]
  if known then return known end
  local pack = packOf(state)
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
  -- What is known is found without a second call.
  local known = ((byView[state] or NONE)[section] or NONE)[id]
  return known or entries.find(state, section, id) or packOf(state):get(section, id)
end

---@param ofEntry fun(state: table, entry: table): any
---@param section string
---@param otherwise any
---@return fun(state: table, id: string): any
local function goingById(ofEntry, section, otherwise)
  local built = setmetatable({}, WEAK_KEYS)
  viewCaches[built] = true
  return function(state, id)
    local found = (built[state] or NONE)[id]
    if found ~= nil then return found end
    if otherwise ~= nil and not entries.find(state, section, id) then return otherwise end
    local entry = entries.get(state, section, id)
    check.type(id, "string", "an id")
    found = ofEntry(state, entry)
    built[state] = built[state] or {}
    built[state][id] = found
    return found
  end
end

---A function that builds something from an entry only once. The work is not charged to a transaction, or what a
---dispatch may do would depend on what had been built before it.
---@generic T
---@param build fun(pack: talus.Pack, entry: table): T What it returns must not refer to the pack or the entry.
---@param section? string With one, the function takes an id in place of the entry.
---@param otherwise? T What an unknown id gives, in place of raising.
---@return fun(state: table, entry: table|string): T
function entries.memo(build, section, otherwise)
  check.type(build, "function", "what builds from an entry")
  local built = setmetatable({}, WEAK_KEYS)
  local function ofEntry(state, entry)
    local found = built[entry]
    if found ~= nil then return found end
    check.type(entry, "table", "an entry")
    found = native.unmetered(build, packOf(state), entry)
    built[entry] = found
    return found
  end
  if section == nil then return ofEntry end
  check.type(section, "string", "a section's name")
  return goingById(ofEntry, section, otherwise)
end

---For when a store changes its pack.
function entries.forgetViews()
  for cache in pairs(viewCaches) do
    for view in pairs(cache) do
      cache[view] = nil
    end
  end
end

return entries
