-- `state.rolemaster.skills[id]` is a Rolemaster.Skill.
local records = require "talus.rules.rolemaster.records"
local talus = require "talus"
local thunks = require "talus.rules.rolemaster.thunks"
local types = require "talus.rules.rolemaster.types"

local CLEARABLE = { name = true, fumbleRange = true, autoRetry = true }

---Writes the fields into `base`, and checks the skill that results.
---@param base table
---@param fields any
---@param path string
---@return Rolemaster.Skill
local function changed(base, fields, path)
  records.validateTable(fields, path)
  for name, value in talus.pairs(fields) do
    -- Null clears only a known field, so that a misspelt one stays and is refused.
    base[name] = value
    if CLEARABLE[name] and value == talus.null then base[name] = nil end
  end
  records.validateSkill(base)
  base.name, base.autoRetry = base.name or base.id, base.autoRetry or false
  return base
end

return talus.slice {
  name = "rolemaster",
  initial = { skills = {} },
  -- Version 1 had no `autoRetry`.
  version = 2,
  migrate = function(old)
    for _, skill in pairs(old.skills) do
      skill.autoRetry = skill.autoRetry or false
    end
    return old
  end,
  on = {
    [types.CREATE_SKILL] = function(state, action)
      local skill = changed({}, action.skill, "skill")
      if state.skills[skill.id] then
        talus.raise(
          "invalid_skill",
          ("there is already a skill %s; use updateSkill"):format(talus.describe(skill.id)),
          "skill.id"
        )
      end
      state.skills[skill.id] = skill
    end,
    [types.UPDATE_SKILL] = function(state, action)
      local skill = changed(talus.toTable(records.findSkill(state.skills, action.id)), action.changes, "changes")
      if skill.id ~= action.id then
        talus.raise("invalid_skill", "a skill's id can't change; create another", "changes.id")
      end
      state.skills[skill.id] = skill
    end,
    [types.DELETE_SKILL] = function(state, action) state.skills[records.findSkill(state.skills, action.id).id] = nil end,
  },
  thunks = thunks,
  badges = require("talus.rules.rolemaster.cards").BADGES,
}
