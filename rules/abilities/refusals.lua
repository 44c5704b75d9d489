-- Why an ability can't be used, in words.
local talus = require "talus"

local SENTENCES = {
  no_target = "%s needs a living target",
  no_cell = "%s can't be aimed there",
  range = "%s can't reach so far",
  sight = "%s needs a clear view",
  gate = "%s can't be used now",
  cooldown = "%s is not ready yet",
}

---@param state table
---@param entry table
---@param refusal string|boolean[] What `obstacles.refusal` gives.
---@return false
---@return string reason
---@return string sentence
return function(state, entry, refusal)
  local name = entry.name or entry.id
  if type(refusal) == "string" then return false, refusal, SENTENCES[refusal]:format(name) end
  local position = 1
  while refusal[position] do
    position = position + 1
  end
  local resource = talus.content.get(state, "resources", talus.keys(entry.costs)[position])
  return false, "cost", ("%s needs more %s"):format(name, resource.name or resource.id)
end
