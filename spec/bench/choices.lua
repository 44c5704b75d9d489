-- Prints one figure about questions, the solver or the search. Usage: choices.lua WORKLOAD
local Skills = require "talus.rules.skills"
local choices = dofile "spec/support/choices.lua"
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local ITERATIONS = 5000

local function checks(count)
  local store, hits = talus.createStore(), 0
  return function()
    for _ = 1, count do
      hits = hits + (store:dispatch(Skills.actions.taskCheck { 1 }).success and 1 or 0)
    end
    assert(hits > 0)
  end
end

local function solvePig()
  local store, goal = choices.pig(100)
  assert(math.abs(store:solve(goal).value - 0.530592725) < 1e-9, "Pig's value is wrong")
end

local workloads = {}

--- A hundred are asked in each transaction.
local function overCheck(ask)
  local store = talus.createStore { policies = { ada = function(question) return question.options[2] end } }
  local function hundred()
    for _ = 1, 100 do
      assert(ask() == "take")
    end
  end
  return timing.ratio(function()
    for _ = 1, 3000 do
      store:dispatch(hundred)
    end
  end, checks(300000))
end

function workloads.question()
  return overCheck(function() return talus.choose("ada", { "parry", "take" }) end)
end

function workloads.named()
  return overCheck(function() return talus.choose("ada", { "parry", "take" }, { name = "react" }) end)
end

function workloads.pig()
  local before, solving = timing.seconds(checks(2e6)), timing.seconds(solvePig)
  return solving / (10 * (before + timing.seconds(checks(2e6))))
end

function workloads.pigAlone()
  solvePig()
  return 0
end

function workloads.ticTacToe()
  local store, goal = choices.ticTacToe()
  local solution, bot, losses = store:solve(goal), talus.policies.search(goal, { iterations = ITERATIONS }), 0
  for seed = 1, 200 do
    local side = seed % 2 == 0 and 1 or -1
    -- The solver's own policy would play the same game each time, so this takes any of the best moves.
    local function best(_, _, random)
      local values, options = solution:values(store), {}
      table.sort(values, function(a, b) return side * a.value < side * b.value end)
      for _, each in ipairs(values) do
        options[#options + 1] = each.value == values[1].value and each.option or nil
      end
      table.sort(options)
      return random.pick(options)
    end
    store = choices.ticTacToe { seed = seed, policies = { [side > 0 and "x" or "o"] = bot, ["*"] = best } }
    losses = losses + (choices.play(store, goal) == -side and 1 or 0)
  end
  return losses
end

--- What each answer gives away adds up to the whole shortfall, with far less noise than a count of wins has.
function workloads.potions()
  local store, goal = choices.potions()
  local solution, bot, lost = store:solve(goal), talus.policies.search(goal, { iterations = ITERATIONS }), 0
  store:setPolicy("hero", function(question, state)
    local chosen, best, got = bot(question, state), 0, 0
    for _, each in ipairs(solution:values(store)) do
      best, got = math.max(best, each.value), each.option == chosen and each.value or got
    end
    lost = lost + best - got
    return chosen
  end)
  local start, games = store:save(), 50
  for seed = 1, games do
    store:restore(start)
    store:dispatch(talus.actions.reseed(seed))
    choices.play(store, goal)
  end
  return 100 * lost / games
end

print(("%s %.4f"):format(arg[1], workloads[arg[1]]()))
