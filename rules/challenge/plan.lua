-- All that is settled before the dice: whether an attempt may be made, and at what scores.
local approaches = require "talus.rules.challenge.approaches"
local records = require "talus.rules.challenge.records"
local roll = require "talus.rules.challenge.roll"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"

---@class Challenge.Side
---@field context Challenge.Context
---@field score? integer
---@field calculation? Challenge.Calculation

---@class Challenge.Plan
---@field status "ready"|"blocked"|"settled"|"complete"
---@field reason? string
---@field kind "automatic"|"check"|"contest"
---@field approach table
---@field revision integer
---@field own Challenge.Side
---@field other? Challenge.Side
---@field recorded? table The slot's result, if it is settled.

---@param list any What a `modifiersFor` hook returned.
---@param path string
---@return any[]
local function validateTriples(list, path)
  if not records.isList(list) or #list % 3 ~= 0 then
    records.refuse(list, path, "a flat list of category, label and amount")
  end
  return list
end

---Each hook gets its own context, so none can mislead the next.
---@param context Challenge.Context
---@return Challenge.Context
local function copyOf(context)
  local copy = {}
  for name, value in pairs(context) do
    copy[name] = value
  end
  return copy --[[@as Challenge.Context]]
end

---@param hook? function
---@param context Challenge.Context
---@return any
local function ask(hook, context) return hook and talus.observe(hook, copyOf(context)) or nil end

---@param hook? function
---@param context Challenge.Context
---@param owner string
---@return string?
local function reasonFrom(hook, context, owner)
  local reason = ask(hook, context)
  return reason and records.validateText(reason, owner .. ".blockedReason()")
end

---@param game Challenge.Game
---@param c Challenge.Context
---@return string?
local function profileReason(game, c)
  local reason = reasonFrom(game.defined.profiles[c.profile].blockedReason, c, c.profile)
  for _, hooks in ipairs(game.hooks) do
    reason = reason or ask(hooks.blockedReason, c)
  end
  return reason
end

---@param game Challenge.Game
---@param side Challenge.Side
---@param constant? integer
---@param situation fun(): any
local function calculate(game, side, constant, situation)
  local c, lookup, modifiers = side.context, game.lookup, {}
  local base = c.skill and lookup.skillScore(c.state, c.profile, c.skill)
    or not c.skill and lookup.score(c.state, c.profile, c.attribute --[[@as string]])
  if not base then return end
  local score = base
  local function add(category, label, amount)
    if amount == nil or amount == 0 then return end
    amount = math.floor(records.validateModifier(amount, ("the modifier %s of %s"):format(label, c.approach)))
    modifiers[#modifiers + 1], score = { category = category, label = label, amount = amount }, score + amount
  end
  local function addTriples(hook)
    local list, path = ask(hook, c), c.profile .. ".modifiersFor()"
    for i = 1, list and #validateTriples(list, path) or 0, 3 do
      add(records.validateText(list[i], path), records.validateText(list[i + 1], path), list[i + 2])
    end
  end
  -- Not by the approach's id, which may be a secret where the calculation is not.
  add("approach", "difficulty", constant)
  add("approach", "situation", situation())
  for _, id in talus.ipairs(lookup.own(c.state, c.profile, "traits")) do
    local trait = game.defined.traits[id] -- A save may have one that the game has lost.
    add("trait", id, trait and ask(trait.modifierFor, c))
  end
  addTriples(game.defined.profiles[c.profile].modifiersFor)
  for _, hooks in ipairs(game.hooks) do
    addTriples(hooks.modifiersFor)
  end
  side.score = records.validateScore(score, c.profile .. "'s effective score")
  side.calculation = { ability = assert(c.skill or c.attribute), base = base, modifiers = modifiers }
end

---@param game Challenge.Game
---@param plan Challenge.Plan
---@return string? reason
local function authoredBlock(game, plan)
  local c = plan.own.context
  return profileReason(game, c)
    or reasonFrom(plan.approach.blockedReason, c, c.challenge .. "." .. c.approach)
    or plan.other and profileReason(game, plan.other.context) and "opposition-unavailable"
    or nil
end

---It also works out the scores.
---@param game Challenge.Game
---@param plan Challenge.Plan
---@return string? reason
local function builtInBlock(game, plan)
  local approach, own, other = plan.approach, plan.own, plan.other
  local c = own.context
  if game.lookup.energy(c.state, c.profile) < (approach.energyCost or 0) then return "insufficient-energy" end
  if approach.automatic then return nil end
  calculate(game, own, approach.modifier, function() return ask(approach.modifierFor, c) end)
  if not own.score then return "training-required" end
  if own.score < roll.LEAST_SCORE then return "too-difficult" end
  if not other then return nil end
  calculate(game, other, approach.oppositionModifier, function() return ask(approach.oppositionModifierFor, c) end)
  return (other.score or 0) < roll.LEAST_SCORE and "opposition-unavailable" or nil
end

local plans = { copyOf = copyOf }

---@param game Challenge.Game
---@param state table
---@param profile any
---@param challenge any
---@param approachId any
---@return Challenge.Plan
function plans.make(game, state, profile, challenge, approachId)
  local approach, goal =
    approaches.find(game.defined, profile, challenge, approachId), game.lookup.goal(state, challenge)
  local function sideOf(who, skill, attribute)
    attribute = skill and game.defined.skills[skill].attribute or attribute
    return {
      context = {
        state = state,
        profile = who,
        challenge = challenge,
        approach = approachId,
        skill = skill,
        attribute = attribute,
      },
    }
  end
  ---@type Challenge.Plan
  local plan = {
    status = "complete",
    kind = approach.automatic and "automatic" or approach.opponent and "contest" or "check",
    approach = approach,
    revision = goal.revision,
    own = sideOf(profile, approach.skill, approach.attribute),
    other = approach.opponent and sideOf(approach.opponent, approach.oppositionSkill, approach.oppositionAttribute),
  }
  if goal.completed then return plan end
  -- Permission outranks the slot: a closed route gives no old result.
  plan.reason = authoredBlock(game, plan)
  local slot = slice.read(state, "slots", challenge, approachId, profile)
  if not plan.reason and slot.revision == goal.revision then
    plan.status, plan.recorded = "settled", slot.result
    return plan
  end
  plan.reason = plan.reason or builtInBlock(game, plan)
  plan.status = plan.reason and "blocked" or "ready"
  return plan
end

return plans
