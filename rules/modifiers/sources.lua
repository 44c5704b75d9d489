-- An entity's equipment and conditions, which modify both its checks and its stats.
local talus = require "talus"

---Visits equipment in the order of its slots, then conditions in id order. A save may hold an id that the pack no
---longer has, and that is skipped.
---@param state table
---@param actor string
---@param visit fun(entry: table, magnitude: number?)
return function(state, actor, visit)
  local entity = state.world.entities[actor]
  for _, id in talus.pairs(state.world.equipment[actor]) do
    local item = talus.content.entry(state, "items", id)
    if item then visit(item) end
  end
  for id in talus.pairs(entity.conditions) do
    local condition, applied = talus.content.entry(state, "conditions", id), entity.applied and entity.applied[id]
    if condition then visit(condition, applied and applied.magnitude or 1) end
  end
end
