-- The order as linked programs, so that a whole fight can run in the core. Waits that depend on a speed are worked out
-- in thunks.lua.
local internal = require "talus.rules.turns.internal_types"
local talus = require "talus"

local B = talus.dsl.build
local ID, EMPTY = B.ref "actor.id", B.object {}

---@param key string
---@param value any
---@return table
local function put(key, value) return { put = { ["in"] = B.ref { "turns" }, key = key, value = value } } end

---@param build fun(call: talus.Call): table[]
---@return talus.Program
local function link(build) return talus.dsl.link("effects", build) end

---@param order? string
---@return table
local function reset(order)
  return B.steps(
    { put("order", order), put("round", 0), put("isInRound", false), put("time", 0), put "current", put "cost" },
    { B.if_(B.ne(B.ref { "turns", "joined" }, 0), { put("joined", 0), put("queue", EMPTY), put("paces", EMPTY) }) }
  )
end

---@param order table An entry of `rules.turnOrders`, or an empty table.
---@return talus.Program
local function linkStart(order)
  return link(function(call)
    local join = {
      { joinTurns = { target = ID, initiative = call(order.initiative, { "actor" }) } },
      order.speed and { dispatch = B.object { type = internal.PACE, id = ID } },
    }
    return { B.steps({ reset(order.id) }, { B.forEach(B.ref "ids", "actor", { B.if_(B.exists "actor.alive", join) }) }) }
  end)
end

local IN_JOINING_ORDER, startBy = linkStart {}, talus.content.memo(function(_, order) return linkStart(order) end)

local programs = {
  stop = link(function() return { reset() } end),
  setCost = link(function() return { put("cost", B.ref "cost") } end),
}

---Returns the program that starts an order again, and has those of the bound `ids` who are in the world join it.
---@param state table Or a pack.
---@param order? table An entry of `rules.turnOrders`.
---@return talus.Program
function programs.start(state, order) return order and startBy(state, order) or IN_JOINING_ORDER end

return programs
