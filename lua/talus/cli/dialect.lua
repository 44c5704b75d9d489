-- `--dialect`, for the commands that read packs.
local command = require "talus.cli.command"
local disk = require "talus.cli.disk"
local talus = require "talus"

local dialect = {}

---@type talus.Flag
dialect.flag = {
  name = "--dialect",
  value = "FILE",
  parse = command.path,
  help = "A Lua file that returns talus.dsl.extend { ... }",
}

---@param options table<string, any>
---@return talus.Dialect
function dialect.load(options)
  local path = options["--dialect"]
  if not path then return talus.dsl end
  local result = disk.load(path)
  if type(result) ~= "table" or type(result.content) ~= "table" or type(result.content.load) ~= "function" then
    command.fail(path .. " must return a dialect, as in: return talus.dsl.extend { ... }")
  end
  return result
end

---An unknown field or effect may be the game's own, unless it is close to a known one and so is probably a slip. A
---section of `content` may be the game's own even then, as `spells` is close to `skills`.
---@param fault talus.Fault
---@return boolean
local function mayBeOwn(fault)
  if fault.code == "unknown_field" and fault.path and fault.path:find "^content%.[^.]*$" then return true end
  return (fault.code == "unknown_field" or fault.code == "unknown_effect") and not fault.suggestion
end

---Names the flag, where leaving it out may be the cause of the faults.
---@param options table<string, any>
---@param faults talus.Fault[]
---@return string?
function dialect.advice(options, faults)
  if options["--dialect"] then return nil end
  for _, fault in ipairs(faults) do
    if mayBeOwn(fault) then return "If the game has effects, fields or sections of its own, add --dialect FILE" end
  end
end

return dialect
