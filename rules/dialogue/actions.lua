local types = require "talus.rules.dialogue.types"

local actions = {}

---Starts a conversation, in place of any other. Returns true; or false, a reason and a sentence.
---@param id string
---@param actor? string Who is talking for the player.
---@param speaker? string Who answers: the `target` of gates and effects.
---@return talus.Action
function actions.begin(id, actor, speaker) return { type = types.BEGIN, id = id, actor = actor, speaker = speaker } end

---Goes where the option leads, which ends the conversation if that is nowhere, and runs its effects.
---Returns true; or false, a reason and a sentence.
---@param option string Its id.
---@return talus.Action
function actions.choose(option) return { type = types.CHOOSE, option = option } end

---Ends the conversation, if there is one.
---@return talus.Action
function actions.leave() return { type = types.LEAVE } end

return actions
