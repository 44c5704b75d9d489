-- `talus.measure`: where a game's damage and healing came from, what was used, and how health went.
local check = require "talus.check"
local native = require "talus.native"
local tables = require "talus.tables"

-- As in engine/core/meter.h.
local MOST_SAMPLES = 1000

local EVENTS = { damage = "world/damaged", healing = "world/healed", uses = "abilities/used" }
local METER = {
  {},
  [EVENTS.damage] = { {}, "cause", "other", "amount" },
  [EVENTS.healing] = { {}, "cause", "other", "amount" },
  [EVENTS.uses] = { {}, "ability", "other" },
}

---@param a table<string, number>
---@param b? table<string, number>
---@return boolean
local function isSame(a, b)
  for side, health in pairs(a) do
    if not b or b[side] ~= health then return false end
  end
  for side in pairs(b or {}) do
    if not a[side] then return false end
  end
  return true
end

---@param samples table<string, number>[] The health of each side.
---@return table<string, number[]> series By the name of its metric.
local function healthSeries(samples)
  local bySide, named = {}, {}
  for _, sample in ipairs(samples) do
    for side in pairs(sample) do
      bySide[side] = bySide[side] or {}
    end
  end
  for side, series in pairs(bySide) do
    for round, sample in ipairs(samples) do
      series[round] = sample[side] or 0
    end
    named["health." .. side] = series
  end
  return named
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
  local samples = meter[1]
  -- A fight mostly ends in the middle of a round.
  if #samples < MOST_SAMPLES and not isSame(health, samples[#samples]) then samples[#samples + 1] = health end
  local metrics = healthSeries(samples)
  for name, event in pairs(EVENTS) do
    metrics[name] = meter[event][1]
  end
  for name, value in (native.isView(own) and tables.pairs or pairs)(own or {}) do
    metrics[name] = value
  end
  return metrics
end
