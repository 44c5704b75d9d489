---@class Turns.Pace
---@field speed number Turns in a round.
---@field isOwn? boolean It was given as the creature joined, in place of the order's formula.
---@field wait? integer While the speed is 0: what is left of its wait, at a speed of 1.

---@class Turns.State
---@field order? string An id in `rules.turnOrders`.
---@field round integer The last that has started.
---@field isInRound boolean
---@field time integer The moment of the last turn, or of the end of the last round.
---@field current? string
---@field cost? number Of the open turn, if a program has set it.
---@field joined integer
---By id: the moment of its next turn, the negative of its initiative, and its number among those who have joined. The
---least goes first.
---@field queue table<string, number[]>
---@field paces table<string, Turns.Pace> Of those who go by time.

return {
  START = "turns/start",
  STOP = "turns/stop",
  JOIN = "turns/join",
  LEAVE = "turns/leave",
  NEXT = "turns/next",
  ADVANCE = "turns/advance",
  FINISH = "turns/finish",
  -- Events, with `round`. Those of a turn have the creature as both `source` and `target`.
  ROUND_STARTED = "turns/roundStarted",
  ROUND_ENDED = "turns/roundEnded",
  TURN_STARTED = "turns/turnStarted",
  TURN_ENDED = "turns/turnEnded",
}
