-- Scenarios with questions, for the specs of the tools.
local lu = require "luaunit"
local sim = require "spec.support.sim"
local talusLibrary = require "talus"

local scenarios = {}

--- `rule` is the body of the action `go`, and has `set(key, value)` and the state `s`. `fields` follow `setup`.
function scenarios.of(rule, fields)
  return ([[
local talus = require "talus"
local d6, go = talus.dice "d6", { type = "go" }
local function setup(params)
  return talus.createStore { slices = { {
    name = "s", initial = { count = 0, total = 0 },
    on = { set = function(s, action) s[action.key] = action.value end },
    thunks = { go = function(dispatch, getState)
      local s, set = getState().s, function(key, value) dispatch { type = "set", key = key, value = value } end
      %s
    end },
  } } }
end
return { setup = setup, %s }]]):format(rule, fields or 'goal = { action = go, maximise = "ada" }')
end

--- A die may be rolled again twice. Best play keeps 5 or more and then 4 or more, for a mean of 14/3.
scenarios.REROLLS = scenarios.of(
  [[local face = d6()
  for _ = 1, params.rerolls do
    if talus.choose("ada", { "keep", "again" }, { name = "reroll", data = face }) == "keep" then break end
    dispatch(talus.log.actions.add "Once more")
    face = d6()
  end
  return face]],
  [[params = { rerolls = 2, least = 4 }, goal = { action = go, maximise = "ada" },
  policies = function(params, goal)
    return {
      high = function(question) return question.data >= params.least and "keep" or "again" end,
      hasty = talus.policies.search(goal, { iterations = 20 }),
    }
  end]]
)

local RACE = [[local who = s.count % 2 == 0 and "a" or "b"
  local step = talus.choose(who, { "walk", "run" }, { name = "pace" }) == "walk" and 1 or talus.random.int(0, 3)
  set("total", s.total + step)
  set("count", 1 - s.count)
  return s.total >= 7 and who]]
local RACE_GOAL = [[goal = { action = go, repeatUntil = function(_, winner) return winner end,
  score = function(_, winner) return winner == "a" end, maximise = "a", minimise = "b" }]]

--- Two players add to one total, and whoever brings it to 7 wins. It has cycles.
scenarios.RACE = scenarios.of(RACE, RACE_GOAL)

--- The same, with a trial that plays the whole game within one thunk.
scenarios.RACE_IN_A_THUNK = scenarios.of(RACE, RACE_GOAL .. [[, trial = function(store)
  return { score = store:dispatch(function(dispatch)
    while true do
      local winner = dispatch(go)
      if winner then return winner == "a" and 1 or 0 end
    end
  end) }
end]])

--- Runs each command in a folder where `s.lua` is that scenario, and returns the results.
function scenarios.run(source, ...)
  local commands, results = { ... }, {}
  sim.inFolder({ ["s.lua"] = source }, function(talus)
    for i, command in ipairs(commands) do
      results[i] = talus(command)
    end
  end)
  return (rawget(table, "unpack") or rawget(_G, "unpack"))(results)
end

--- The points of a command that gives JSON.
function scenarios.points(source, command)
  local result = scenarios.run(source, command .. " --format json")
  lu.assertEquals(result.code, 0, result.err)
  return talusLibrary.json.decode(result.out).points
end

return scenarios
