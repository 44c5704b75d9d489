-- Who knows which ability.
local behaviours = require "talus.rules.abilities.behaviours"
local talus = require "talus"

local living = talus.world.selectors.living

local knowledge = {}

---Returns whether the actor knows the ability.
---@param state table
---@param actor string
---@param ability string
---@return boolean
function knowledge.knows(state, actor, ability)
  local record = talus.sliceOf(state, "abilities")[actor]
  local known = record and record.known[ability]
  if known == nil then known = behaviours.of(state, actor).known[ability] end
  return known == true
end

---True if the actor is alive and knows it; or else false, a reason and a sentence.
---@param state table
---@param actor string
---@param entry table
---@return boolean, string?, string?
function knowledge.mayTry(state, actor, entry)
  local user, reason, sentence = living(state, actor)
  if not user then return false, reason, sentence end
  if knowledge.knows(state, actor, entry.id) then return true end
  return false, "unknown", ("%s does not know %s"):format(user.name, entry.name or entry.id)
end

return knowledge
