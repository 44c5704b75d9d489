-- The repl and --watch, in a real terminal.
local inTerminal = require "spec.support.terminal"
local lu = require "luaunit"
local shell = require "spec.support.shell"

local TALUS = shell.run("realpath " .. shell.talus).out:match "[^\n]+"

local function saveByRenaming(folder, name, text)
  shell.run(("cd %s && printf %%s %s > .tmp && mv .tmp %s"):format(folder, shell.quote(text), name))
end

return {
  ["the repl edits, completes, remembers, and outlives errors and Ctrl-C"] = function()
    inTerminal({}, function(terminal, folder)
      local repl = ("XDG_STATE_HOME=%s %s repl"):format(folder, TALUS)
      terminal.start(repl)
      terminal.await "Ctrl-D leaves"
      terminal.press "'2 * 7' C-a 10 Enter"
      terminal.await "\n714\n"
      terminal.press "'state.cl' Tab"
      terminal.await "> state.clock"
      terminal.press ".t Tab"
      terminal.await "> state.clock.turn"
      terminal.press "' + 5' Enter"
      terminal.await "> state.clock.turn + 5\n5\n"
      terminal.press '\'print("go" .. "ing") while true do pcall(function() while true do end end) end\' Enter'
      terminal.await "going"
      terminal.press "C-c"
      terminal.await "interrupted"
      terminal.press "'half a li'"
      terminal.await "> half a li"
      terminal.press "C-c"
      terminal.await "half a li\n>"
      terminal.press "'error(\"é\" .. 1)' Enter"
      terminal.await "é1"
      terminal.press "'6 * 9' Enter"
      terminal.await "\n54\n>"
      terminal.press "C-d"
      terminal.awaitRestored(0)
      terminal.start(repl)
      terminal.await "Ctrl-D leaves.\n>"
      terminal.press "Up Enter"
      terminal.await "\n54\n"
    end)
  end,

  ["the repl runs every line of a paste, with its tabs as they are"] = function()
    -- It is longer than the 4096 bytes that a terminal holds. A tab after `x` could complete to `xpcall`.
    local pasted = "sum = 0\nfor i = 1, 3 do\n\tlocal x\t= i\n\tsum = sum + x\nend\n"
      .. ("sum = sum + 1\n"):rep(500)
      .. '"sum " .. sum, #"\t"\n'
    inTerminal({ pasted = pasted }, function(terminal, folder)
      terminal.start(("XDG_STATE_HOME=%s %s repl"):format(folder, TALUS))
      terminal.await "Ctrl-D leaves.\n>"
      terminal.tmux(("load-buffer %s/pasted"):format(folder))
      terminal.tmux "paste-buffer"
      terminal.await '"sum 506"  1\n'
      terminal.press "'os.exit(3)' Enter"
      terminal.awaitRestored(3)
    end)
  end,

  ["run --watch follows the script, its modules and its packs, through errors and endless loops"] = function()
    local files = {
      ["main.lua"] = 'print(require "word", #require("talus").content.load("pack"):ids "items") os.exit(0)',
      ["word.lua"] = 'return "one"',
      ["pack/a.json"] = "{}",
    }
    inTerminal(files, function(terminal, folder)
      terminal.start(("cd %s; %s run main.lua --watch"):format(folder, TALUS))
      terminal.await "one     0\n-- Done"
      saveByRenaming(folder, "word.lua", "return nil + 1")
      terminal.await "Failed with code 1"
      saveByRenaming(folder, "word.lua", 'print "spinning" while true do end')
      terminal.await "spinning"
      saveByRenaming(folder, "word.lua", 'return "two"')
      terminal.await "two     0\n-- Done"
      saveByRenaming(folder, "pack/b.json", '{ "content": { "items": [{ "id": "rope" }] } }')
      lu.assertStrContains(terminal.await "two     1", "pack/b.json has changed")
    end)
  end,

  ["check --watch shows a fault, and its mending"] = function()
    inTerminal({ ["p.json"] = "{}" }, function(terminal, folder)
      terminal.start(("cd %s; %s check p.json --watch"):format(folder, TALUS))
      terminal.await "no errors, no warnings\n-- Done"
      saveByRenaming(folder, "p.json", '{ "contnet": {} }')
      terminal.await "1 error, no warnings\n-- Failed"
      shell.run(("rm %s/p.json"):format(folder))
      terminal.await "can't read p.json"
      saveByRenaming(folder, "p.json", '{ "id": "p" }')
      terminal.await "has changed.\nno errors"
    end)
  end,
}
