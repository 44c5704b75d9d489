local talus = require "talus"
local types = require "talus.rules.encounters.types"

local actions = {}

---Spawns its members. No dice are rolled until it is played.
---@param encounter string
---@param options? { players: string[] } Sides that are asked what to do, even where they have behaviours.
---@return talus.Action
function actions.start(encounter, options) return { type = types.START, encounter = encounter, options = options } end

---@param actionType string
---@return fun(...): talus.Action
local function withNoFields(actionType)
  return function(...)
    -- Dispatched without its brackets, it would run as a thunk that does nothing.
    if type((...)) == "function" then
      talus.raise("invalid_action", ("write %s() with its brackets"):format(actionType:match "%a+$"))
    end
    return { type = actionType }
  end
end

-- Each of these three returns the winner, once there is one.
actions.playTurn = withNoFields(types.PLAY_TURN)
actions.playRound = withNoFields(types.PLAY_ROUND)
actions.play = withNoFields(types.PLAY)

---Gives it up, with no winner. Its creatures stay.
actions.stop = withNoFields(types.STOP)

return actions
