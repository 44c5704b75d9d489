-- The numbers that the module takes, and how it refuses others.
local form = require "talus.rules.form"
local types = require "talus.rules.challenge.types"

local ranges = {
  ATTRIBUTE_NAME = form.oneOf(types.ATTRIBUTES),
  ATTRIBUTE = form.whole(1, 100),
  POINTS = form.whole(0, 10000),
  TIME = form.whole(0, 86400),
  ENERGY = form.whole(0, 1000),
  MODIFIER = form.whole(-500, 500),
  SCORE = form.whole(-1000, 1000),
  COUNT = form.whole(0, types.LARGEST_COUNT),
}

---@generic V
---@param shape Form
---@param value V
---@param path string
---@return V
function ranges.checked(shape, value, path)
  form.check(types.ERROR, shape, value, path)
  return value
end

---@generic V
---@param known table<string, V>
---@param noun string
---@param id any
---@return V
function ranges.find(known, noun, id) return known[id] or ranges.checked(form.among(known, noun), id, noun) end

return ranges
