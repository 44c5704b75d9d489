-- `state.turns` is a Turns.State.
local internal = require "talus.rules.turns.internal_types"
local records = require "talus.rules.turns.records"
local talus = require "talus"
local thunks = require "talus.rules.turns.thunks"
local time = require "talus.rules.turns.time"
local types = require "talus.rules.turns.types"

local pop, push = talus.priorityQueue.pop, talus.priorityQueue.push

---@param turns Turns.State
---@param action talus.Action
local function reset(turns, action)
  turns.order, turns.round, turns.isInRound, turns.time, turns.current = action.order, 0, false, 0, nil
  turns.joined, turns.members, turns.queue = 0, {}, {}
end

---Its place in the queue goes stale, and is dropped when it comes up.
---@param turns Turns.State
---@param action talus.Action
local function leave(turns, action) turns.members[records.validateId(action.id, "action.id")] = nil end

---@param turns Turns.State
---@param action talus.Action
local function schedule(turns, action)
  local id, at = action.id, action.at
  local member = turns.members[id]
  if action.endsTurn then turns.current = nil end
  if not member then return end
  member.at, member.wait, member.speed = at, action.wait, action.speed
  if at then push(turns.queue, { at, 0 - member.initiative, member.position, id }) end
end

---@param turns Turns.State
---@param action talus.Action
local function take(turns, action)
  local item = pop(turns.queue)
  if action.isDead then turns.members[item[4]] = nil end
  if not action.opensTurn then return end
  turns.time, turns.current = item[1], item[4]
  turns.members[item[4]].at = nil
end

-- After any of these, the target's speed may be another.
local onEvent = {}
for name in ("conditionApplied conditionRemoved equipped unequipped attributeSet levelSet"):gmatch "%S+" do
  onEvent["world/" .. name] = thunks.followSpeed
end

return talus.slice {
  name = "turns",
  initial = { round = 0, isInRound = false, time = 0, joined = 0, members = {}, queue = {} },
  on = {
    [types.START] = reset,
    [types.STOP] = reset,
    [types.LEAVE] = leave,
    ["world/despawn"] = leave,
    [internal.ADD] = function(turns, action)
      turns.joined = turns.joined + 1
      turns.members[action.id] =
        { initiative = action.initiative, position = turns.joined, hasOwnSpeed = action.hasOwnSpeed }
    end,
    [internal.SCHEDULE] = schedule,
    [internal.TAKE] = take,
    [internal.OPEN_ROUND] = function(turns)
      turns.round, turns.isInRound = turns.round + 1, true
    end,
    [internal.CLOSE_ROUND] = function(turns)
      turns.time, turns.isInRound = turns.round * time.ROUND, false
    end,
  },
  thunks = thunks.byType,
  onEvent = onEvent,
  contentIds = function(turns) return { ["talus:turnOrders"] = { turns.order } } end,
}
