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
---@param actor string
---@param entry table
---@param refusal string|boolean[] What the ability's programs give.
---@return false
---@return string reason
---@return string? sentence
return function(state, actor, entry, refusal)
  local name = entry.name or entry.id
  if refusal == "dead" or refusal == "unknown" then
    local user, reason, sentence = talus.world.selectors.living(state, actor)
    return false, reason or refusal, user and ("%s does not know %s"):format(user.name, name) or sentence
  end
  if type(refusal) == "string" then return false, refusal, SENTENCES[refusal]:format(name) end
  local position = 1
  while refusal[position] do
    position = position + 1
  end
  local resource = talus.content.get(state, "resources", talus.keys(entry.costs)[position])
  return false, "cost", ("%s needs more %s"):format(name, resource.name or resource.id)
end
