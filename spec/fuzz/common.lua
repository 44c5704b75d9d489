local native = require "talus.native"
local shell = require "spec.support.shell"
local talus = require "talus"

local common = { read = shell.read, LIMITS = { steps = 20000, dispatches = 500, memory = 2 ^ 22 } }

--- As pcall, but only a refusal that Talus meant is let pass: a `rule_error` is a slip in its own Lua.
function common.try(fn, ...)
  local ok, result = pcall(fn, ...)
  if not ok and not (talus.isError(result) and result.code ~= "rule_error") then error(result, 0) end
  return ok, result
end

--- A call that fails must leave the store as it was.
function common.allOrNothing(store, method, ...)
  local hash = store:hash()
  local ok = common.try(store[method], store, ...)
  assert(ok or store:hash() == hash, "a failure changed the store")
  return ok
end

--- Mends the checksum of the first save in the text, or nothing changed would get past it.
function common.withChecksum(text, findSave)
  local _, decoded = native.decodeTagged(text)
  local save = talus.isView(decoded) and findSave(decoded)
  local ok, checksum = pcall(native.checksum, save)
  return ok and text:gsub('"checksum": "%x*"', '"checksum": "' .. checksum .. '"', 1) or text
end

return common
