local talus = require "talus"
local types = require "talus.rules.encounters.types"

local actions = {}

---Starts one of the pack's encounters, and spawns its members. No dice are rolled until it is played.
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

---Plays the encounter until a creature has acted. Returns the winner, once there is one.
actions.playTurn = withNoFields(types.PLAY_TURN)
---Plays the encounter until the round ends. Returns the winner, once there is one.
actions.playRound = withNoFields(types.PLAY_ROUND)
---Plays the encounter to its end, and returns the winner.
actions.play = withNoFields(types.PLAY)

---Gives up the encounter, with no winner. Its creatures stay.
actions.stop = withNoFields(types.STOP)

return actions
