-- The core's meter, on which `talus.measure` and the trials of an encounter are built.
local native = require "talus.native"

return {
  ---@param store talus.Store
  start = function(store) native.startMeter(store, "other", "abilities/used", "ability") end,
  stop = native.stopMeter,
}
