-- The d20 check. A 1 or a 20 counts only as its number.
local records = require "talus.rules.narrative.records"
local talus = require "talus"

local BACKGROUND_STREAM = "narrative/background"
local NOTATION = { [-1] = "2d20kl1", [0] = "1d20", [1] = "2d20kh1" }
local ROLLED = "{{ability}} check against {{dc}}: rolled {{natural}}, for a total of {{total}}: %s"
local OBVIOUS = "{{ability}} check: an obvious %s"

local check = {}

---@param sources? boolean|integer
---@return integer
local function any(sources) return sources and sources ~= 0 and 1 or 0 end

---@param fields Narrative.Check
---@return integer advantage 1 with advantage alone, -1 with disadvantage alone, and otherwise 0.
---@return number bonus
local function advantageAndBonus(fields)
  local modifiers = fields.modifiers and talus.sum(fields.modifiers, "amount") or 0
  return any(fields.advantage) - any(fields.disadvantage), math.floor((fields.score - 10) / 2) + modifiers
end

-- The prepared dice, by whether the check is in the background, and then by advantage.
local cups = { [true] = {}, [false] = {} }
for advantage, notation in pairs(NOTATION) do
  cups[false][advantage], cups[true][advantage] =
    talus.dice(notation), talus.dice(notation, { stream = BACKGROUND_STREAM })
end

---@param dispatch talus.Dispatch
---@param _ any
---@param fields Narrative.Check
---@return Narrative.Result
function check.run(dispatch, _, fields)
  records.validateCheck(fields, "check")
  local result = { success = fields.obvious == "success", dice = {} }
  if not fields.obvious then
    local advantage, bonus = advantageAndBonus(fields)
    local roll = cups[fields.background or false][advantage]:roll()
    result.natural, result.dice, result.total = roll.total, roll.dice, roll.total + bonus
    result.margin = result.total - fields.dc
    result.success = result.margin >= 0
  end
  local template = (fields.obvious and OBVIOUS or ROLLED):format(result.success and "success" or "failure")
  local data = { ability = fields.ability, dc = fields.dc, natural = result.natural, total = result.total }
  dispatch(talus.log.actions.add(template, data, fields.background and { audience = "gm" } or nil))
  return result
end

---The exact probability that a check succeeds.
---@param fields Narrative.Check
---@return number
function check.chance(fields)
  records.validateCheck(fields, "check")
  if fields.obvious then return fields.obvious == "success" and 1 or 0 end
  local advantage, bonus = advantageAndBonus(fields)
  local faces = math.max(0, math.min(20, 21 - math.ceil(fields.dc - bonus)))
  return (advantage == 0 and faces * 20 or advantage < 0 and faces * faces or 400 - (20 - faces) * (20 - faces)) / 400
end

return check
