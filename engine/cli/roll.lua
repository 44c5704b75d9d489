local command = require "talus.cli.command"
local native = require "talus.native"
local system = require "talus.os"
local talus = require "talus"

local LONGEST_POINTED_AT = 76

---@param notation string
---@param err talus.Error
---@return string
local function explain(notation, err)
  if not err.column or #notation > LONGEST_POINTED_AT then return err.message end
  local before = native.printable(notation:sub(1, err.column - 1))
  return ("%s\n  %s\n  %s^"):format(err.message, native.printable(notation), (" "):rep(#before))
end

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
    local notation = table.concat(operands, " ")
    local ok, err = pcall(function()
      local cup = talus.generator(options["--seed"] or system.randomSeed()).dice(notation)
      for _ = 1, options["--times"] do
        io.stdout:write(cup:roll().text, "\n")
      end
    end)
    if not ok then
      command.fail(talus.isError(err) and explain(notation, err --[[@as talus.Error]]) or tostring(err))
    end
  end,
}
