-- Finding the approach that a caller names, by its ids or by a result, and refusing what names none.
local form = require "talus.rules.form"
local ranges = require "talus.rules.challenge.ranges"
local talus = require "talus"

local IS_RESULT = form.is("what resolve returned", function(value) return form.isTable(value) and value.status end)
local PUBLIC = form.record({
  status = form.oneOf { "resolved", "reused", "blocked", "complete" },
  timeSpent = ranges.TIME,
  energySpent = ranges.ENERGY,
}, {
  actor = form.text,
  outcome = form.oneOf { "success", "costly-success", "setback", "complication", "tie" },
  reason = form.text,
  achieved = form.boolean,
})

local approaches = {}

---@param defined Challenge.Definitions
---@param profile any
---@param challenge any
---@param approachId any
---@return table approach
function approaches.find(defined, profile, challenge, approachId)
  ranges.find(defined.profiles, "profile", profile)
  local approach =
    ranges.find(ranges.find(defined.challenges, "challenge", challenge).approaches, "approach", approachId)
  if not approach.slots[profile] then
    local message = '%s has no slot for this; add { profile = "%s", challenge = "%s", approach = "%s" } to attempts'
    talus.raise(ranges.ERROR, message:format(profile, profile, challenge, approachId), "attempts")
  end
  return approach
end

---@param defined Challenge.Definitions
---@param result any
---@return table approach
function approaches.ofResult(defined, result)
  ranges.checked(IS_RESULT, result, "result")
  local public = {}
  for _, field in ipairs { "status", "timeSpent", "energySpent", "actor", "outcome", "reason", "achieved" } do
    public[field] = result[field]
  end
  ranges.checked(PUBLIC, public, "result")
  return approaches.find(defined, result.profile, result.challenge, result.approach)
end

return approaches
