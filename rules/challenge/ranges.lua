-- The numbers and names that the module takes, and how it refuses others.
local form = require "talus.rules.form"

local ATTRIBUTES = { "st", "dx", "iq", "ht", "will", "perception" }
local LARGEST_COUNT = 2147483647

local ranges = {
  ERROR = "RpgError",
  ATTRIBUTES = ATTRIBUTES,
  DISCLOSURES = { "ability", "calculation", "chance", "costs", "availability", "outcome", "dice", "opposition" },

  ATTRIBUTE_NAME = form.oneOf(ATTRIBUTES),
  ATTRIBUTE = form.whole(1, 100),
  POINTS = form.whole(0, 10000),
  TIME = form.whole(0, 86400),
  ENERGY = form.whole(0, 1000),
  MODIFIER = form.whole(-500, 500),
  SCORE = form.whole(-1000, 1000),
  COUNT = form.whole(0, LARGEST_COUNT),
  SEED = form.whole(1, LARGEST_COUNT - 1),
}

---@generic V
---@param shape Form
---@param value V
---@param path string
---@return V
function ranges.checked(shape, value, path)
  form.check(ranges.ERROR, shape, value, path)
  return value
end

---@generic V
---@param known table<string, V>
---@param noun string
---@param id any
---@return V
function ranges.find(known, noun, id) return known[id] or ranges.checked(form.among(known, noun), id, noun) end

return ranges
