-- `--record` and `--replay`, the same in every host.
local Game = require "game.rules"

local recordings = {}

---@param path? string
---@return fun(text: string)?
function recordings.keeper(path)
  if not path then return nil end
  assert(io.open(path, "ab")):close() -- Better to know before the game than after it.
  return function(text)
    local file = assert(io.open(path, "wb"))
    assert(file:write(text))
    assert(file:close())
  end
end

---@param pack talus.Pack
---@param path string
---@return string verdict
function recordings.replay(pack, path)
  local file, store = assert(io.open(path, "rb")), Game.createStore(pack)
  local text = assert(file:read "*a")
  file:close()
  local steps = store:replay(text)
  return ("%d steps, %s, hash %s"):format(steps, store:getState().game.status, store:hash())
end

return recordings
