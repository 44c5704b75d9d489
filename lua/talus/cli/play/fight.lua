-- An encounter that is played by hand: its store, and the ways to go forward and back in it.
local Encounters = require "talus.rules.encounters"
local Turns = require "talus.rules.turns"
local talus = require "talus"

local HISTORY = 100000
local ROUND = "Round {{round}}"

---@class talus.Fight
---@field store talus.Store
---@field answers integer How many have been given, and not undone.
---@field onPlayoutTurn? fun() While it is set, a turn is followed by all the rest, and this is called before each.

local fight = {
  ---The template of the message that opens a round.
  ROUND = ROUND,
  ---Plays until a creature has acted.
  TURN = { type = "play/turn" },
}

local logRound = talus.log.writer(ROUND)

---@param pack talus.Pack
---@param id string
---@param players string[]
---@param seed integer|string
---@return talus.Fight
function fight.new(pack, id, players, seed)
  local self = { answers = 0 }
  -- A preview of an answer ends with the action that has asked. So for a playout, that action must go on to the end.
  local function turn(dispatch)
    local winner = dispatch(Encounters.actions.playTurn())
    while self.onPlayoutTurn and not winner do
      self.onPlayoutTurn()
      winner = dispatch(Encounters.actions.playTurn())
    end
  end
  local own = talus.slice {
    name = "play",
    thunks = { [fight.TURN.type] = turn },
    onEvent = { [Turns.types.ROUND_STARTED] = function(_, _, event) logRound(event.data.round) end },
  }
  local slices = { own, rawget(table, "unpack")(Encounters.slices) }
  self.store = talus.createStore { seed = seed, content = pack, slices = slices, history = HISTORY }
  self.store:dispatch(Encounters.actions.start(id, { players = players }))
  return self
end

---@param self talus.Fight
---@param option any
function fight.answer(self, option)
  self.store:dispatch(talus.actions.answer(option))
  self.answers = self.answers + 1
end

---Goes back to the question before this one.
---@param self talus.Fight
---@return boolean hasUndone
function fight.undo(self)
  if self.answers == 0 or not self.store:undo() then return false end
  self.answers = self.answers - 1
  repeat
  until self.store:pending() or not self.store:undo()
  return true
end

return fight
