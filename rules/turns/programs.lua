-- The steps of the order as linked programs, so that a whole fight can run in the core. Waits that depend on a speed
-- are worked out in thunks.lua.
local internal = require "talus.rules.turns.internal_types"
local talus = require "talus"
local time = require "talus.rules.turns.time"
local types = require "talus.rules.turns.types"

local B = talus.dsl.build

local ID, IS_ALIVE = B.ref "actor.id", B.test(B.ref("actor.alive", false))
local QUEUE, ROUND = B.ref { "turns", "queue" }, B.ref { "turns", "round" }
local CURRENT, FIRST = B.ref({ "turns", "current" }, talus.null), B.ref({ "turns", "queue", "keys", "0" }, talus.null)
local PRIORITIES = B.ref({ "turns", "queue", "priorities" }, talus.null)
local IS_IN_ROUND, NOBODY_ACTS = B.test(B.ref { "turns", "isInRound" }), B.not_(B.exists { "turns", "current" })
local END_OF_ROUND = B.mul(ROUND, time.ROUND)

---@param key string
---@param value any
---@return table
local function put(key, value) return { put = { ["in"] = B.ref { "turns" }, key = key, value = value } } end

---@param within any
---@param key any
---@return table
local function lookup(within, key) return { lookup = { ["in"] = within, key = key } } end

---@param fields table
---@return table
local function dispatch(fields) return { dispatch = { object = fields } } end

---@param event string
---@return table
local function announceRound(event)
  return { resolve = { { announce = { event = event, data = { object = { round = ROUND } } } } } }
end

---@param event string
---@param at "start"|"end"
---@return table
local function edgeOfTurn(event, at)
  local announce = { announce = { event = event, data = { object = { source = ID, target = ID, round = ROUND } } } }
  local tick = { tickConditions = { target = ID, at = at, among = PRIORITIES } }
  return { resolve = { B.if_(IS_ALIVE, { tick }), announce } }
end

local MOMENT = lookup(lookup(PRIORITIES, ID), 1)

---Ends the open turn, if there is one, at the `cost` that is bound.
local finish = talus.dsl.link("effects", function()
  local byTime = { dispatch { type = internal.WAIT, id = ID, cost = B.ref "cost" } }
  local byRounds =
    { B.if_(B.ne(MOMENT, nil), { { prioritise = { ["in"] = QUEUE, key = ID, priority = END_OF_ROUND } } }) }
  local wait = { put "current", B.if_(B.test(lookup(B.ref { "turns", "paces" }, ID)), byTime, byRounds) }
  -- A reaction to the end of the turn may stop the order, or move it on.
  local close = B.steps { B.if_(B.eq(CURRENT, ID), wait) }
  return {
    B.if_(B.exists { "turns", "current" }, { B.let("actor", CURRENT, { edgeOfTurn(types.TURN_ENDED, "end"), close }) }),
  }
end)

local START_ROUND = {
  -- A speed may follow what no event tells of, such as wounds.
  B.if_(B.test(B.ref { "turns", "paces" }), { dispatch { type = internal.REVIEW_SPEEDS } }),
  put("round", B.add(ROUND, 1)),
  put("isInRound", true),
  announceRound(types.ROUND_STARTED),
}

local END_ROUND = {
  put("time", END_OF_ROUND),
  put("isInRound", false),
  announceRound(types.ROUND_ENDED),
  { resolve = { dispatch { type = "talus/tick" } } },
}

local DROP_THE_DEAD = {
  loop = {
    ["while"] = B.eq(B.ref({ "turns", "queue", "keys", "0", "alive" }, true), false),
    ["do"] = {
      { prioritise = { ["in"] = QUEUE, key = FIRST } },
      { put = { ["in"] = B.ref { "turns", "paces" }, key = FIRST } },
    },
  },
}

---Opens the turn of `actor`, who is first in the queue; or else ends the round.
---@param call talus.Call
---@return table[]
local function take(call)
  local lose = { B.if_(B.eq(CURRENT, ID), { call(finish, { cost = 1 }) }) }
  local survive = { B.if_(B.not_(IS_ALIVE), lose) }
  local offer = { propose = { name = "turn", fields = { source = ID, target = ID }, ["then"] = {}, ["else"] = lose } }
  local open = {
    put("current", ID),
    put("time", B.ref "moment"),
    edgeOfTurn(types.TURN_STARTED, "start"),
    { resolve = { B.if_(IS_ALIVE, { offer }) } },
    B.steps(survive),
  }
  local isDue = B.lt(B.ref("moment", time.NEVER), END_OF_ROUND)
  return { B.let("moment", MOMENT, { B.if_(isDue, open, END_ROUND) }) }
end

---Unless a turn is open, opens the next. If that is lost, or the round ends, none is open afterwards.
local advance = talus.dsl.link("effects", function(call)
  local takeFirst = { B.let("actor", FIRST, { B.if_(B.exists "actor", take(call), END_ROUND) }) }
  local inRound = { B.let("actor", FIRST, { B.if_(IS_ALIVE, take(call), { DROP_THE_DEAD, B.steps(takeFirst) }) }) }
  -- A reaction to the start of the round may stop the order, or move it on.
  local start = { B.steps(START_ROUND, { B.if_(B.all(IS_IN_ROUND, NOBODY_ACTS), inRound) }) }
  return { B.if_(NOBODY_ACTS, { B.if_(IS_IN_ROUND, inRound, start) }) }
end)

return { advance = advance, finish = finish }
