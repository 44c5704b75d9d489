-- `content.entry` and `content.get`. A pack copies an entry each time that it is asked, and rules ask all the time.
local native = require "talus.native"

local WEAK_KEYS = { __mode = "k" }

-- Each gives the entries that have been found, by section and id.
local byPack, byView = setmetatable({}, WEAK_KEYS), setmetatable({}, WEAK_KEYS)

local entries = {}

---@param state table
---@param section string
---@param id string
---@return table?
function entries.find(state, section, id)
  local sections = byView[state]
  local byId = sections and sections[section]
  if byId and byId[id] then return byId[id] end
  local pack = native.contentOf(state)
  sections = byPack[pack] or {}
  byId = sections[section] or {}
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
  return entries.find(state, section, id) or native.contentOf(state):get(section, id)
end

---For when a store changes its pack.
function entries.forgetViews() byView = setmetatable({}, WEAK_KEYS) end

return entries
