-- Whom an ability reaches.
local talus = require "talus"

-- A pack can make the game look for targets any number of times, so each entity that is looked at costs steps.
local STEPS_PER_ENTITY = 16

local targets = {}

---The living entities that the targeting reaches, in id order.
---@param state table
---@param actor string
---@param targeting "allEnemies"|"allAllies"|"all"
---@param most? integer
---@return string[]
function targets.living(state, actor, targeting, most)
  local entities, found = state.world.entities, {}
  local side, seen = entities[actor].side, 0
  for id, entity in talus.pairs(entities) do
    seen = seen + 1
    if entity.alive and (targeting == "all" or (entity.side == side) == (targeting == "allAllies")) then
      found[#found + 1] = id
      if #found == most then break end
    end
  end
  talus.spend(seen * STEPS_PER_ENTITY)
  return found
end

---@param state table
---@param actor string
---@param targeting string
---@param chosen? string
---@return string[]
function targets.of(state, actor, targeting, chosen)
  if targeting == "self" then return { actor } end
  if targeting == "single" then return { chosen } end
  if targeting == "none" then return {} end
  return targets.living(state, actor, targeting)
end

return targets
