-- Prints the seconds that one taskCheck takes.
local Skills = require "talus.rules.skills"
local talus = require "talus"
local timing = require "timing"

local CHECKS = 500000

local store, hits = talus.createStore(), 0
local seconds = timing.seconds(function()
  for _ = 1, CHECKS do
    hits = hits + (store:dispatch(Skills.actions.taskCheck { 1 }).success and 1 or 0)
  end
end)
assert(math.abs(hits / CHECKS - 21 / 36) < 0.005, "the checks' answer is wrong")
print(seconds / CHECKS)
