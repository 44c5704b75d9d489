-- A check as part of a linked program. It rolls, lets `before` rules change the numbers, and then judges.
local Modifiers = require "talus.rules.modifiers"
local talus = require "talus"
local types = require "talus.rules.checks.types"

local B = talus.dsl.build

local PARTIES, USUAL_NUMBER = { "actor", "target" }, 8
local TOTAL = B.add(B.ref "intent.roll", B.ref "intent.bonus")
local REACHES = B.gte(TOTAL, B.ref "intent.against")

local programs = {}

---@param success any
---@param critical any
---@return table
local function result(success, critical)
  return {
    object = {
      check = B.ref "intent.check",
      source = B.ref "intent.source",
      target = B.ref("intent.target", talus.null),
      roll = B.ref "intent.roll",
      modifiers = B.ref "intent.bonus",
      against = B.ref "intent.against",
      total = TOTAL,
      margin = B.sub(TOTAL, B.ref "intent.against"),
      success = success,
      critical = critical,
    },
  }
end

---Against the usual number it has the line of a `taskCheck`.
---@param entry table
---@param verdict string
---@return table[]
local function logAs(entry, verdict)
  local roll, modifiers, against = B.ref "check.roll", B.ref "check.modifiers", B.ref "check.against"
  local long = {
    log = {
      template = "{{who}} rolls {{roll}} with modifiers of {{modifiers}} against {{against}} for {{what}}: " .. verdict,
      data = {
        who = B.ref "actor.name",
        what = entry.name or entry.id,
        roll = roll,
        modifiers = modifiers,
        against = against,
      },
    },
  }
  if entry.against ~= USUAL_NUMBER then return { long } end
  local short = {
    log = {
      template = "Rolled {{roll}} with modifiers of {{modifiers}}: " .. verdict,
      data = { roll = roll, modifiers = modifiers },
    },
  }
  return { B.if_(B.eq(against, USUAL_NUMBER), { short }, { long }) }
end

---@param entry table
---@param call talus.Call
---@param spend table
---@param outcome table[]
---@return table
local function judge(entry, call, spend, outcome)
  local told = B.if_(B.test(B.ref "check.success"), logAs(entry, "success"), logAs(entry, "failure"))
  local success, critical = B.cond(REACHES, true, false), false ---@type any, any
  local bindings = { "actor", "target", check = result(success, false) }
  if entry.fumble then success = B.cond(call(entry.fumble, bindings), false, success) end
  if entry.critical then
    told = B.if_(B.test(B.ref "check.critical"), logAs(entry, "critical success"), { told })
    critical = B.ref "isCritical"
    success = B.cond(B.test(critical), true, success)
  end
  -- Given field by field, the event's data is built only if it is heard.
  local check, data = result(success, critical), {}
  for name in pairs(check.object) do
    data[name] = B.ref("check." .. name, talus.null)
  end
  local announced = { announce = { event = types.ROLLED, data = B.object(data) } }
  local judged = B.let("check", check, { B.steps({ spend }, { told }, { announced }, outcome) })
  return entry.critical and B.let("isCritical", B.cond(call(entry.critical, bindings), true, false), { judged })
    or judged
end

---Returns the effect that makes a check for `actor` against any `target`, for a program built with `talus.dsl.link`.
---@param pack talus.Pack
---@param id string
---@param call talus.Call
---@param outcome table[] Effects that follow, with the result bound as `check`. They don't if a rule cancels it.
---@param adjusted? { bonus: any, against: any } Expressions: one that is added, and one in place of the check's own, or false.
---@return table
function programs.link(pack, id, call, outcome, adjusted)
  if not talus.isPack(pack) or type(adjusted or {}) ~= "table" then
    talus.raise("invalid_argument", "link takes a pack, a check's id, the `call` of talus.dsl.link, and effects")
  end
  local entry = pack:get("talus:checks", id)
  local modifiers, spend =
    Modifiers.link(pack, { skill = entry.skill, attribute = entry.attribute, tags = entry.tags }, call)
  adjusted = adjusted or {}
  local own, isFixed = call(entry.against, PARTIES), type(entry.roll) == "string"
  local dice = isFixed and entry.roll or B.ref "dice"
  local proposal = {
    propose = {
      name = "check",
      fields = {
        check = id,
        source = B.ref "actor.id",
        target = B.ref("target.id", talus.null),
        dice = dice,
        bonus = { add = { modifiers, call(entry.bonus, PARTIES), adjusted.bonus } },
        against = adjusted.against and B.cond(B.eq(adjusted.against, false), own, adjusted.against) or own,
        roll = B.roll(dice),
      },
      ["then"] = { judge(entry, call, spend, outcome) },
    },
  }
  return isFixed and proposal or B.let("dice", call(entry.roll, PARTIES), { proposal })
end

---The program of a check by itself. It reads `bonus`, and `against` or false, and its result is the check's.
---@type fun(state: table, entry: table): talus.Program
programs.alone = talus.content.memo(function(pack, entry)
  return talus.dsl.link("effects", function(call)
    local adjusted = { bonus = B.ref "bonus", against = B.ref "against" }
    return { programs.link(pack, entry.id, call, { { result = B.ref "check" } }, adjusted) }
  end)
end)

return programs
