-- `talus.measure`: where a game's damage and healing came from, what was used, and how health went.
local check = require "talus.check"
local native = require "talus.native"
local tables = require "talus.tables"

-- As in engine/core/meter.h.
local MOST_SAMPLES = 1000
local DAMAGE, HEALING, USES, HEALTH = 1, 2, 3, 4
local METER = { {}, {}, {}, {}, "other", "abilities/used", "ability" }

---A fight mostly ends in the middle of a round, so there is one more sample unless nothing has changed since the last.
---@param bySide table<string, number[]>
---@param health table<string, number> Of each side that there is now.
local function addLastSample(bySide, health)
  local length, hasChanged = #(select(2, next(bySide)) or {}), false
  for side in pairs(health) do
    if not bySide[side] then
      bySide[side], hasChanged = {}, true
      for round = 1, length do
        bySide[side][round] = 0
      end
    end
  end
  for side, series in pairs(bySide) do
    hasChanged = hasChanged or series[length] ~= (health[side] or 0)
  end
  for side, series in pairs(hasChanged and length < MOST_SAMPLES and bySide or {}) do
    series[length + 1] = health[side] or 0
  end
end

---Calls `play`, and adds to the metrics that it returns: `damage` and `healing` by cause, `uses` by ability, and for
---each side `health.SIDE`, which is its health after each tick and at the end. Those that `play` gives itself stay.
---@param store talus.Store
---@param play fun(...: any): table?
---@param ... any For `play`.
---@return table metrics
return function(store, play, ...)
  if not native.isStore(store) then check.refuse(store, "what talus.measure measures", "a store") end
  check.type(play, "function", "what talus.measure plays")
  native.startMeter(store, METER)
  local own = play(...)
  local meter, health = native.stopMeter(store)
  if not meter then native.raise("not_allowed", "talus.measure can't be called within itself, on one store") end
  if own ~= nil and type(own) ~= "table" then
    check.refuse(own, "what the function given to talus.measure returns", "a table of metrics, or nothing")
  end
  ---@cast meter table
  local metrics = { damage = meter[DAMAGE], healing = meter[HEALING], uses = meter[USES] }
  addLastSample(meter[HEALTH], health)
  for side, series in pairs(meter[HEALTH]) do
    metrics["health." .. side] = series
  end
  for name, value in (native.isView(own) and tables.pairs or pairs)(own or {}) do
    metrics[name] = value
  end
  return metrics
end
