-- The games in a real terminal.
local inTerminal = require "spec.support.terminal"
local lu = require "luaunit"
local shell = require "spec.support.shell"

local BUILD = shell.talus:match "^(.*)/"
local LUA = ("LUA_PATH='B/lua54/?.lua;B/lua54/?/init.lua;./?.lua;./?/init.lua;;' LUA_CPATH='B/lua54/?.so;;' lua5.4 "):gsub(
  "B/",
  BUILD .. "/"
)

return {
  ["make play: a game is played, resized, saved, continued and replayed"] = function()
    inTerminal({}, function(terminal, folder)
      local play = ("make -s play BUILD=%s ARGS='--seed 3 --saves %s/new/saves --record %s/r.json'"):format(
        BUILD,
        folder,
        folder
      )
      terminal.start(play)
      terminal.await "new game"
      terminal.press "n x x x f"
      terminal.await "92% to hit"
      terminal.press "Enter Up"
      local turn = terminal.await("in 1"):match "Turn %d+"
      terminal.tmux "resize-window -x 50 -y 24"
      terminal.await "Too small"
      terminal.tmux "resize-window -x 110 -y 40"
      terminal.await(" 1: The Adit" .. (" "):rep(62) .. "x explore")
      terminal.press "q"
      terminal.awaitRestored(0)
      lu.assertStrContains(
        shell.run(LUA .. "game/main.lua --replay " .. folder .. "/r.json").out,
        " steps, playing, hash "
      )
      terminal.start(play)
      terminal.await "continue"
      terminal.press "c"
      terminal.await(turn)
    end)
  end,

  ["the terminal is restored and the game saved on Ctrl-C and on a kill, and a damaged save is kept"] = function()
    inTerminal({ ["undersalt.json"] = "{ damaged" }, function(terminal, folder)
      local play = ("sh -c 'echo $$ >%s/pid; exec \"$@\"' sh env %s game/main.lua --saves %s"):format(
        folder,
        LUA,
        folder
      )
      terminal.start(play)
      terminal.await "A save can't be opened"
      terminal.press "Enter n . C-c"
      terminal.awaitRestored(130)
      terminal.start(play)
      terminal.await "A save can't be opened"
      terminal.press "Enter c ."
      terminal.await "Turn 2"
      shell.run(("kill $(cat %s/pid)"):format(folder))
      lu.assertStrContains(terminal.awaitRestored(143), "undersalt-2.json")
      lu.assertEquals(shell.read(folder .. "/undersalt.json"), "{ damaged")
    end)
  end,

  ["--help is no error, and a misspelt flag is"] = function()
    for _, program in ipairs { "game/main.lua", "game/table/main.lua" } do
      local help, slip = shell.run(LUA .. program .. " --help"), shell.run(LUA .. program .. " --sede 1")
      lu.assertEquals({ help.code, help.out:match "^Usage", slip.code, slip.out }, { 0, "Usage", 2, "" })
      lu.assertStrContains(slip.err, "--seed")
    end
  end,

  ["the terminal is restored after an error"] = function()
    local broken = [[local shell = require("game.ui.shell").new()
      local function breakTicks() shell.onTick = function() error "a slip" end end
      shell:open { draw = function(canvas) canvas:write(1, 1, { { "all" }, { "'s well" } }, 80) end, press = breakTicks }
      os.exit(require "game.hosts.terminal"(shell))]]
    inTerminal({ ["broken.lua"] = broken }, function(terminal, folder)
      terminal.start(LUA .. folder .. "/broken.lua")
      terminal.await "all's well"
      terminal.press "x"
      lu.assertStrContains(terminal.awaitRestored(1), "a slip")
    end)
  end,

  ["an editor's save reloads the pack, and a broken one is shown"] = function()
    inTerminal({}, function(terminal, folder)
      local function edit(change) shell.run(("sed -i '%s' %s/pack/floors.json"):format(change, folder)) end
      shell.run(("cp -r content/undersalt %s/pack"):format(folder))
      terminal.start(("%s game/main.lua --saves %s --pack %s/pack"):format(LUA, folder, folder))
      terminal.await "new game"
      terminal.press "n"
      terminal.await "1: The Adit"
      edit 's/The Adit/The Porch/; s/"width": 54/"widht": 54/'
      lu.assertStrContains(terminal.await "the old one stays", "1: The Adit")
      edit "s/widht/width/"
      lu.assertNotStrContains(terminal.await "1: The Porch", "the old one stays")
    end)
  end,

  ["make table: tick the retry, roll, see the badge on the closed card, restart, and see it all again"] = function()
    inTerminal({}, function(terminal, folder)
      local open = ("make -s table BUILD=%s ARGS='--seed 25 --saves %s'"):format(BUILD, folder)
      terminal.start(open)
      terminal.await "There are none yet"
      terminal.press "n Climbing Tab 'd100!+15' Tab Tab Space"
      terminal.await "Automatic retry  [x]"
      terminal.press "Enter r"
      local screen = terminal.await "[Retry +5]"
      lu.assertNotStrContains(screen, "Attempt")
      shell.run(("cp %s/campaign.json %s/early.json"):format(folder, folder))
      terminal.press "q"
      terminal.awaitRestored(0)
      lu.assertEquals(shell.read(folder .. "/early.json"), shell.read(folder .. "/campaign.json"))
      terminal.start(open)
      lu.assertEquals(terminal.await "[Retry +5]", screen)
      terminal.press "o"
      terminal.await "Attempt 2:"
      terminal.press "e"
      terminal.await "Automatic retry  [x]"
    end)
  end,
}
