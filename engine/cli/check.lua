local command = require "talus.cli.command"
local faults = require "talus.faults"
local native = require "talus.native"

local talus = require "talus"
local terminal = require "talus.cli.terminal"

local STYLES = { error = "1;31", warning = "1;33", hint = "36" }

---@param path? string
---@return talus.Dialect
local function loadDialect(path)
  if not path then return talus.dsl end
  local result = command.load(path)
  if type(result) ~= "table" or type(result.content) ~= "table" or type(result.content.load) ~= "function" then
    command.fail(path .. " must return a dialect, as in: return talus.dsl.extend { ... }")
  end
  return result
end

---@param dialect talus.Dialect
---@param paths string[]
---@return talus.Fault[]
local function findFaults(dialect, paths)
  local ok, result = pcall(dialect.content.load, rawget(table, "unpack")(paths))
  if ok then return result:warnings() end
  local err = result --[[@as talus.Error]]
  return talus.isError(err) and err.faults or command.fail(talus.isError(err) and err.message or tostring(err))
end

---@param fault talus.Fault
---@return string
local function show(fault)
  local lines = { faults.headline(fault) }
  if fault.hint then lines[2] = "  " .. terminal.paint(STYLES.hint, fault.hint) end
  if fault.source then
    local gutter = ("%5d | "):format(fault.line)
    lines[#lines + 1] = gutter .. fault.source
    lines[#lines + 1] = (" "):rep(#gutter - 2)
      .. "|"
      .. (" "):rep(fault.caret)
      .. terminal.paint(STYLES[fault.severity], "^")
  end
  return table.concat(lines, "\n") .. "\n\n"
end

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  return ("%s %s%s"):format(count == 0 and "no" or count, noun, count == 1 and "" or "s")
end

---@param found talus.Fault[]
---@param counts table<string, integer>
local function printText(found, counts)
  for _, fault in ipairs(found) do
    io.stdout:write(show(fault))
  end
  io.stdout:write(counted(counts.error, "error"), ", ", counted(counts.warning, "warning"), "\n")
end

---@param found talus.Fault[]
---@param counts table<string, integer>
local function printJson(found, counts)
  for _, fault in ipairs(found) do
    fault.file = fault.file and native.printable(fault.file) -- JSON can hold only UTF-8.
  end
  local report = { format = 1, errors = counts.error, warnings = counts.warning, faults = found }
  io.stdout:write(talus.json.encode(report, { indent = 2 }), "\n")
end

---@type talus.Command
return {
  summary = "List every fault of a pack, with any mods laid over it",
  usage = "PACK... [--format text|json] [--dialect FILE]",
  example = "talus check content/starter mods/harder.json",
  flags = {
    {
      name = "--format",
      value = "FORMAT",
      parse = command.oneOf { "text", "json" },
      default = "text",
      help = "text, or json for editors and scripts (default text)",
    },
    {
      name = "--dialect",
      value = "FILE",
      parse = function(text) return text end,
      help = "A Lua file that returns talus.dsl.extend { ... }",
    },
  },
  run = function(operands, options)
    local found, counts = findFaults(loadDialect(options["--dialect"]), operands), { error = 0, warning = 0 }
    for _, fault in ipairs(found) do
      counts[fault.severity] = counts[fault.severity] + 1
    end
    local write = options["--format"] == "json" and printJson or printText
    write(found, counts)
    return counts.error > 0 and command.FAILED or 0
  end,
}
