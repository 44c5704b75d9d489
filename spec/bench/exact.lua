-- The cost of exact odds: over that of so many `taskCheck`s, or of a long walk over a short one.
-- Usage: lua5.4 exact.lua risk|rolemaster|walk|POOL, with Talus on the search paths.
local Rolemaster = require "talus.rules.rolemaster"
local Skills = require "talus.rules.skills"
local classics = dofile "spec/support/classics.lua"
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local function checks(count)
  local store = talus.createStore()
  return function()
    for _ = 1, count do
      store:dispatch(Skills.actions.taskCheck { 1 })
    end
  end
end

local function solving(store, ...)
  local action, measure, options = ...
  return function() assert(store:odds(action, measure, options).isComplete) end
end

local JOBS = {}

function JOBS.risk() return solving(classics.risk(20)), checks(50000) end

function JOBS.walk() return solving(classics.walk(16000)), solving(classics.walk(4000)) end

function JOBS.rolemaster()
  local store = talus.createStore { slices = { Rolemaster.slice } }
  store:dispatch(Rolemaster.actions.createSkill { id = "climb", expression = "d100!+15", autoRetry = true })
  return solving(store, Rolemaster.actions.rollTotal "climb"), checks(100000)
end

local function pool()
  return function() talus.dice(arg[1]):odds() end, checks(100000)
end

print(("exact %.2f"):format(timing.ratio((JOBS[arg[1]] or pool)())))
