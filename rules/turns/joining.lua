-- The program by which the bound `ids` join an order that has just been started.
local internal = require "talus.rules.turns.internal_types"
local talus = require "talus"

local B = talus.dsl.build

---@param order table An entry of `rules.turnOrders`, or an empty table.
---@return talus.Program
local function link(order)
  return talus.dsl.link("effects", function(call)
    local join = { target = B.ref "actor.id", initiative = call(order.initiative, { "actor" }) }
    local givePaces = order.speed and { dispatch = B.object { type = internal.GIVE_PACES, ids = B.ref "ids" } }
    return { B.forEach(B.ref "ids", "actor", { { joinTurns = join } }), givePaces }
  end)
end

local AS_LISTED, byOrder = link {}, talus.content.memo(function(_, order) return link(order) end)

---@param state table Or the pack.
---@param order? table The order's entry, if it has one.
---@return talus.Program
return function(state, order) return order and byOrder(state, order) or AS_LISTED end
