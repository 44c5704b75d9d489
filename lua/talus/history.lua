local native = require "talus.native"

local history = {}

---@param cause "undo"|"redo"
---@return fun(store: talus.Store): boolean
local function stepper(cause)
  return function(store)
    if not native.undoOrRedo(store, cause) then return false end
    local recorder = native.isRecording(store) and native.configOf(store).recorder
    if recorder then recorder.add(('"%s": true'):format(cause)) end
    native.announce(store, cause)
    return true
  end
end

history.undo = stepper "undo"
history.redo = stepper "redo"

---@param store talus.Store
---@return integer undos
---@return integer redos
function history.steps(store) return native.history(store) end

---@param store talus.Store
function history.clear(store)
  native.checkAtRest(store, "clearHistory")
  native.history(store, 0)
  native.history(store, native.configOf(store).history)
end

return history
