---@class Turns.Member
---@field initiative number
---@field position integer In the order of joining, which breaks a tie.
---@field speed? number Turns in a round; nil in an order by rounds.
---@field hasOwnSpeed? boolean It was given as it joined, in place of the order's formula.
---@field at? integer The moment of its next turn; nil during its turn, or while its speed is 0.
---@field wait? integer While its speed is 0: what is left of its wait, at a speed of 1.

---@class Turns.State
---@field order? string An id in `rules.turnOrders`.
---@field round integer The last that has started.
---@field isInRound boolean
---@field time integer
---@field current? string
---@field joined integer
---@field members table<string, Turns.Member>
---@field queue [integer, number, integer, string][] An item is stale unless its member still waits for that moment.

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
