-- The selectors that every game has. An extension adds its own.
local records = require "talus.rules.challenge.records"
local resolve = require "talus.rules.challenge.resolve"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"

---@param game Challenge.Game
---@return table<string, function>
return function(game)
  local lookup = game.lookup
  ---@class Challenge.Selectors
  ---`energy(state, profile)` returns the energy that a profile has left.
  ---@field energy function
  ---`goal(state, challenge)` returns whether a challenge is `completed`, and its `revision`.
  ---@field goal function
  local selectors = { energy = lookup.energy, goal = lookup.goal }

  ---Returns an approach's `status`, `reason` and costs without trying it; and if it is ready, its scores and `odds`.
  function selectors.assess(state, profile, challenge, approach)
    return resolve.assess(game, state, profile, challenge, approach)
  end

  ---Returns a profile's score in an attribute.
  function selectors.attributeScore(state, profile, attribute)
    return lookup.score(state, profile, records.validateAttribute(attribute, "attribute"))
  end

  ---Returns a profile's score in a skill, or nil where training is required.
  function selectors.skillScore(state, profile, skill) return lookup.skillScore(state, profile, skill) end

  ---Returns a copy of the list of a profile's traits.
  function selectors.traits(state, profile) return talus.toTable(lookup.own(state, profile, "traits")) end

  ---Returns the seconds that have been spent, on attempts and by `spendTime`.
  function selectors.seconds(state) return slice.read(state).seconds end

  ---Returns the id of the profile whose `actor` is that entity, or nil.
  function selectors.profileOf(state, entity)
    slice.read(state) -- The state is read only so that a wrong first argument raises, as in the other selectors.
    return game.defined.profileOf[records.validateText(entity, "entity")]
  end

  return selectors
end
