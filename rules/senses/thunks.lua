local internal = require "talus.rules.senses.internal_types"
local selectors = require "talus.rules.senses.selectors"
local talus = require "talus"
local types = require "talus.rules.senses.types"

local validateWatch = talus.validator({
  type = "record",
  fields = {
    { name = "type", type = "string" },
    { name = "id", type = "entity", required = true },
    { name = "radius", type = "union", types = { { type = "whole", min = 0 }, "string" }, required = true },
  },
}, "invalid_action")

---@param a talus.Place
---@param b talus.Place
---@return boolean
local function isSamePlace(a, b) return a[1] == b[1] and a[2] == b[2] and a[3] == b[3] end

---@param state table
---@param id string
---@return table<string, Senses.Sighting|false> changes False for one that is forgotten.
local function compareSightings(state, id)
  local known, changes, isVisible = selectors.lastSeen(state, id), {}, {}
  for _, other in ipairs(selectors.visible(state, id)) do
    local entity, old = state.world.entities[other], known[other]
    isVisible[other] = true
    if not (old and isSamePlace(old.position, entity.position)) then
      changes[other] = { position = entity.position, from = entity.from }
    end
  end
  for other, old in talus.pairs(known) do
    if not isVisible[other] and selectors.sees(state, id, old.position) then changes[other] = false end
  end
  return changes
end

---@param dispatch talus.Dispatch
---@param state table
---@param id string
---@param isWhole? boolean It is shown all of the map.
local function look(dispatch, state, id, isWhole)
  local cells, map = selectors.sight(state, id)
  if not cells then return end
  local grid = state.world.maps[map]
  if isWhole then cells = talus.space.area(grid, "square", { 1, 1 }) end
  dispatch {
    type = internal.SEE,
    id = id,
    map = map,
    grid = grid,
    cells = cells,
    sightings = compareSightings(state, id),
  }
end

return {
  ---@type table<string, talus.Reaction>
  byType = {
    -- A reducer can't see the world, so this checks the action. Raising rolls back what the reducer wrote.
    [types.WATCH] = function(_, getState, action)
      validateWatch(action, "action")
      if type(action.radius) == "string" then talus.content.get(getState(), "derivedStats", action.radius) end
      if getState().world.entities[action.id] then return end
      talus.raise("invalid_action", "there is no such entity; spawn it first", "action.id")
    end,
    [types.LOOK] = function(dispatch, getState, action) look(dispatch, getState(), action.id) end,
    [types.REVEAL] = function(dispatch, getState, action) look(dispatch, getState(), action.id, true) end,
  },

  ---@type talus.ThunkFunction
  settle = function(dispatch, getState)
    for id in talus.pairs(getState().senses) do
      look(dispatch, getState(), id)
    end
  end,
}
