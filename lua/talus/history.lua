local native = require "talus.native"

local history = {}

---@param cause "undo"|"redo"
---@return fun(store: talus.Store): boolean
local function traveller(cause)
  return function(store)
    if not native.travel(store, cause) then return false end
    local recorder = native.isRecording(store) and native.makeupOf(store).recorder
    if recorder then recorder.add(('"%s": true'):format(cause)) end
    native.announce(store, cause)
    return true
  end
end

history.undo = traveller "undo"
history.redo = traveller "redo"

---@param store talus.Store
---@return integer undos
---@return integer redos
function history.steps(store) return native.history(store) end

return history
