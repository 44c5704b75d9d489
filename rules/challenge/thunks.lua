-- The thunks of the actions that every game has, by type. An extension adds its own.
local approaches = require "talus.rules.challenge.approaches"
local records = require "talus.rules.challenge.records"
local resolve = require "talus.rules.challenge.resolve"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"
local types = require "talus.rules.challenge.types"

local EVENT_FORMAT = 1
local PUBLIC_FIELDS =
  { "challenge", "approach", "actor", "status", "outcome", "reason", "achieved", "timeSpent", "energySpent" }

---@param game Challenge.Game
---@return table<string, talus.Reaction>
return function(game)
  local thunks, lookup = {}, game.lookup

  thunks[types.RESOLVE] = function(dispatch, getState, action)
    return resolve.attempt(game, dispatch, getState(), action)
  end

  thunks[types.SET_ATTRIBUTE] = function(dispatch, getState, action)
    -- The present energy is written down, or it would rise with `ht`.
    local fields = { energy = lookup.energy(getState(), action.profile) }
    records.validateAttribute(action.attribute, "attribute")
    fields[action.attribute] = records.validateAttributeScore(action.score, "score")
    dispatch(slice.changeProfile(action.profile, fields))
    dispatch(slice.changeProfile(action.profile, { energy = lookup.energy(getState(), action.profile) }))
  end

  thunks[types.ADVANCE] = function(dispatch, getState, action)
    local revision = records.validateCount(lookup.goal(getState(), action.challenge).revision + 1, "the revision")
    dispatch(slice.change({ "goals", action.challenge }, { revision = revision }))
    return revision
  end

  thunks[types.SPEND_TIME] = function(dispatch, getState, action)
    local seconds = slice.read(getState()).seconds + records.validateTime(action.seconds, "seconds")
    dispatch(slice.change({}, { seconds = records.validateCount(seconds, "the ledger") }))
  end

  thunks[types.SEED] = function(dispatch, _, action)
    dispatch(talus.actions.reseed(records.validateSeed(action.seed, "seed")))
  end

  thunks[types.PUBLISH] = function(dispatch, _, action)
    local result = action.result
    local data = { EVENT_FORMAT } ---@type any[]
    approaches.ofResult(game.defined, result)
    for i, field in ipairs(PUBLIC_FIELDS) do
      data[i + 1] = result[field] or talus.null
    end
    dispatch(talus.actions.emit("rpg.result", data))
  end

  return thunks
end
