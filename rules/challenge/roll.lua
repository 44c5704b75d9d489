-- What three dice mean. `resolve` and `assess` both judge by this, so they can't disagree.
local records = require "talus.rules.challenge.records"
local talus = require "talus"

local THREE_DICE = talus.dice "3d6"
-- Of 216, for each total from 3.
local WAYS = { 1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1 }

local roll = { LEAST_SCORE = 3 }

---@param score integer
---@param total integer
---@return Challenge.Verdict
function roll.judge(score, total)
  local verdict = { blocked = score < roll.LEAST_SCORE, success = false, margin = score - total }
  if verdict.blocked then return verdict end
  if total <= 4 or total == 5 and score >= 15 or total == 6 and score >= 16 then
    verdict.success, verdict.critical = true, "success"
  elseif total == 18 or total == 17 and score <= 15 or verdict.margin <= -10 then
    verdict.critical = "failure"
  else
    verdict.success = total < 17 and verdict.margin >= 0
  end
  return verdict
end

---Judges a total of 3d6 against a score, and rolls nothing. Returns `blocked`, `success`, `margin` and any `critical`.
---A bad argument raises `RpgError`.
---@param score integer
---@param total integer Of three dice.
---@return Challenge.Verdict
function roll.check(score, total)
  return roll.judge(records.validateScore(score, "score"), records.validateRoll(total, "roll"))
end

---@param score integer
---@return Challenge.Verdict
---@return integer total
---@return integer[] faces
function roll.against(score)
  local rolled = THREE_DICE:roll()
  local dice = rolled.dice
  return roll.judge(score, rolled.total), rolled.total, { dice[1].value, dice[2].value, dice[3].value }
end

---@param own Challenge.Verdict
---@param other? Challenge.Verdict
---@param costlyMargin integer
---@return Challenge.Outcome
function roll.outcome(own, other, costlyMargin)
  local loss = own.critical == "failure" and "complication" or "setback"
  if not other then
    local isCostly = loss == "setback" and costlyMargin > 0 and -own.margin <= costlyMargin
    return own.success and "success" or isCostly and "costly-success" or loss
  end
  if own.success ~= other.success then return own.success and "success" or loss end
  return own.margin > other.margin and "success" or own.margin == other.margin and "tie" or loss
end

---@alias Challenge.Odds table<"success"|"costlySuccess"|"setback"|"complication"|"tie"|"achieved"|"total", integer>

---@param score? integer Nil if it is automatic.
---@param oppositionScore? integer
---@param costlyMargin integer
---@return Challenge.Odds
function roll.odds(score, oppositionScore, costlyMargin)
  local odds = { success = 0, costlySuccess = 0, setback = 0, complication = 0, tie = 0, total = 0 }
  local function count(outcome, ways)
    local key = outcome == "costly-success" and "costlySuccess" or outcome
    odds[key], odds.total = odds[key] + ways, odds.total + ways
  end
  if not score then count("success", 1) end
  for i, ways in ipairs(score and WAYS or {}) do
    local own = roll.judge(score --[[@as integer]], i + 2)
    for j, otherWays in ipairs(oppositionScore and WAYS or { 1 }) do
      count(roll.outcome(own, oppositionScore and roll.judge(oppositionScore, j + 2), costlyMargin), ways * otherWays)
    end
  end
  odds.achieved = odds.success + odds.costlySuccess
  return odds
end

return roll
