-- The d20 check. A 1 or a 20 counts only as its number.
local form = require "talus.rules.form"
local talus = require "talus"
local terms = require "talus.rules.narrative.terms"

local BACKGROUND = "narrative/background"
local NOTATION = { [-1] = "2d20kl1", [0] = "1d20", [1] = "2d20kh1" }
local ROLLED = "{{ability}} check against {{dc}}: rolled {{natural}}, for a total of {{total}}: %s"
local OBVIOUS = "{{ability}} check: an obvious %s"
local RESULT_FIELDS = { natural = true, roll = true, dice = true, total = true, result = true, success = true }

local SOURCES = form.is(
  "true, false or a count of sources",
  function(value) return type(value) == "boolean" or type(value) == "number" and value >= 0 and value % 1 == 0 end
)

local check = { ABILITY = form.oneOf(terms.ABILITIES), DC = form.oneOf(terms.DCS), SCORE = form.whole(1, 30) }

---What an attempt may add to its intention's check.
check.CIRCUMSTANCES = {
  modifiers = form.modifiers,
  advantage = SOURCES,
  disadvantage = SOURCES,
}

local optional =
  { dc = check.DC, score = check.SCORE, obvious = form.oneOf { "success", "failure" }, background = form.boolean }
for name, field in pairs(check.CIRCUMSTANCES) do
  optional[name] = field
end
local CHECK = form.record(
  { ability = check.ABILITY },
  optional,
  function(name)
    return RESULT_FIELDS[name] and "the store rolls every check; if the fiction settles it, use `obvious`" or nil
  end
)

---@param fields any
local function validate(fields)
  form.raiseAll("invalid_check", function(fault)
    CHECK(fields, "check", fault)
    for _, name in ipairs(form.isTable(fields) and not fields.obvious and { "score", "dc" } or {}) do
      if fields[name] == nil then fault("check." .. name, "is missing") end
    end
  end)
end

---@param sources? boolean|integer
---@return integer
local function any(sources) return sources and sources ~= 0 and 1 or 0 end

---@param fields Narrative.Check
---@return integer edge 1 with advantage alone, -1 with disadvantage alone.
---@return number bonus
local function footing(fields)
  local modifiers = fields.modifiers and talus.sum(fields.modifiers, "amount") or 0
  return any(fields.advantage) - any(fields.disadvantage), math.floor((fields.score - 10) / 2) + modifiers
end

local cups = { [true] = {}, [false] = {} }
for edge, notation in pairs(NOTATION) do
  cups[false][edge], cups[true][edge] = talus.dice(notation), talus.dice(notation, { stream = BACKGROUND })
end

---@param dispatch talus.Dispatch
---@param _ any
---@param fields Narrative.Check
---@return Narrative.Result
function check.run(dispatch, _, fields)
  validate(fields)
  local result = { success = fields.obvious == "success", dice = {} }
  if not fields.obvious then
    local edge, bonus = footing(fields)
    local roll = cups[fields.background or false][edge]:roll()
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
  validate(fields)
  if fields.obvious then return fields.obvious == "success" and 1 or 0 end
  local edge, bonus = footing(fields)
  local faces = math.max(0, math.min(20, 21 - math.ceil(fields.dc - bonus)))
  return (edge == 0 and faces * 20 or edge < 0 and faces * faces or 400 - (20 - faces) * (20 - faces)) / 400
end

return check
