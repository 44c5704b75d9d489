local command = require "talus.cli.command"
local disk = require "talus.cli.disk"
local files = require "talus.files"
local newViewer = require "talus.cli.viewer"
local recording = require "talus.recording"

---@type talus.Command
return {
  summary = "Check that a recording still plays the same, or make a page that steps through it",
  usage = "GAME.lua RECORDING [--html FILE]",
  example = "talus replay game.lua crash.json --html crash.html",
  flags = {
    { name = "--html", value = "FILE", parse = command.path, help = "Write the page, up to any step that differs" },
  },
  run = function(operands, options)
    local game, path, html = operands[1], operands[2], options["--html"]
    if #operands ~= 2 then command.misuse "usage: talus replay GAME.lua RECORDING" end
    if html then disk.checkOutput("--html", html, operands) end
    local store = disk.loadStore(game)
    local viewer = html and newViewer(store)
    local ok, result = pcall(
      function()
        return recording.play(
          store,
          files.read(path, 2 ^ 31) or files.unreadable(path, "it is a folder"),
          viewer and viewer.addStep
        )
      end
    )
    local err = not ok and result --[[@as talus.Error]]
    if viewer and (not err or err.code == "replay_mismatch") then
      disk.write(html, viewer.page(path, err and err.message))
    end
    if err then
      command.fail(
        err.code == "unreadable_file" and err.message or ("%s: %s"):format(path, err.message or tostring(err))
      )
    end
    io.stdout:write(
      ("%d step%s played the same, ending at %s\n"):format(result, result == 1 and "" or "s", store:hash())
    )
  end,
}
