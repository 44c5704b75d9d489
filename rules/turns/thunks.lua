local internal = require "talus.rules.turns.internal_types"
local joining = require "talus.rules.turns.joining"
local records = require "talus.rules.turns.records"
local talus = require "talus"
local time = require "talus.rules.turns.time"
local types = require "talus.rules.turns.types"

local B, ROUND, run = talus.dsl.build, time.ROUND, talus.dsl.actions.run

---@param effect table
---@return talus.Program
local function link(effect)
  return talus.dsl.link("effects", function() return { effect } end)
end

local JOIN = link { joinTurns = { target = B.ref "id", initiative = B.ref "initiative" } }
local ADVANCE, FINISH = link { advanceTurn = {} }, link { finishTurn = { cost = B.ref("cost", talus.null) } }

-- A pack decides how many creatures and rounds there are, so looking at a speed costs steps even if nobody acts.
local STEPS_PER_REVIEW = 16

---Where a creature goes in the queue.
---@class Turns.Place
---@field id string
---@field at integer
---@field pace Turns.Pace

---@param turns Turns.State
---@param id string
---@param pace Turns.Pace
---@param wait number From now on, at a speed of 1.
---@return Turns.Place
local function afterWait(turns, id, pace, wait)
  if pace.speed > 0 then return { id = id, pace = pace, at = turns.time + time.scaled(wait, pace.speed) } end
  pace.wait = time.scaled(wait, 1)
  return { id = id, pace = pace, at = time.NEVER }
end

---@param turns Turns.State
---@param id string
---@param pace Turns.Pace
---@param cost number
---@return Turns.Place
local function afterTurn(turns, id, pace, cost)
  return afterWait(turns, id, pace, math.max(cost * ROUND, pace.speed * time.SHORTEST_TURN))
end

---@param state table
---@param id string
---@return Turns.Pace pace A new one, as things stand.
local function paceOf(state, id)
  local old = state.turns.paces[id]
  return { speed = not old.isOwn and time.speedOf(state, id) or old.speed, isOwn = old.isOwn }
end

---What is left of its wait passes at its new speed.
---@param state table
---@param id string
---@return Turns.Place? place Nil if there is no change.
local function review(state, id)
  local turns = state.turns
  local old = turns.paces[id]
  if not old or id == turns.current or not talus.world.selectors.living(state, id) then return nil end
  local pace = paceOf(state, id)
  if pace.speed == old.speed then return nil end
  return afterWait(turns, id, pace, old.wait or (turns.queue[id][1] - turns.time) * old.speed)
end

---Those who have joined wait by their own speed, or else by the order's.
---@param dispatch talus.Dispatch
---@param state table
---@param ids string[]
---@param ownSpeed? number
local function givePaces(dispatch, state, ids, ownSpeed)
  local turns, places = state.turns, {}
  for i = 1, #ids do
    local pace = { speed = ownSpeed or time.speedOf(state, ids[i]), isOwn = ownSpeed and true }
    if not pace.speed then return end
    -- Those who join during a round wait. Otherwise each could bring in another, and it would never end.
    places[i] = turns.isInRound and afterTurn(turns, ids[i], pace, 1) or afterWait(turns, ids[i], pace, 0)
  end
  if places[1] then dispatch { type = internal.PLACE, places = places } end
end

---@type talus.Reaction
local function paceJoiners(dispatch, getState, action)
  local state, joiners = getState(), {}
  for _, id in ipairs(action.ids) do
    joiners[#joiners + 1] = state.turns.queue[id] and id or nil
  end
  givePaces(dispatch, state, joiners)
end

---@param entities table
---@param id string
local function checkExists(entities, id)
  if entities[id] then return end
  talus.raise("invalid_action", ("there is no entity %s; spawn it first"):format(talus.describe(id)), "action.id")
end

---@type talus.Reaction
local function join(dispatch, getState, action)
  local state, id = getState(), records.validateId(action.id, "action.id")
  local options, order = records.validateOptions(action.options or {}, "action.options"), time.orderOf(state)
  checkExists(state.world.entities, id)
  local initiative = options.initiative or order and order.initiative or 0
  dispatch(run(JOIN, { id = id, initiative = talus.dsl.amount(initiative, { actor = id }, state) }))
  givePaces(dispatch, state, { id }, options.speed)
end

---@type talus.Reaction
local function start(dispatch, getState, action)
  local state = getState()
  local order = action.order ~= nil and talus.content.get(state, "talus:turnOrders", action.order) or nil
  local ids = records.validateIds(action.ids or {}, "action.ids")
  local entities = state.world.entities
  for i = 1, #ids do
    checkExists(entities, ids[i])
  end
  dispatch(run(joining(state, order), { ids = ids }))
end

---@type talus.Reaction
local function reviewSpeeds(dispatch, getState)
  local state, places = getState(), {}
  for id in talus.pairs(state.turns.paces) do
    talus.spend(STEPS_PER_REVIEW)
    places[#places + 1] = review(state, id)
  end
  if places[1] then dispatch { type = internal.PLACE, places = places } end
end

---@type talus.Reaction
local function wait(dispatch, getState, action)
  local state = getState()
  dispatch {
    type = internal.PLACE,
    places = { afterTurn(state.turns, action.id, paceOf(state, action.id), action.cost) },
  }
end

---@type talus.Reaction
local function finish(dispatch, _, action)
  dispatch(run(FINISH, { cost = action.cost ~= nil and records.validateCost(action.cost, "action.cost") or nil }))
end

---@type talus.Reaction
local function advance(dispatch, getState)
  dispatch(run(ADVANCE))
  return getState().turns.current
end

---@param turns Turns.State
---@return boolean
local function isAnyoneWaiting(turns)
  for _, priority in talus.pairs(turns.queue) do
    if priority[1] < time.NEVER then return true end
  end
  return false
end

---@type talus.Reaction
local function goToNext(dispatch, getState, action)
  local turns = getState().turns
  finish(dispatch, getState, action)
  repeat
    dispatch(run(ADVANCE))
  until turns.current or not (turns.isInRound or isAnyoneWaiting(turns))
  return turns.current
end

return {
  byType = {
    [types.START] = start,
    [types.JOIN] = join,
    [types.NEXT] = goToNext,
    [types.ADVANCE] = advance,
    [types.FINISH] = finish,
    [internal.GIVE_PACES] = paceJoiners,
    [internal.WAIT] = wait,
    [internal.REVIEW_SPEEDS] = reviewSpeeds,
  },
  ---@type talus.Reaction
  followSpeed = function(dispatch, getState, event)
    local place = review(getState(), event.data.target)
    if place then dispatch { type = internal.PLACE, places = { place } } end
  end,
}
