local command = require "talus.cli.command"
local notation = require "talus.cli.notation"
local system = require "talus.os"
local talus = require "talus"

---@type talus.Command
return {
  summary = "Roll dice, and show each die",
  usage = "NOTATION [--seed S] [--times N]",
  example = "talus roll 4d6kh3 --times 6",
  flags = {
    {
      name = "--seed",
      value = "S",
      parse = command.seed,
      help = "A number or a word, for the same rolls again (default: a new one)",
    },
    {
      name = "--times",
      value = "N",
      parse = command.count(1e6, "1,000,000"),
      default = 1,
      help = "How many rolls (default 1)",
    },
  },
  run = function(operands, options)
    notation.use(operands, function(text)
      local cup = talus.generator(options["--seed"] or system.randomSeed()).dice(text)
      for _ = 1, options["--times"] do
        io.stdout:write(cup:roll().text, "\n")
      end
    end)
  end,
}
