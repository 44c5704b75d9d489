local talus = require "talus"
local thunks = require "talus.rules.checks.thunks"
local types = require "talus.rules.checks.types"

local validateRequest = talus.validator {
  type = "record",
  fields = {
    { name = "check", type = "string", required = true },
    { name = "actor", type = "entity", required = true },
    { name = "target", type = "entity" },
    { name = "bonus", type = "number" },
    { name = "against", type = "number" },
    { name = "onSuccess", type = "any" },
    { name = "onCritical", type = "any" },
    { name = "onFail", type = "any" },
  },
}

local actions = {}

---Makes one of the pack's checks, and dispatches a branch. It returns a `Checks.Result`, or nil if a rule cancels it.
---@param request Checks.Request
---@return talus.Thunk
function actions.check(request) return talus.thunk(types.CHECK, thunks.check, validateRequest(request, "check")) end

return actions
