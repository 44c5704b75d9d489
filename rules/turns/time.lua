-- Time is counted in whole moments, so that equal waits tie exactly on every machine.
local talus = require "talus"

local time = {
  -- Every whole number up to 16 divides it, so the usual speeds need no rounding. engine/world/turns.c has it too.
  ROUND = 720720,
  -- However fast a creature is, a round must end.
  SHORTEST_TURN = 720,
  -- The moment of a creature whose speed is 0.
  NEVER = 2 ^ 53 - 1,
}

-- However slow it is, its moment must be a number that can be stored.
local LONGEST = time.ROUND * 1000000

---How long a wait takes at that speed, which is above 0.
---@param wait number At a speed of 1.
---@param speed number
---@return integer
function time.scaled(wait, speed) return math.floor(math.min(wait / speed, LONGEST) + 0.5) end

---@param state table
---@return table? order The entry of the one that is running.
function time.orderOf(state)
  local id = state.turns.order
  return id and talus.content.entry(state, "talus:turnOrders", id)
end

---@param state table
---@param id string
---@return number? speed By the order's formula; nil in an order by rounds.
function time.speedOf(state, id)
  local order = time.orderOf(state)
  return order and order.speed and math.max(0, talus.dsl.amount(order.speed, { actor = id }, state))
end

return time
