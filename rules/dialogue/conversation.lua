-- Where the conversation stands in its pack.
local common = require "talus.rules.common"

local conversation = {}

---@param list table[]
---@param id string
---@return table?
function conversation.find(list, id)
  for _, item in ipairs(list) do
    if item.id == id then return item end
  end
end

---Nil between conversations.
---@param state table
---@return table? node
---@return table bindings
function conversation.node(state)
  local now = common.slice(state, "dialogue")
  local dialogue = now.id and common.find(state, "dialogues", now.id)
  local node = dialogue and conversation.find(dialogue.nodes, now.node)
  return node, { actor = now.actor, target = now.speaker }
end

return conversation
