-- `state.turns` is a Turns.State.
local empty = require "talus.rules.turns.empty"
local internal = require "talus.rules.turns.internal_types"
local records = require "talus.rules.turns.records"
local talus = require "talus"
local thunks = require "talus.rules.turns.thunks"
local types = require "talus.rules.turns.types"

-- After any of these, the target's speed may be another.
local FOLLOW_SPEEDS = {}
for name in ("conditionApplied conditionRemoved equipped unequipped attributeSet levelSet"):gmatch "%S+" do
  FOLLOW_SPEEDS["world/" .. name] = thunks.followSpeed
end

---@param turns Turns.State
---@param action talus.Action
local function reset(turns, action)
  for key, value in talus.pairs(empty.FIELDS) do
    turns[key] = value
  end
  for _, key in ipairs(empty.ABSENT) do
    turns[key] = nil
  end
  turns.order = action.order
end

---@param turns Turns.State
---@param action talus.Action
local function leave(turns, action)
  turns.queue[records.validateId(action.id, "action.id")] = nil
  turns.paces[action.id] = nil
end

---@param turns Turns.State
---@param action { places: Turns.Place[] }
local function place(turns, action)
  for _, new in ipairs(action.places) do
    turns.paces[new.id] = new.pace
    turns.queue[new.id][1] = new.at
  end
end

return talus.slice {
  name = "turns",
  version = 2,
  -- Version 1 kept a heap beside the priorities.
  migrate = function(old)
    old.queue = old.queue.priorities or {}
    return old
  end,
  initial = empty.FIELDS,
  on = {
    [types.START] = reset,
    [types.STOP] = reset,
    [types.LEAVE] = leave,
    ["world/despawn"] = leave,
    [internal.PLACE] = place,
  },
  thunks = thunks.byType,
  onEvent = function(pack)
    for _, id in ipairs(pack:ids "talus:turnOrders") do
      if pack:get("talus:turnOrders", id).speed then return FOLLOW_SPEEDS end
    end
  end,
  contentIds = function(turns) return { ["talus:turnOrders"] = { turns.order } } end,
}
