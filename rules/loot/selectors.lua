local talus = require "talus"

local selectors = {}

---The loot table of an entity's monster, if it has one.
---@param state table
---@param id string
---@return string?
function selectors.tableOf(state, id)
  local entity = talus.sliceOf(state, "world").entities[id]
  local from = entity and entity.from
  local monster = from and talus.content.entry(state, "monsters", from)
  return monster and monster.loot
end

---Returns true if the receiver can be given loot; or false, `absent` and a sentence. The dead may receive: that is how
---a corpse gets its loot. An unknown table raises.
---@param state table
---@param lootTable string
---@param receiver string
---@return boolean, string?, string?
function selectors.canRoll(state, lootTable, receiver)
  talus.content.get(state, "lootTables", lootTable)
  local _, reason, sentence = talus.world.selectors.living(state, receiver)
  if reason == "absent" then return false, reason, sentence end
  return true
end

return selectors
