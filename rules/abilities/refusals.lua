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

---@type fun(state: table, id: string): table<string|integer, string> By refusal.
local sentencesOf = talus.content.memo(function(pack, entry)
  local name, sentences = entry.name or entry.id, {}
  for reason, sentence in pairs(SENTENCES) do
    sentences[reason] = sentence:format(name)
  end
  for position, id in ipairs(talus.keys(entry.costs or {})) do
    sentences[position] = ("%s needs more %s"):format(name, pack:get("resources", id).name or id)
  end
  return sentences
end, "abilities")

---@param state table
---@param actor string
---@param ability string
---@param refusal string|integer What the ability's programs give.
---@return false
---@return string reason
---@return string? sentence
return function(state, actor, ability, refusal)
  if refusal == "dead" or refusal == "unknown" then
    local user, reason, sentence = talus.world.selectors.living(state, actor)
    if not user then return false, reason or refusal, sentence end
    local entry = talus.content.get(state, "abilities", ability)
    return false, refusal, ("%s does not know %s"):format(user.name, entry.name or entry.id)
  end
  return false, SENTENCES[refusal] and refusal --[[@as string]] or "cost", sentencesOf(state, ability)[refusal]
end
