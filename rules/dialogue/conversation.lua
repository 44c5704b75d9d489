-- Finding the node of the pack's dialogue that the conversation has reached.
local talus = require "talus"

local conversation = {}

---@param list table[]
---@param id string
---@return table?
function conversation.find(list, id)
  for _, item in ipairs(list) do
    if item.id == id then return item end
  end
end

---The node is nil between conversations.
---@param state table
---@return table? node
---@return table bindings
function conversation.node(state)
  local now = talus.sliceOf(state, "dialogue")
  local dialogue = now.id and talus.content.entry(state, "dialogues", now.id)
  local node = dialogue and conversation.find(dialogue.nodes, now.node)
  return node, { actor = now.actor, target = now.speaker }
end

return conversation
