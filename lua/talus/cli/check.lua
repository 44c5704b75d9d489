local command = require "talus.cli.command"
local dialects = require "talus.cli.dialect"
local faults = require "talus.faults"
local native = require "talus.native"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"
local watch = require "talus.cli.watch"

local STYLES = { error = "1;31", warning = "1;33", hint = "36" }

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
  if fault.hint then lines[2] = "  " .. terminal.paint(STYLES.hint, native.printable(fault.hint)) end
  if fault.source then
    local gutter = ("%5d | "):format(fault.line)
    -- The fault's caret counts characters, and not every character takes one column.
    local before = fault.source:match(("[^\128-\191][\128-\191]*"):rep(fault.caret - 1))
    lines[#lines + 1] = gutter .. fault.source
    lines[#lines + 1] = (" "):rep(#gutter - 2)
      .. "|"
      .. (" "):rep(text.width(before) + 1)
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
  usage = "PACK... [--format text|json] [--dialect FILE] [--watch]",
  example = "talus check content/starter mods/harder.json",
  flags = {
    {
      name = "--format",
      value = "FORMAT",
      parse = command.oneOf { "text", "json" },
      default = "text",
      help = "text, or json for editors and scripts (default text)",
    },
    dialects.flag,
    watch.flag,
    watch.listFlag,
  },
  run = function(operands, options)
    if options["--watch"] then
      local words = command.addFlags({ "check" }, options, { "--format", "--dialect" })
      table.insert(words, "--")
      rawget(table, "move")(operands, 1, #operands, #words + 1, words)
      operands[#operands + 1] = options["--dialect"]
      return watch.run(words, operands)
    end
    watch.listReads(options)
    local found, counts = findFaults(dialects.load(options), operands), { error = 0, warning = 0 }
    for _, fault in ipairs(found) do
      counts[fault.severity] = counts[fault.severity] + 1
    end
    local write = options["--format"] == "json" and printJson or printText
    write(found, counts)
    local advice = write == printText and dialects.advice(options, found)
    if advice then terminal.complain(advice) end
    return counts.error > 0 and command.FAILED or 0
  end,
}
