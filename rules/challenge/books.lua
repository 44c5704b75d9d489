-- The rest of the bookkeeping: scores, revisions, the ledger, and publishing.
local approaches = require "talus.rules.challenge.approaches"
local form = require "talus.rules.form"
local ranges = require "talus.rules.challenge.ranges"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"
local types = require "talus.rules.challenge.types"

local EVENT_FORMAT = 1
local PUBLIC_FIELDS =
  { "challenge", "approach", "actor", "status", "outcome", "reason", "achieved", "timeSpent", "energySpent" }

---@param game Challenge.Game
local function addSelectors(game)
  local selectors, sheets = game.selectors, game.sheets
  selectors.energy, selectors.goal = sheets.energy, sheets.goal

  function selectors.attributeScore(state, profile, attribute)
    return sheets.score(state, profile, ranges.checked(ranges.ATTRIBUTE_NAME, attribute, "attribute"))
  end

  function selectors.skillScore(state, profile, skill) return sheets.skillScore(state, profile, skill) end

  function selectors.traits(state, profile) return talus.toTable(sheets.own(state, profile, "traits")) end

  function selectors.seconds(state) return slice.read(state).seconds end

  function selectors.profileOf(state, entity)
    slice.read(state) -- It refuses what is no state.
    return game.defined.profileOf[ranges.checked(form.text, entity, "entity")]
  end
end

---@param game Challenge.Game
return function(game)
  local actions, thunks, sheets = game.actions, game.thunks, game.sheets
  addSelectors(game)

  function actions.setAttribute(profile, attribute, score)
    return { type = types.SET_ATTRIBUTE, profile = profile, attribute = attribute, score = score }
  end
  thunks[types.SET_ATTRIBUTE] = function(dispatch, getState, action)
    -- Energy is pinned, or it would follow `ht` up.
    local fields = { energy = sheets.energy(getState(), action.profile) }
    ranges.checked(ranges.ATTRIBUTE_NAME, action.attribute, "attribute")
    fields[action.attribute] = ranges.checked(ranges.ATTRIBUTE, action.score, "score")
    dispatch(sheets.change(action.profile, fields))
    dispatch(sheets.change(action.profile, { energy = sheets.energy(getState(), action.profile) }))
  end

  function actions.advance(challenge) return { type = types.ADVANCE, challenge = challenge } end
  thunks[types.ADVANCE] = function(dispatch, getState, action)
    local revision = sheets.goal(getState(), action.challenge).revision + 1
    dispatch(
      slice.change({ "goals", action.challenge }, { revision = ranges.checked(ranges.COUNT, revision, "the revision") })
    )
    return revision
  end

  function actions.spendTime(seconds) return { type = types.SPEND_TIME, seconds = seconds } end
  thunks[types.SPEND_TIME] = function(dispatch, getState, action)
    local seconds = slice.read(getState()).seconds + ranges.checked(ranges.TIME, action.seconds, "seconds")
    dispatch(slice.change({}, { seconds = ranges.checked(ranges.COUNT, seconds, "the ledger") }))
  end

  function actions.seed(seed) return { type = types.SEED, seed = seed } end
  thunks[types.SEED] = function(dispatch, _, action)
    dispatch(talus.actions.reseed(ranges.checked(ranges.SEED, action.seed, "seed")))
  end

  function actions.publish(result) return { type = types.PUBLISH, result = result } end
  thunks[types.PUBLISH] = function(dispatch, _, action)
    local result = action.result
    local data = { EVENT_FORMAT } ---@type any[]
    approaches.ofResult(game.defined, result)
    for i, field in ipairs(PUBLIC_FIELDS) do
      data[i + 1] = result[field] or talus.null
    end
    dispatch(talus.actions.emit("rpg.result", data))
  end
end
