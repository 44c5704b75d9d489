-- The resilience extension: injury, shock, fatigue and rest.
local records = require "talus.rules.challenge.records"
local roll = require "talus.rules.challenge.roll"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"
local types = require "talus.rules.challenge.types"

local MOST_SHOCK, KNOCKOUT_MARGIN = 4, 5
local SECONDS_FOR_ENERGY, SECONDS_TO_COME_ROUND, SECONDS_FOR_HP = 600, 900, 86400
local FEELS_SHOCK = { dx = true, iq = true }

local validateInjury = records.validator { type = "whole", min = 1, max = 10000 }

---@alias Challenge.Health { hp: integer, maxHP: integer, injury: integer, shock: integer, stunned: boolean, unconscious: boolean, rested: integer, roll: integer? }

---@param lookup Challenge.Lookup
---@param state table
---@param profile any
---@return Challenge.Health
local function healthOf(lookup, state, profile)
  local maxHP = lookup.score(state, profile, "maxHP")
  local now = slice.read(state, "profiles", profile)
  local injury = now.injury or 0
  return {
    hp = maxHP - injury,
    maxHP = maxHP,
    injury = injury,
    shock = now.shock or 0,
    stunned = now.stunned or false,
    unconscious = now.unconscious or false,
    rested = now.rested or 0,
  }
end

---It is forced, so it can't be blocked: even the frailest passes on a 3 or a 4.
---@param score integer
---@return Challenge.Verdict
---@return integer total
local function rollHealth(score)
  local verdict, total = roll.against(math.max(score, roll.LEAST_SCORE))
  verdict.margin = score - total
  return verdict, total
end

---@param game Challenge.Game
---@return Challenge.Hooks
local function hooksFor(game)
  local lookup, hooks = game.lookup, {}

  function hooks.blockedReason(c)
    local health = healthOf(lookup, c.state, c.profile)
    local needsExertion = game.defined.challenges[c.challenge].approaches[c.approach].exertion ~= false
    return health.hp <= 0 and "incapacitated"
      or health.unconscious and "unconscious"
      or health.stunned and "stunned"
      or needsExertion and lookup.energy(c.state, c.profile) == 0 and "exhausted"
      or nil
  end

  function hooks.modifiersFor(c)
    local state, id = c.state, c.profile
    if FEELS_SHOCK[c.attribute] then return { "resilience", "shock", -healthOf(lookup, state, id).shock } end
    if c.attribute ~= "st" or lookup.energy(state, id) * 3 >= lookup.score(state, id, "maxEnergy") then return nil end
    local function baseAt(strength) return c.skill and lookup.skillScore(state, id, c.skill, strength) or strength end
    local strength = lookup.score(state, id, "st")
    return { "resilience", "fatigue", baseAt(math.ceil(strength / 2)) - baseAt(strength) }
  end

  function hooks.afterAttempt(c, result)
    c.dispatch(
      slice.changeProfile(
        c.profile,
        { rested = talus.null, shock = result.roll and FEELS_SHOCK[c.attribute] and talus.null or nil }
      )
    )
  end

  return hooks
end

---@param game Challenge.Game
local function install(game)
  local lookup = game.lookup
  game.hooks[#game.hooks + 1] = hooksFor(game)

  function game.selectors.health(state, profile) return healthOf(lookup, state, profile) end

  local function changed(dispatch, state, profile, fields, total)
    dispatch(slice.changeProfile(profile, fields))
    local health = healthOf(lookup, state, profile)
    health.roll = total
    return health
  end

  function game.actions.wound(profile, amount) return { type = types.WOUND, profile = profile, amount = amount } end
  game.thunks[types.WOUND] = function(dispatch, getState, action)
    local state, id, amount = getState(), action.profile, validateInjury(action.amount, "amount")
    local before, verdict, total = healthOf(lookup, state, id), nil, nil
    local fields =
      { injury = before.injury + amount, shock = math.min(MOST_SHOCK, before.shock + amount), rested = talus.null }
    if amount * 2 > before.maxHP then
      verdict, total = rollHealth(lookup.score(state, id, "ht"))
    end
    if verdict and not verdict.success then
      fields.stunned, fields.unconscious =
        true, verdict.critical == "failure" or -verdict.margin >= KNOCKOUT_MARGIN or nil
    end
    return changed(dispatch, state, id, fields, total)
  end

  function game.actions.rest(profile, seconds) return { type = types.REST, profile = profile, seconds = seconds } end
  game.thunks[types.REST] = function(dispatch, getState, action)
    local state, id = getState(), action.profile
    local before, verdict, total = healthOf(lookup, state, id), nil, nil
    local fields = { rested = before.rested + records.validateTime(action.seconds, "seconds") }
    local function periodsOf(length) return math.floor(fields.rested / length) - math.floor(before.rested / length) end
    fields.energy =
      math.min(lookup.energy(state, id) + periodsOf(SECONDS_FOR_ENERGY), lookup.score(state, id, "maxEnergy"))
    if fields.rested >= SECONDS_TO_COME_ROUND then
      fields.stunned, fields.unconscious = talus.null, talus.null
      fields.shock = talus.null -- Or it could make the only check that would clear it too difficult.
    end
    -- One call is a day at most.
    if before.injury > 0 and periodsOf(SECONDS_FOR_HP) > 0 then
      verdict, total = rollHealth(lookup.score(state, id, "ht"))
    end
    if verdict and verdict.success then fields.injury = before.injury - 1 end
    return changed(dispatch, state, id, fields, total)
  end
end

---@class Challenge.Actions
---With `resilience`, `wound(profile, amount)` adds injury and shock, and returns the profile's health. A wound of over
---half its `maxHP` forces an `ht` check.
---@field wound fun(...): talus.Action
---With `resilience`, `rest(profile, seconds)` has a profile rest and recover, and returns its health.
---@field rest fun(...): talus.Action

---@class Challenge.Selectors
---With `resilience`, `health(state, profile)` returns a profile's hit points, injury, shock and so on, as a
---Challenge.Health.
---@field health function

---@type Challenge.Extension
return { options = { type = "boolean" }, install = install }
