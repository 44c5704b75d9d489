-- Resolving one goal among many that have been tried, over the same among few.
-- Usage: lua5.4 resolve.lua, with Talus on the search paths.
local Challenge = require "talus.rules.challenge"
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local function resolver(size)
  local challenges, attempts = {}, {}
  for i = 1, size do
    local approach = { id = "force", attribute = "st", timeCost = 1, completesChallenge = false }
    challenges[i] = { id = "g" .. i, approaches = { approach } }
    attempts[i] = { profile = "ada", challenge = "g" .. i, approach = "force" }
  end
  local rpg = Challenge.define { profiles = { { id = "ada" } }, challenges = challenges, attempts = attempts }
  local store = talus.createStore { slices = { rpg.slice } }
  for i = 1, size do
    store:dispatch(rpg.actions.resolve("ada", "g" .. i, "force"))
  end
  return function()
    for _ = 1, 5000 do
      store:dispatch(rpg.actions.advance "g7")
      assert(store:dispatch(rpg.actions.resolve("ada", "g7", "force")).status == "resolved")
    end
  end
end

print(("resolve %.4f"):format(timing.ratio(resolver(10000), resolver(10))))
