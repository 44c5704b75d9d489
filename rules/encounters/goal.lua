local actions = require "talus.rules.encounters.actions"
local selectors = require "talus.rules.encounters.selectors"
local talus = require "talus"

---The goal of winning an encounter, for `store:solve` and the bots. It scores 1 if that side wins.
---@param side string
---@param opponents? string|string[] Sides that play to stop it.
---@return talus.Goal
return function(side, opponents)
  if type(side) ~= "string" then
    talus.raise("invalid_argument", "the side must be its id, not " .. talus.describe(side))
  end
  return {
    action = actions.playTurn(),
    repeatUntil = selectors.winner,
    score = function(state) return selectors.winner(state) == side end,
    maximise = side,
    minimise = opponents,
  }
end
