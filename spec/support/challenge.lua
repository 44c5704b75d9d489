-- A small game of challenges: Ada, with lockwork at 12, may try each way through one hatch.
local Challenge = require "talus.rules.challenge"
local talus = require "talus"
local testing = require "talus.testing"

local challenge = {}

function challenge.definitions()
  local approaches = {
    { id = "pick", skill = "lockwork", timeCost = 60, energyCost = 1 },
    { id = "force", attribute = "st" },
    { id = "talk", skill = "lockwork", opponent = "guard", oppositionAttribute = "will", timeCost = 5 },
    { id = "key", automatic = true, timeCost = 2 },
    { id = "decode", skill = "ciphers" },
  }
  local attempts = {}
  for i, approach in ipairs(approaches) do
    attempts[i] = { profile = "ada", challenge = "hatch", approach = approach.id }
  end
  return {
    skills = {
      { id = "lockwork", attribute = "dx", difficulty = 1, defaultPenalty = -5 },
      { id = "ciphers", attribute = "iq", difficulty = 0 },
    },
    traits = { { id = "steady", modifierFor = function(c) return c.skill == "lockwork" and 1 or 0 end } },
    profiles = {
      { id = "ada", actor = "ada_1", dx = 12, skills = { { skill = "lockwork", points = 2 } } },
      { id = "guard" },
    },
    challenges = { { id = "hatch", approaches = approaches } },
    attempts = attempts,
  }
end

--- `change(definitions, approachesById, ada)` may alter it first.
function challenge.define(change)
  local definitions, byId = challenge.definitions(), {}
  for _, approach in ipairs(definitions.challenges[1].approaches) do
    byId[approach.id] = approach
  end
  if change then change(definitions, byId, definitions.profiles[1]) end
  return Challenge.define(definitions)
end

function challenge.new(change)
  local rpg = challenge.define(change)
  local store = talus.createStore { slices = { rpg.slice }, history = 5 }
  local game = { rpg = rpg, store = store, state = store:getState() }
  function game.resolve(approach) return rpg.actions.resolve("ada", "hatch", approach) end
  function game.assess(approach) return rpg.selectors.assess(game.state, "ada", "hatch", approach) end
  function game.act(name, ...) return store:dispatch(rpg.actions[name](...)) end
  function game.read(name, ...) return rpg.selectors[name](game.state, ...) end
  function game.force(...) testing.forceDice(store, { ... }) end
  function game.try(approach, ...)
    game.force(...)
    return store:dispatch(game.resolve(approach))
  end
  return game
end

return challenge
