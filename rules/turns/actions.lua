local talus = require "talus"
local types = require "talus.rules.turns.types"

local actions = {}

---Dispatched without its brackets, an action's maker would run as a thunk that does nothing.
---@param first any
---@param name string
local function needBrackets(first, name)
  if type(first) == "function" then talus.raise("invalid_action", ("write %s() with its brackets"):format(name)) end
end

---Starts the turn order again, before the first round.
---@param order? string An id in `rules.turnOrders`. With none, they go by rounds in the order that they joined.
---@param ids? string[] Those who join at once.
---@return talus.Action
function actions.start(order, ids)
  needBrackets(order, "start")
  if type(order) == "table" then
    talus.raise("invalid_argument", "the order's id comes first; with none, write start(nil, ids)", "order")
  end
  return { type = types.START, order = order, ids = ids }
end

---Drops everyone from the turn order, with no events.
---@param ... nil
---@return talus.Action
function actions.stop(...)
  needBrackets((...), "stop")
  return { type = types.STOP }
end

---Adds a creature to the turn order; or puts one that has joined in its new place.
---@param id string
---@param options? { initiative: number?, speed: number? } In place of the order's formulas.
---@return talus.Action
function actions.join(id, options) return { type = types.JOIN, id = id, options = options } end

---Takes a creature out of the turn order.
---@param id string
---@return talus.Action
function actions.leave(id) return { type = types.LEAVE, id = id } end

---Finishes any open turn, and goes on until a creature is to act. Returns its id; or nil, if a round has
---ended and nobody is left with a speed above 0.
---@param cost? number Of the open turn; by default what `setCost` has set, or 1.
---@return talus.Action
function actions.next(cost)
  needBrackets(cost, "next")
  return { type = types.NEXT, cost = cost }
end

---Opens the next turn, unless one is open. Returns who is to act; or nil, after a lost turn or the end of a round.
---@param ... nil
---@return talus.Action
function actions.advance(...)
  needBrackets((...), "advance")
  return { type = types.ADVANCE }
end

---Ends the open turn, if there is one.
---@param cost? number In turns, as for `next`. It counts only for a creature that has a speed.
---@return talus.Action
function actions.finish(cost)
  needBrackets(cost, "finish")
  return { type = types.FINISH, cost = cost }
end

return actions
