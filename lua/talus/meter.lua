-- The core's meter, on which `talus.measure` and the trials of an encounter are built.
local native = require "talus.native"

-- As in engine/core/meter.h.
local EMPTY = { {}, {}, {}, {}, "other", "abilities/used", "ability" }

return {
  ---@param store talus.Store
  start = function(store) native.startMeter(store, EMPTY) end,
  stop = native.stopMeter,
}
