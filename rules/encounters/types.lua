---@class Encounters.State It is empty until one starts.
---@field id? string
---@field playing? string The same, from the first turn until it is over.
---@field players? table<string, true> Until it is over: the sides that are asked, whatever behaviours they have.
---@field entrants? string[] Until the first turn: those who will roll for their places, in order.
---@field winner? string Once it is over: a side, or "draw".
---@field rounds? integer The same.

---@class Encounters.Outcome
---@field winner? string A side, or "draw"; nil until it is over.
---@field rounds integer That have started.
---@field survivors table<string, integer> By side.

return {
  START = "encounters/start",
  STOP = "encounters/stop",
  PLAY_TURN = "encounters/playTurn",
  PLAY_ROUND = "encounters/playRound",
  PLAY = "encounters/play",
  -- Events, with `encounter`; and at the end, `winner`.
  STARTED = "encounters/started",
  ENDED = "encounters/ended",
}
