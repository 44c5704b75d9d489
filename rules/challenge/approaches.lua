-- Finding the approach that a caller names, by its ids or by a result, and refusing what names none.
local records = require "talus.rules.challenge.records"
local talus = require "talus"

local approaches = {}

---@param defined Challenge.Definitions
---@param profile any
---@param challenge any
---@param approachId any
---@return table approach
function approaches.find(defined, profile, challenge, approachId)
  records.find(defined.profiles, "profile", profile)
  local approach =
    records.find(records.find(defined.challenges, "challenge", challenge).approaches, "approach", approachId)
  if not approach.slots[profile] then
    local message = '%s has no slot for this; add { profile = "%s", challenge = "%s", approach = "%s" } to attempts'
    talus.raise(records.ERROR, message:format(profile, profile, challenge, approachId), "attempts")
  end
  return approach
end

---@param defined Challenge.Definitions
---@param result any
---@return table approach
function approaches.ofResult(defined, result)
  if not (records.isTable(result) and result.status) then records.refuse(result, "result", "what resolve returned") end
  local public = {}
  for _, field in ipairs { "status", "timeSpent", "energySpent", "actor", "outcome", "reason", "achieved" } do
    public[field] = result[field]
  end
  records.validatePublicResult(public, "result")
  return approaches.find(defined, result.profile, result.challenge, result.approach)
end

return approaches
