local command = require "talus.cli.command"
local runner = require "talus.sim.runner"
local script = require "talus.sim.script"

local unpack = rawget(table, "unpack")

---@type talus.Command
return {
  summary = 'Run a Lua 5.4 script, with require "talus" ready',
  usage = "FILE [ARG...]",
  example = "talus run spec/combat_spec.lua -v",
  flags = {},
  passesOn = true,
  run = function(operands, _, program)
    local path = table.remove(operands, 1)
    local source, refusal = script.read(path)
    if not source then return command.fail(refusal) end
    operands[0], operands[-1] = path, program
    rawset(_G, "arg", operands)
    command.expect(runner.call(false, function() script.compile(path, source)(unpack(operands)) end))
  end,
}
