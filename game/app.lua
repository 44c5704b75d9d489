-- Undersalt, ready for a host to run.
local Session = require "game.session"
local Shell = require "game.ui.shell"
local titleScreen = require "game.screens.title"

---@param host game.Host
---@return game.Shell
---@return game.Session
return function(host)
  local shell = Shell.new()
  local session, warning = Session.new(host, shell)
  shell:open(titleScreen(session))
  if warning then shell:alert("A save can't be opened", warning) end
  function shell.onTick()
    if host.watcher and host.watcher:poll() then session:reload() end
  end
  function shell.onQuit() session:save() end
  function shell.onClose()
    -- A recording that can't be written must not cost the save.
    local isRecorded, err = pcall(session.stopRecording, session)
    session:save()
    if not isRecorded then error(err, 0) end
    return session.lastWords
  end
  return shell, session
end
