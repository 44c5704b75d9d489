-- Driving a program in a real terminal.
local lu = require "luaunit"
local shell = require "spec.support.shell"

--- Calls `use(terminal, folder)`, with a shell in a tmux server of its own.
return function(files, use)
  shell.withFiles(files, function(folder)
    local function tmux(words)
      return shell.run(("LC_ALL=C.UTF-8 tmux -u -f /dev/null -S %s/socket %s"):format(folder, words)).out
    end
    local terminal = { tmux = tmux }
    function terminal.press(keys) tmux("send-keys " .. keys) end
    function terminal.await(words)
      local screen
      for _ = 1, 300 do
        local before = screen
        screen = tmux "capture-pane -p"
        -- A screen that has just changed may be only half drawn.
        if screen == before and screen:find(words, 1, true) then return screen end
        shell.run "sleep 0.05"
      end
      lu.fail(("the screen never showed %q:\n%s"):format(words, screen))
    end
    function terminal.start(command)
      local line = "clear; stty -g >%s/before; %s; code=$?; stty -g | cmp - %s/before && echo ended with $code"
      terminal.press(shell.quote(line:format(folder, command, folder)) .. " Enter")
    end
    function terminal.awaitRestored(code)
      local screen = terminal.await("ended with " .. code)
      lu.assertEquals(tmux "display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}'", "0 1 1\n")
      return screen
    end
    tmux "new-session -d -x 80 -y 24 sh"
    local ok, err = pcall(use, terminal, folder)
    tmux "kill-server"
    if not ok then error(err, 0) end
  end)
end
