local selectors = require "talus.rules.senses.selectors"
local talus = require "talus"

---@param state table
---@param id? string
---@return boolean
local function isOnAMap(state, id)
  local position = (state.world.entities[id] or {}).position
  return talus.isView(position) and position[3] ~= nil
end

---A store's `worldLog`. A line is for the watchers who see whom it is about, and is dropped if none does. One that is
---about nobody on a map is for everyone.
---@type talus.WorldLog
return function(state, line)
  local watchers = talus.sliceOf(state, "senses")
  if type(line) ~= "table" then
    talus.raise("invalid_argument", "worldLog is for the store to call; pass it as that option")
  end
  local subject, audience = line.target or line.source, {}
  if not isOnAMap(state, subject) then return true end
  for id in talus.pairs(watchers) do
    if selectors.sees(state, id, subject) then audience[#audience + 1] = id end
  end
  return audience
end
