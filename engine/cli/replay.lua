local command = require "talus.cli.command"
local files = require "talus.files"
local native = require "talus.native"

---@type talus.Command
return {
  summary = "Check that a recording still plays the same",
  usage = "GAME.lua RECORDING",
  example = "talus replay game.lua crash.json",
  flags = {},
  run = function(operands)
    local game, path = operands[1], operands[2]
    if #operands ~= 2 then command.misuse "usage: talus replay GAME.lua RECORDING" end
    local store = command.load(game)
    if not native.isStore(store) then
      command.fail(game .. " must return a store, as in: return talus.createStore { ... }")
    end
    local ok, result = pcall(
      function() return store:replay(files.read(path, 2 ^ 31) or files.unreadable(path, "it is a folder")) end
    )
    if not ok then
      local err = result --[[@as talus.Error]]
      command.fail(
        err.code == "unreadable_file" and err.message or ("%s: %s"):format(path, err.message or tostring(err))
      )
    end
    io.stdout:write(
      ("%d step%s played the same, ending at %s\n"):format(result, result == 1 and "" or "s", store:hash())
    )
  end,
}
