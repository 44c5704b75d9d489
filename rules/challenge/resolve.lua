-- Trying an approach, and asking how that would go.
local plans = require "talus.rules.challenge.plan"
local roll = require "talus.rules.challenge.roll"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"

---@class Challenge.Assessment
---@field status "ready"|"blocked"|"settled"|"complete"
---@field reason? string
---@field kind "automatic"|"check"|"contest"
---@field timeCost integer
---@field energyCost integer
---@field outcome? Challenge.Outcome If it is settled.
---@field odds? Challenge.Odds If it is ready; and so for the rest.
---@field score? integer
---@field calculation? Challenge.Calculation
---@field oppositionScore? integer
---@field oppositionCalculation? Challenge.Calculation

---@param game Challenge.Game
---@param plan Challenge.Plan
---@return table
local function heading(game, plan)
  local c = plan.own.context
  return {
    profile = c.profile,
    challenge = c.challenge,
    approach = c.approach,
    actor = game.defined.profiles[c.profile].actor,
    status = plan.status,
    reason = plan.reason,
    kind = plan.kind,
  }
end

---@param into table
---@param plan Challenge.Plan
local function addScores(into, plan)
  into.score, into.calculation = plan.own.score, plan.own.calculation
  if plan.other then
    into.oppositionScore, into.oppositionCalculation = plan.other.score, plan.other.calculation
  end
end

---@param result Challenge.Result
---@param plan Challenge.Plan
---@return Challenge.Outcome
local function rollFor(result, plan)
  local own, other
  addScores(result, plan)
  own, result.roll, result.dice = roll.against(result.score)
  result.margin, result.critical = own.margin, own.critical
  if plan.other then
    other, result.oppositionRoll, result.oppositionDice = roll.against(result.oppositionScore)
    result.oppositionMargin, result.oppositionCritical = other.margin, other.critical
  end
  return roll.outcome(own, other, plan.approach.costlyMargin or 0)
end

---@param game Challenge.Game
---@param dispatch talus.Dispatch
---@param plan Challenge.Plan
---@param result Challenge.Result
local function record(game, dispatch, plan, result)
  local c = plan.own.context
  result.timeSpent, result.energySpent = plan.approach.timeCost or 0, plan.approach.energyCost or 0
  result.recordedTimeSpent, result.recordedEnergySpent = result.timeSpent, result.energySpent
  if result.timeSpent > 0 then dispatch(game.actions.spendTime(result.timeSpent)) end
  if result.energySpent > 0 then
    dispatch(slice.changeProfile(c.profile, { energy = game.lookup.energy(c.state, c.profile) - result.energySpent }))
  end
  dispatch(slice.change({ "slots", c.challenge, c.approach, c.profile }, { revision = plan.revision, result = result }))
  if result.achieved and plan.approach.completesChallenge ~= false then
    dispatch(slice.change({ "goals", c.challenge }, { completed = true }))
  end
end

---@param game Challenge.Game
---@param dispatch talus.Dispatch
---@param plan Challenge.Plan
---@param result Challenge.Result
local function tellHooks(game, dispatch, plan, result)
  local function tell(hook, side)
    if not hook or not side then return end
    local c = plans.copyOf(side.context)
    c.dispatch = dispatch
    hook(c, talus.toTable(result))
  end
  -- The extensions' come first, or they would clear the shock of a wound that the game's deal.
  for _, hooks in ipairs(game.hooks) do
    tell(hooks.afterAttempt, plan.own)
    tell(hooks.afterAttempt, plan.other)
  end
  tell(game.defined.profiles[result.profile].afterAttempt, plan.own)
  tell(plan.approach.apply, plan.own)
end

local resolve = {}

---@param game Challenge.Game
---@param dispatch talus.Dispatch
---@param state table
---@param action talus.Action
---@return Challenge.Result
function resolve.attempt(game, dispatch, state, action)
  local plan = plans.make(game, state, action.profile, action.challenge, action.approach)
  local result = plan.recorded and talus.toTable(plan.recorded) or heading(game, plan)
  result.timeSpent, result.energySpent = 0, 0
  if plan.recorded then
    result.status = "reused"
    return result
  end
  result.dice, result.oppositionDice, result.recordedTimeSpent, result.recordedEnergySpent = {}, {}, 0, 0
  if plan.status ~= "ready" then return result end

  result.status, result.outcome = "resolved", plan.kind == "automatic" and "success" or rollFor(result, plan)
  result.achieved = result.outcome == "success" or result.outcome == "costly-success" or nil
  -- Before the hooks, so that one which asks again is given this result.
  record(game, dispatch, plan, result)
  tellHooks(game, dispatch, plan, result)
  return result
end

---@param game Challenge.Game
---@param state table
---@param profile string
---@param challenge string
---@param approach string
---@return Challenge.Assessment
function resolve.assess(game, state, profile, challenge, approach)
  local plan = plans.make(game, state, profile, challenge, approach)
  local assessment = heading(game, plan)
  assessment.timeCost, assessment.energyCost = plan.approach.timeCost or 0, plan.approach.energyCost or 0
  assessment.outcome = plan.recorded and plan.recorded.outcome
  if plan.status == "ready" then
    addScores(assessment, plan)
    assessment.odds = roll.odds(assessment.score, assessment.oppositionScore, plan.approach.costlyMargin or 0)
  end
  return assessment
end

return resolve
