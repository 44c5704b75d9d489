-- `state.abilities[id]` is an Abilities.Record, once there is anything to keep.
local talus = require "talus"
local thunks = require "talus.rules.abilities.thunks"
local types = require "talus.rules.abilities.types"

---@param abilities table
---@param id string
---@return Abilities.Record
local function recordOf(abilities, id)
  if type(id) ~= "string" then talus.raise("invalid_action", "the actor must be an entity's id", "action.actor") end
  abilities[id] = abilities[id] or { known = {}, readyAt = {} }
  return abilities[id]
end

---@param isKnown boolean
---@return fun(abilities: table, action: talus.Action)
local function setKnown(isKnown)
  return function(abilities, action)
    recordOf(abilities, action.actor).known[talus.content.get(abilities, "abilities", action.ability).id] = isKnown
  end
end

return talus.slice {
  name = "abilities",
  on = {
    [types.LEARN] = setKnown(true),
    [types.FORGET] = setKnown(false),
    ["world/spawn"] = function(abilities, action)
      for _, ability in talus.ipairs(action.abilities ~= talus.null and action.abilities or {}) do
        recordOf(abilities, action.id).known[ability] = true
      end
    end,
    ["world/despawn"] = function(abilities, action) abilities[action.id] = nil end,
  },
  thunks = thunks,
  contentIds = function(abilities)
    local ids = {}
    for _, record in talus.pairs(abilities) do
      for ability in talus.pairs(record.known) do
        ids[#ids + 1] = ability
      end
    end
    return { abilities = ids }
  end,
}
