-- Whom an ability reaches.
local common = require "talus.rules.common"
local talus = require "talus"

local targets = {}

---In id order.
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
  common.spendOn(seen)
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
