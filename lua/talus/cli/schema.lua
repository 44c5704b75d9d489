local command = require "talus.cli.command"
local dialect = require "talus.cli.dialect"
local talus = require "talus"

---@type talus.Command
return {
  summary = "Print a JSON Schema of packs, for completion in editors",
  usage = "[--dialect FILE]",
  example = "talus schema > pack.schema.json",
  flags = { dialect.flag },
  needsNoOperand = true,
  run = function(operands, options)
    if operands[1] then
      command.misuse "schema takes no pack; for a game's own effects and sections, use --dialect FILE"
    end
    io.stdout:write(talus.json.encode(dialect.load(options).schema(), { indent = 1 }), "\n")
  end,
}
