-- A push-your-luck dice game. A diver has three dives to bring up enough pearls for a necklace. Each fathom deeper
-- costs a die of breath, and holds one pearl more than the last. If her breath runs out, she drops the dive's pearls.
--
--   talus solve content/pearls.lua
--   talus sim content/pearls.lua --sweep policy.diver=random,cautious,best
local talus = require "talus"

local d6 = talus.dice "d6"

local BREATH = 12

local function step(dispatch, getState)
  local dive = getState().pearls.dive
  if dive.bag > 0 and talus.choose("diver", { "deeper", "surface" }, { name = "dive" }) == "surface" then
    return dispatch { type = "pearls/surface", keeps = dive.bag }
  end
  local cost = d6()
  dispatch(cost < dive.breath and { type = "pearls/descend", cost = cost } or { type = "pearls/surface", keeps = 0 })
end

local function newDive() return { depth = 0, breath = BREATH, bag = 0 } end

---@param params table
---@return talus.Slice
local function pearlsSlice(params)
  return talus.slice {
    name = "pearls",
    initial = { divesLeft = params.dives, kept = 0, dive = newDive() },
    on = {
      ["pearls/descend"] = function(game, action)
        local dive = game.dive
        dive.depth, dive.breath = dive.depth + 1, dive.breath - action.cost
        dive.bag = dive.bag + dive.depth
      end,
      ["pearls/surface"] = function(game, action)
        game.divesLeft, game.kept, game.dive = game.divesLeft - 1, game.kept + action.keeps, newDive()
      end,
    },
    thunks = { ["pearls/step"] = step },
  }
end

return {
  params = { dives = 3, necklace = 15 },

  setup = function(params) return talus.createStore { slices = { pearlsSlice(params) } } end,

  goal = function(params)
    local function hasEnough(state) return state.pearls.kept >= params.necklace end
    return {
      action = { type = "pearls/step" },
      repeatUntil = function(state) return hasEnough(state) or state.pearls.divesLeft == 0 end,
      score = hasEnough,
      maximise = "diver",
    }
  end,

  policies = {
    cautious = function(_, state) return state.pearls.dive.breath > 4 and "deeper" or "surface" end,
  },
}
