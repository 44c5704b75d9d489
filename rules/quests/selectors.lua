local talus = require "talus"

local selectors = {}

---Returns whether a quest is `unstarted`, `active`, `complete` or `failed`. An unknown id raises.
---@param state table
---@param id string
---@return Quests.Status
function selectors.status(state, id)
  local progress = talus.sliceOf(state, "quests")[talus.content.get(state, "quests", id).id]
  return progress and progress.status or "unstarted"
end

---Returns the ids of the active quests.
---@param state table
---@return string[] ids In id order.
function selectors.active(state)
  local ids = {}
  for id, progress in talus.pairs(talus.sliceOf(state, "quests")) do
    if progress.status == "active" and talus.content.entry(state, "quests", id) then ids[#ids + 1] = id end
  end
  return ids
end

---Returns true if the quest can be started; or false, `already_started` and a sentence.
---@param state table
---@param id string
---@return boolean, string?, string?
function selectors.canStart(state, id)
  if selectors.status(state, id) == "unstarted" then return true end
  local quest = talus.content.get(state, "quests", id)
  return false, "already_started", (quest.name or quest.id) .. " has already been started"
end

return selectors
