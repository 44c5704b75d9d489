local internal = require "talus.rules.turns.internal_types"
local records = require "talus.rules.turns.records"
local talus = require "talus"
local time = require "talus.rules.turns.time"
local types = require "talus.rules.turns.types"

local B, ROUND = talus.dsl.build, time.ROUND
local emit, resolve, run = talus.actions.emit, talus.actions.resolve, talus.dsl.actions.run
local living = talus.world.selectors.living

local ID, IS_ALIVE = B.ref "actor.id", B.test(B.ref("actor.alive", false))

---@param event string
---@param at "start"|"end"
---@return talus.Program
local function edgeOfTurn(event, at)
  local data = { object = { source = ID, target = ID, round = B.ref { "turns", "round" } } }
  local effects = {
    B.if_(IS_ALIVE, { { tickConditions = { target = ID, at = at } } }),
    { announce = { event = event, data = data } },
  }
  return talus.dsl.link("effects", function() return effects end)
end

local START_TURN, END_TURN = edgeOfTurn(types.TURN_STARTED, "start"), edgeOfTurn(types.TURN_ENDED, "end")
local OFFER_TURN = talus.dsl.link("effects", function()
  local mayAct = { B.if_(IS_ALIVE, { { result = true } }) }
  return { B.if_(IS_ALIVE, { { propose = { name = "turn", fields = { target = ID }, ["then"] = mayAct } } }) }
end)

---The action that has a creature wait from now on.
---@param turns Turns.State
---@param id string
---@param speed number
---@param wait number At a speed of 1.
---@return talus.Action
local function waiting(turns, id, speed, wait)
  if speed == 0 then return { type = internal.SCHEDULE, id = id, speed = 0, wait = time.scaled(wait, 1) } end
  return { type = internal.SCHEDULE, id = id, speed = speed, at = turns.time + time.scaled(wait, speed) }
end

---The action that has a creature wait after a turn of that cost.
---@param turns Turns.State
---@param id string
---@param speed? number
---@param cost number
---@return talus.Action
local function afterTurn(turns, id, speed, cost)
  if not speed then return { type = internal.SCHEDULE, id = id, at = turns.round * ROUND } end
  return waiting(turns, id, speed, math.max(cost * ROUND, speed * time.SHORTEST_TURN))
end

---What is left of its wait passes at its new speed.
---@param dispatch talus.Dispatch
---@param state table
---@param id string
local function reviewSpeed(dispatch, state, id)
  local turns = state.turns
  local member = turns.members[id]
  if not (member and member.speed and (member.at or member.wait) and living(state, id)) then return end
  local speed = time.speedOf(state, id, member) or 1
  if speed == member.speed then return end
  local wait = member.wait or (member.at - turns.time) * member.speed
  dispatch(waiting(turns, id, speed, wait))
end

---@type talus.Reaction
local function join(dispatch, getState, action)
  local state, id = getState(), records.validateId(action.id, "action.id")
  local options = records.validateOptions(action.options or {}, "action.options")
  if not state.world.entities[id] then
    talus.raise("invalid_action", "there is no such entity; spawn it first", "action.id")
  end
  local turns, order = state.turns, time.orderOf(state)
  local initiative = options.initiative or talus.dsl.amount(order and order.initiative or 0, { actor = id }, state)
  local member = { speed = options.speed, hasOwnSpeed = options.speed and true }
  local speed = time.speedOf(state, id, member)
  dispatch { type = internal.ADD, id = id, initiative = initiative, hasOwnSpeed = member.hasOwnSpeed }
  if turns.current == id then
    dispatch { type = internal.SCHEDULE, id = id, speed = speed }
  elseif turns.isInRound or not speed then
    -- Those who join a round could otherwise bring in others for ever, and it would never end.
    dispatch(afterTurn(turns, id, speed, 1))
  else
    dispatch(waiting(turns, id, speed, 0))
  end
end

---@type talus.Reaction
local function start(dispatch, getState, action)
  if action.order ~= nil then talus.content.get(getState(), "talus:turnOrders", action.order) end
  for _, id in talus.ipairs(records.validateIds(action.ids or {}, "action.ids")) do
    dispatch { type = types.JOIN, id = id }
  end
end

---@param dispatch talus.Dispatch
---@param state table
---@param cost number
local function finish(dispatch, state, cost)
  local turns = state.turns
  local id = turns.current
  if not id then return end
  dispatch(resolve(run(END_TURN, { actor = id })))
  if turns.current ~= id then return end -- A reaction has stopped the order, or moved it on.
  local member = turns.members[id]
  local action = afterTurn(turns, id, member and member.speed and time.speedOf(state, id, member), cost)
  action.endsTurn = true
  dispatch(action)
end

---@param dispatch talus.Dispatch
---@param state table
local function startRound(dispatch, state)
  local turns, order = state.turns, time.orderOf(state)
  -- A speed may follow what no event tells of, such as wounds.
  if order and order.speed then
    for id in talus.pairs(turns.members) do
      reviewSpeed(dispatch, state, id)
    end
  end
  dispatch { type = internal.OPEN_ROUND }
  dispatch(resolve(emit(types.ROUND_STARTED, { round = turns.round })))
end

---Opens the next turn of this round.
---@param dispatch talus.Dispatch
---@param state table
---@return string? id
local function openTurn(dispatch, state)
  local turns = state.turns
  local queue, members, ending = turns.queue, turns.members, turns.round * ROUND
  while queue[1] and queue[1][1] < ending do
    local item = queue[1]
    local id = item[4]
    local member = members[id]
    local isDue = member ~= nil and member.at == item[1] and member.position == item[3]
    local isAlive = isDue and living(state, id) ~= false
    dispatch { type = internal.TAKE, opensTurn = isAlive, isDead = isDue and not isAlive }
    if isAlive then return id end
  end
  return nil
end

---@param dispatch talus.Dispatch
---@param state table
---@return string? id
local function advance(dispatch, state)
  local turns = state.turns
  if turns.current then return turns.current end
  if not turns.isInRound then startRound(dispatch, state) end
  if not turns.isInRound or turns.current then return turns.current end -- A reaction has stopped it, or moved it on.
  local id = openTurn(dispatch, state)
  if not id then
    local round = turns.round
    dispatch { type = internal.CLOSE_ROUND }
    dispatch(resolve(emit(types.ROUND_ENDED, { round = round })))
    dispatch(resolve(talus.actions.tick()))
    return nil
  end
  dispatch(resolve(run(START_TURN, { actor = id })))
  local _, mayAct = dispatch(resolve(run(OFFER_TURN, { actor = id })))
  if not mayAct and turns.current == id then finish(dispatch, state, 1) end
  return turns.current
end

---@param action talus.Action
---@return number
local function costOf(action) return action.cost == nil and 1 or records.validateCost(action.cost, "action.cost") end

---@type talus.Reaction
local function goToNext(dispatch, getState, action)
  local state = getState()
  finish(dispatch, state, costOf(action))
  repeat
    local id = advance(dispatch, state)
    if id then return id end
  until not state.turns.queue[1] and not state.turns.isInRound
  return nil
end

return {
  byType = {
    [types.START] = start,
    [types.JOIN] = join,
    [types.NEXT] = goToNext,
    [types.ADVANCE] = function(dispatch, getState) return advance(dispatch, getState()) end,
    [types.FINISH] = function(dispatch, getState, action) finish(dispatch, getState(), costOf(action)) end,
  },
  ---@type talus.Reaction
  followSpeed = function(dispatch, getState, event) reviewSpeed(dispatch, getState(), event.data.target) end,
}
