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

return dialect
