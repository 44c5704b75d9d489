-- `state.dialogue` is a Dialogue.Conversation.
local internal = require "talus.rules.dialogue.internal_types"
local talus = require "talus"
local thunks = require "talus.rules.dialogue.thunks"
local types = require "talus.rules.dialogue.types"

---@param now table
---@param to table
local function move(now, to)
  now.id, now.node, now.actor, now.speaker = to.id, to.node, to.actor, to.speaker
end

return talus.slice {
  name = "dialogue",
  on = {
    [internal.MOVE] = move,
    [types.LEAVE] = function(now) move(now, {}) end,
    ["world/despawn"] = function(now, action)
      if action.id == now.actor or action.id == now.speaker then move(now, {}) end
    end,
  },
  contentIds = function(now) return { dialogues = { now.id } } end,
  thunks = thunks,
}
