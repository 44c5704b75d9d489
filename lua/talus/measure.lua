-- `talus.measure`: where a game's damage and healing came from, what was used, and how health went.
local check = require "talus.check"
local meter = require "talus.meter"
local native = require "talus.native"
local tables = require "talus.tables"

---Calls `play`, and adds to the metrics that it returns: `damage` and `healing` by cause, `uses` by ability, and for
---each side `health.SIDE`, which is its health after each tick and at the end. Those that `play` gives itself stay.
---@param store talus.Store
---@param play fun(...: any): table?
---@param ... any For `play`.
---@return table metrics
return function(store, play, ...)
  if not native.isStore(store) then check.refuse(store, "what talus.measure measures", "a store") end
  check.type(play, "function", "what talus.measure plays")
  meter.start(store)
  local own = play(...)
  local measured = meter.stop(store)
  if not measured then native.raise("not_allowed", "talus.measure can't be called within itself, on one store") end
  if own ~= nil and type(own) ~= "table" then
    check.refuse(own, "what the function given to talus.measure returns", "a table of metrics, or nothing")
  end
  local metrics = native.copy(measured)
  for name, value in (native.isView(own) and tables.pairs or pairs)(own or {}) do
    metrics[name] = value
  end
  return metrics
end
