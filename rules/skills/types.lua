---@alias Skills.Modifier number|{ label: string, amount: number }

---@class Skills.Result
---@field success boolean
---@field roll integer The two dice.
---@field modifiers number Their sum.
---@field total number
---@field margin number The total less the target; negative on a failure.
---@field breakdown? Skills.Modifier[] What a `skillCheck` gathered.

return {
  TASK_CHECK = "skills/taskCheck",
  SKILL_CHECK = "skills/skillCheck",
  SET_RANK = "skills/setRank",
}
