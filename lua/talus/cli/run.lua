local command = require "talus.cli.command"
local disk = require "talus.cli.disk"
local runner = require "talus.sim.runner"
local script = require "talus.sim.script"
local watch = require "talus.cli.watch"

local unpack = rawget(table, "unpack")

---@type talus.Command
return {
  summary = 'Run a Lua 5.4 script, with require "talus" ready',
  usage = "[--watch] FILE [ARG...]",
  example = "talus run spec/combat_spec.lua -v",
  flags = { watch.flag, watch.listFlag },
  passesOn = true,
  run = function(operands, options, program)
    -- All else after the file is the script's, but this is where people put it.
    if operands[2] and operands[#operands] == "--watch" then options["--watch"] = table.remove(operands) end
    if options["--watch"] then return watch.run({ "run", "--", unpack(operands) }, { operands[1] }) end
    watch.listReads(options)
    local path = table.remove(operands, 1)
    local source = disk.source(path)
    operands[0], operands[-1] = path, program
    rawset(_G, "arg", operands)
    command.expect(runner.call(false, function() script.compile(path, source)(unpack(operands)) end))
  end,
}
