-- `state.traps[key]` is true once a trap that fires only `once` has fired.
local internal = require "talus.rules.traps.internal_types"
local talus = require "talus"
local thunks = require "talus.rules.traps.thunks"
local types = require "talus.rules.traps.types"

return talus.slice {
  name = "traps",
  on = {
    [internal.SPEND] = function(traps, action) traps[action.key] = true end,
    [types.REARM] = function(traps, action) traps[action.key] = nil end,
  },
  thunks = thunks,
}
