-- Why an ability can't be used, in words.
local talus = require "talus"

local SENTENCES = {
  dead = false,
  unknown = false,
  no_target = "%s needs a living target",
  no_cell = "%s can't be aimed there",
  range = "%s can't reach so far",
  sight = "%s needs a clear view",
  gate = "%s can't be used now",
  cooldown = "%s is not ready yet",
}

---@class Abilities.Refusal
---@field reason string
---@field sentence? string Nil if it depends on the actor.
---@field name string The ability's.

local refusals = {}

---@param pack talus.Pack
---@param entry table
---@return table<string|integer, Abilities.Refusal> refusals By what its programs give: a reason, or a cost's position.
function refusals.of(pack, entry)
  local name, all = entry.name or entry.id, {}
  for reason, sentence in pairs(SENTENCES) do
    all[reason] = { reason = reason, sentence = sentence and sentence:format(name) or nil, name = name }
  end
  for position, id in ipairs(talus.keys(entry.costs or {})) do
    local sentence = ("%s needs more %s"):format(name, pack:get("resources", id).name or id)
    all[position] = { reason = "cost", sentence = sentence, name = name }
  end
  return all
end

---@param state table
---@param actor string
---@param refusal Abilities.Refusal
---@return false
---@return string reason
---@return string? sentence
function refusals.explain(state, actor, refusal)
  if refusal.sentence then return false, refusal.reason, refusal.sentence end
  local user, reason, sentence = talus.world.selectors.living(state, actor)
  if not user then return false, reason or refusal.reason, sentence end
  return false, refusal.reason, ("%s does not know %s"):format(user.name, refusal.name)
end

return refusals
