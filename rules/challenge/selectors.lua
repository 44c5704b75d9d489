-- The selectors that every game has. An extension adds its own.
local records = require "talus.rules.challenge.records"
local resolve = require "talus.rules.challenge.resolve"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"

---@param game Challenge.Game
---@return table<string, function>
return function(game)
  local lookup = game.lookup
  local selectors = { energy = lookup.energy, goal = lookup.goal }

  function selectors.assess(state, profile, challenge, approach)
    return resolve.assess(game, state, profile, challenge, approach)
  end

  function selectors.attributeScore(state, profile, attribute)
    return lookup.score(state, profile, records.validateAttribute(attribute, "attribute"))
  end

  function selectors.skillScore(state, profile, skill) return lookup.skillScore(state, profile, skill) end

  function selectors.traits(state, profile) return talus.toTable(lookup.own(state, profile, "traits")) end

  function selectors.seconds(state) return slice.read(state).seconds end

  function selectors.profileOf(state, entity)
    slice.read(state) -- The state is read only so that a wrong first argument raises, as in the other selectors.
    return game.defined.profileOf[records.validateText(entity, "entity")]
  end

  return selectors
end
