-- The files that commands read and write. Whatever goes wrong with one ends the program.
local command = require "talus.cli.command"
local native = require "talus.native"
local script = require "talus.sim.script"
local system = require "talus.os"

local disk = {}

---Ends the program, before its work, if a file could not be written or is one that it reads.
---@param flag string
---@param path string
---@param inputs string[]
function disk.checkOutput(flag, path, inputs)
  if path:find "%.lua$" then
    command.misuse(("%s would overwrite %s, or pass for Lua; name another file"):format(flag, path))
  end
  if path:find "^/dev/[^/]*$" then
    command.misuse(("%s takes a file, not a device; without it, results go to standard output"):format(flag))
  end
  local canWrite, reason = system.canReplace(path)
  if not canWrite then command.fail(("can't write %s: %s"):format(path, reason)) end
  local target = system.realPath(path)
  for _, input in ipairs(target and inputs or {}) do
    if system.realPath(input) == target then
      command.misuse(("%s would overwrite %s; name another file"):format(flag, input))
    end
  end
end

---Whole or not at all.
---@param path string
---@param text string
function disk.write(path, text)
  local isWritten, reason = system.replace(path, text)
  if not isWritten then command.fail(("can't write %s: %s"):format(path, reason)) end
end

---The text of a user's Lua file.
---@param path string
---@return string
function disk.source(path)
  local source, refusal = script.read(path)
  return source or command.fail(refusal --[[@as string]])
end

---What a user's Lua file returns.
---@param path string
---@return any
function disk.load(path)
  local source = disk.source(path)
  local ok, result = pcall(function() return script.compile(path, source)() end)
  if not ok then command.fail(tostring(result)) end
  return result
end

---@param path string
---@return talus.Store
function disk.loadStore(path)
  local store = disk.load(path)
  if not native.isStore(store) then
    command.fail(path .. " must return a store, as in: return talus.createStore { ... }")
  end
  return store
end

return disk
