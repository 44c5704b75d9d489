local actions = require "talus.rules.dialogue.actions"
local conversation = require "talus.rules.dialogue.conversation"
local internal = require "talus.rules.dialogue.internal_types"
local selectors = require "talus.rules.dialogue.selectors"
local talus = require "talus"
local types = require "talus.rules.dialogue.types"

---@type talus.Reaction
local function begin(dispatch, getState, action)
  local may, reason, sentence = selectors.canBegin(getState(), action.id, action.actor, action.speaker)
  if not may then return false, reason, sentence end
  local start = talus.content.get(getState(), "dialogues", action.id).start
  dispatch { type = internal.MOVE, id = action.id, node = start, actor = action.actor, speaker = action.speaker }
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
  -- The conversation moves on before the effects run, so that one of the game's effects can begin another.
  dispatch(
    option["goto"] and { type = internal.MOVE, id = id, node = option["goto"], actor = actor, speaker = speaker }
      or actions.leave()
  )
  if option.effects then dispatch(talus.dsl.actions.run(option.effects, bindings)) end
  return true
end

return { [types.BEGIN] = begin, [types.CHOOSE] = choose }
