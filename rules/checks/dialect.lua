-- What checks add to a pack.
local types = require "talus.rules.checks.types"

local MOST_TAGS = 64
local CHECK = { name = "check", type = "id", section = "talus:checks", required = true }
local VERDICT = { type = "predicate", binds = { "actor", "target", "check" }, rolls = true }

---@param name string
---@param default number
---@return talus.FieldDeclaration
local function amount(name, default)
  return { name = name, type = "expression", of = "number", literal = true, rolls = true, default = default }
end

---@param name string
---@return talus.FieldDeclaration
local function branch(name) return { name = name, type = "effects", binds = { "check" } } end

-- This file is loaded while `talus` is, so it can't require that module, or one that does, until later.

---@param pack talus.Pack
---@param report talus.ReportFault
local function checkEntries(pack, report)
  for _, id in ipairs(pack:ids "talus:checks") do
    local entry = pack:get("talus:checks", id)
    local roll = entry.roll
    if #(entry.tags or {}) > MOST_TAGS then
      report(("talus:checks.%s.tags"):format(id), ("a check can have only %d tags"):format(MOST_TAGS))
    end
    if type(roll) == "string" then
      local isSound, fault = pcall(require("talus").dice, roll)
      if not isSound then
        report(("talus:checks.%s.roll"):format(id), fault --[[@as any]].message)
      end
    end
  end
end

---@type talus.Extension
return {
  sections = {
    {
      name = "rules.checks",
      noun = "check",
      actor = "the roller",
      yields = true,
      fields = {
        { name = "roll", type = "expression", of = "string", literal = true, rolls = true, default = "2d6" },
        { name = "skill", type = "id", section = "skills" },
        { name = "attribute", type = "id", section = "attributes" },
        { name = "tags", type = "list", of = "string" },
        amount("bonus", 0),
        amount("against", 8),
        { name = "critical", type = VERDICT, label = "critical if" },
        { name = "fumble", type = VERDICT, label = "fumbled if" },
      },
      check = checkEntries,
    },
  },
  effects = {
    {
      name = "check",
      yields = true,
      sentence = "have {{actor}} make the check {{check}}[ against {{target}}][, adding {{bonus}}][, needing {{against}}]"
        .. "[; on a success, {{onSuccess}}][; on a critical, {{onCritical}}][; on a failure, {{onFail}}]",
      fields = {
        CHECK,
        { name = "actor", type = "entity", required = true },
        { name = "target", type = "entity" },
        { name = "bonus", type = "number" },
        { name = "against", type = "number" },
        branch "onSuccess",
        branch "onCritical",
        branch "onFail",
      },
      intents = function(args)
        return { { op = "dispatch", action = require("talus.rules.checks.thunks").forEffect(args) } }
      end,
    },
  },
  intents = {
    {
      name = "check",
      sentence = "a check[ by {{source}}][ against {{target}}] is judged",
      fields = {
        { name = "check", type = CHECK, fixed = true },
        { name = "source", type = "entity", required = true, fixed = true },
        { name = "target", type = "entity", fixed = true },
        {
          name = "dice",
          type = "string",
          required = true,
          fixed = true,
          hint = 'they have been rolled; set "roll", or work the dice out in the check\'s own "roll"',
        },
        { name = "bonus", type = "number", required = true },
        { name = "against", type = "number", required = true },
        { name = "roll", type = "number", required = true },
      },
    },
  },
  events = { types.ROLLED },
}
