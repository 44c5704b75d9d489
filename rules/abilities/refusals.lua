-- Why an ability can't be used. Its programs give a number for that, which costs less to bring out of the core than a
-- string does: the position of a cost that it can't pay, or else a negative code.
local talus = require "talus"

local REASONS = {
  { "dead" },
  { "unknown" },
  { "no_target", "%s needs a living target" },
  { "no_cell", "%s can't be aimed there" },
  { "range", "%s can't reach so far" },
  { "sight", "%s needs a clear view" },
  { "gate", "%s can't be used now" },
  { "cooldown", "%s is not ready yet" },
}

---@class Abilities.Refusal
---@field reason string
---@field sentence? string Nil if it depends on the actor.
---@field name string The ability's.

local refusals = {
  ---@type table<string, integer>
  CODES = {},
}
for i, reason in ipairs(REASONS) do
  refusals.CODES[reason[1]] = -i
end

---@param pack talus.Pack
---@param entry table
---@return table<integer, Abilities.Refusal>
function refusals.byNumber(pack, entry)
  local name, all = entry.name or entry.id, {}
  for i, reason in ipairs(REASONS) do
    all[-i] = { reason = reason[1], sentence = reason[2] and reason[2]:format(name), name = name }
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
