-- The core's own actions. Each is checked, and its data copied, when it is dispatched.
local native = require "talus.native"

local actions = {}

---Dispatches `action` from the queue, before the outermost dispatch returns.
---@param action talus.Dispatchable
---@return talus.Action
function actions.later(action) return { type = "talus/later", action = action } end

---Starts the next turn: raises `state.clock.turn`, lets slices react, then runs what is scheduled.
---@param nothing? nil
---@return talus.Action
function actions.tick(nothing)
  -- Dispatched without its brackets, it would run as a thunk that does nothing.
  if nothing and type(nothing) == "function" then
    native.raise("invalid_action", "write talus.actions.tick() with its brackets")
  end
  return { type = "talus/tick" }
end

---Keeps a plain action in the state, and dispatches it that many ticks from now.
---@param turns integer At least 1.
---@param action talus.Action
---@param name? string By which it can be cancelled.
---@return talus.Action
function actions.after(turns, action, name) return { type = "talus/after", turns = turns, action = action, name = name } end

---Drops every scheduled action of that name. Returns how many there were.
---@param name string
---@return talus.Action
function actions.cancel(name) return { type = "talus/cancel", name = name } end

---Dispatches `action`, and then all that it has queued. Returns what the action does.
---@param action talus.Dispatchable
---@return talus.Action
function actions.resolve(action) return { type = "talus/resolve", action = action } end

---Dispatches `action` now. If it fails and the store has `onRuleError`, it is rolled back alone and
---reported there. Returns whether it succeeded.
---@param action talus.Dispatchable
---@return talus.Action
function actions.attempt(action) return { type = "talus/attempt", action = action } end

---Emits an event, for reactions and subscribers.
---@param name string
---@param data? any
---@return talus.Action
function actions.emit(name, data) return { type = "talus/emit", name = name, data = data } end

---Restarts every stream of dice, and the count of draws.
---@param seed integer|string
---@return talus.Action
function actions.reseed(seed) return { type = "talus/reseed", seed = seed } end

---Answers the question that the store is paused at. Returns what the paused action does, or nil if it pauses again.
---@param option any
---@return talus.Action
function actions.answer(option) return { type = "talus/answer", option = option } end

return actions
