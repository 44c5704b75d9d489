-- What an entity wears and bears, which modifies both its checks and its stats.
local common = require "talus.rules.common"
local talus = require "talus"

---Equipment in the order of its slots, then conditions in id order. What the pack has lost is passed over.
---@param state table
---@param actor string
---@param visit fun(entry: table, magnitude: number?)
return function(state, actor, visit)
  local entity = state.world.entities[actor]
  for _, id in talus.pairs(state.world.equipment[actor]) do
    local item = common.find(state, "items", id)
    if item then visit(item) end
  end
  for id in talus.pairs(entity.conditions) do
    local condition, applied = common.find(state, "conditions", id), entity.applied and entity.applied[id]
    if condition then visit(condition, applied and applied.magnitude or 1) end
  end
end
