---@class Checks.Result
---@field check string Its id.
---@field source string Who rolled.
---@field target? string
---@field roll integer
---@field modifiers number
---@field total number
---@field against number
---@field margin number The total, less what it was against.
---@field success boolean A critical is one too.
---@field critical boolean

return {
  CHECK = "checks/check",
  -- An event, whose data is the result.
  ROLLED = "checks/rolled",
}
