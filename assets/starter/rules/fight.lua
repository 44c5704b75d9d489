-- The pack's fight, in a store of your own. A game's rules in Lua are further slices of that store.
local Encounters = require "talus.rules.encounters"
local talus = require "talus"

local Fight = {}

---A store in which the fight is about to begin.
---@return talus.Store
function Fight.new()
  local slices = {}
  for _, slice in ipairs(Encounters.slices) do
    slices[#slices + 1] = slice
  end
  local store = talus.createStore {
    content = talus.content.load "content",
    slices = slices,
    seed = talus.newSeed(), -- A fixed number here would give the same dice in every game.
    strict = true,
  }
  store:dispatch(Encounters.actions.start "skirmish")
  return store
end

---The first creature that was made from a monster's entry.
---@param store talus.Store
---@param monster string
---@return string id
function Fight.find(store, monster)
  for id, entity in talus.pairs(store:getState().world.entities) do
    if entity.from == monster then return id end
  end
  error("the fight has no " .. monster)
end

return Fight
