-- The chance of winning after each option. The work is bounded by counts and not by the clock, so that a seed shows
-- the same figures on any machine. A turn costs more among more creatures, so each counts once for every creature.
local Encounters = require "talus.rules.encounters"
local encounter = require "talus.sim.encounter"
local fight = require "talus.cli.play.fight"
local solver = require "talus.solver"
local talus = require "talus"

-- A solution is kept for the rest of the fight, so the first try is worth more. Later ones may find a small endgame.
local FIRST_SOLVE, LATER_SOLVES = 60000, 6000
local PLAYOUT_WORK, FEWEST_PLAYOUTS, MOST_PLAYOUTS = 60000, 20, 200
local AT_RANDOM = { ["*"] = talus.policies.random }

---@class talus.Chances
---@field side string Whose win it is.
---@field values number[] For each option.
---@field playouts? integer Of each option; nil if the values are exact.

---@param state table
---@param work integer
---@return fun() spend Raises once the work is used up.
local function allowance(state, work)
  local creatures = #talus.keys(state.world.entities)
  return function()
    work = work - creatures
    if work < 0 then error("too much work", 0) end
  end
end

---@param store talus.Store
---@param own talus.Solver
---@param work integer
---@return number[]? values
local function solve(store, own, work)
  own.onRun = allowance(store:getState(), work)
  local ok, values = pcall(function() return solver.solution(own, store):values(store) end)
  if not ok then return nil end
  local chances = {}
  for i, found in ipairs(values) do
    chances[i] = found.value
  end
  return chances
end

---Each option gets the same seeds, so that luck favours none of them. None is the fight's own.
---@param playing talus.Fight
---@param question talus.Question
---@param side string
---@return talus.Chances?
local function playOut(playing, question, side)
  local store, wins, playouts = playing.store, {}, 0
  local function hasWon(state) return Encounters.selectors.winner(state) == side end
  local function playEach()
    local options, sums = { seed = "playout " .. playouts, policies = AT_RANDOM }, {}
    for i, option in ipairs(question.options) do
      sums[i] = (wins[i] or 0) + (store:preview(talus.actions.answer(option), hasWon, options) and 1 or 0)
    end
    wins = sums
  end
  playing.onPlayoutTurn = allowance(store:getState(), PLAYOUT_WORK)
  while playouts < MOST_PLAYOUTS and pcall(playing.onPlayoutTurn) and pcall(playEach) do
    playouts = playouts + 1
  end
  playing.onPlayoutTurn = nil
  if playouts < FEWEST_PLAYOUTS then return nil end
  for i, count in ipairs(wins) do
    wins[i] = count / playouts
  end
  return { side = side, values = wins, playouts = playouts }
end

---An error in a rule only leaves the odds out. If the fight does come to that rule, it is reported then.
---@param playing talus.Fight
---@return fun(question: talus.Question): talus.Chances?
return function(playing)
  local store, solvers = playing.store, {}
  return function(question)
    local state = store:getState()
    local goal = encounter.goals(state)[question.who]
    if not goal then return nil end
    local side = encounter.sidesByWho(state)[question.who]
    goal.action = fight.TURN
    local own = solvers[side] or solver.new(goal)
    local values = solve(store, own, solvers[side] == nil and FIRST_SOLVE or LATER_SOLVES)
    solvers[side] = values and own or false
    return values and { side = side, values = values } or playOut(playing, question, side)
  end
end
