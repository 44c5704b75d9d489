local common = require "talus.rules.common"
local talus = require "talus"

local selectors = {}

---@param state table
---@param id string
---@return Quests.Status
function selectors.status(state, id)
  local progress = common.slice(state, "quests")[common.entry(state, "quests", id).id]
  return progress and progress.status or "unstarted"
end

---@param state table
---@return string[] ids In id order.
function selectors.active(state)
  local ids = {}
  for id, progress in talus.pairs(common.slice(state, "quests")) do
    if progress.status == "active" and common.find(state, "quests", id) then ids[#ids + 1] = id end
  end
  return ids
end

---True; or false, `already_started` and a sentence.
---@param state table
---@param id string
---@return boolean, string?, string?
function selectors.canStart(state, id)
  if selectors.status(state, id) == "unstarted" then return true end
  return false, "already_started", common.nameOf(common.entry(state, "quests", id)) .. " has already been started"
end

return selectors
