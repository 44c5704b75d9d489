-- `state.dialogue` is a Dialogue.Conversation.
local actions = require "talus.rules.dialogue.actions"
local common = require "talus.rules.common"
local conversation = require "talus.rules.dialogue.conversation"
local selectors = require "talus.rules.dialogue.selectors"
local talus = require "talus"
local types = require "talus.rules.dialogue.types"

local MOVE = "dialogue/move"

---@param now table
---@param to table
local function move(now, to)
  now.id, now.node, now.actor, now.speaker = to.id, to.node, to.actor, to.speaker
end

---@type talus.Reaction
local function begin(dispatch, getState, action)
  local may, reason, sentence = selectors.canBegin(getState(), action.id, action.actor, action.speaker)
  if not may then return false, reason, sentence end
  local start = common.entry(getState(), "dialogues", action.id).start
  dispatch { type = MOVE, id = action.id, node = start, actor = action.actor, speaker = action.speaker }
  return true
end

---@type talus.Reaction
local function choose(dispatch, getState, action)
  local state = getState()
  local may, reason, sentence = selectors.canChoose(state, action.option)
  if not may then return false, reason, sentence end
  local node, bindings = conversation.node(state)
  local option = assert(node and conversation.find(node.options, action.option))
  local id, actor, speaker = state.dialogue.id, bindings.actor, bindings.target
  local chosen = { dialogue = id, node = state.dialogue.node, option = option.id, source = actor, target = speaker }
  dispatch(talus.actions.emit(types.CHOSEN, chosen))
  -- First, so that an effect of the game's can begin another conversation.
  dispatch(
    option["goto"] and { type = MOVE, id = id, node = option["goto"], actor = actor, speaker = speaker }
      or actions.leave()
  )
  common.run(dispatch, option.effects, bindings)
  return true
end

return talus.slice {
  name = "dialogue",
  on = {
    [MOVE] = move,
    [types.LEAVE] = function(now) move(now, {}) end,
    ["world/despawn"] = function(now, action)
      if action.id == now.actor or action.id == now.speaker then move(now, {}) end
    end,
  },
  contentIds = function(now) return { dialogues = { now.id } } end,
  thunks = { [types.BEGIN] = begin, [types.CHOOSE] = choose },
}
