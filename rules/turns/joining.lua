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
    local joinIfThere = B.if_(B.exists "actor.alive", { { joinTurns = join } })
    return { B.forEach(B.ref "ids", "actor", { joinIfThere }), givePaces }
  end)
end

local AS_LISTED, byOrder = link {}, talus.content.memo(function(_, order) return link(order) end)

---@param state any The state or the pack, if there is an `order`.
---@param order? table The order's entry, if it has one.
---@return talus.Program
return function(state, order) return order and byOrder(state, order) or AS_LISTED end
