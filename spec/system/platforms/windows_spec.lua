-- What is particular to Windows, under Wine.
local inTerminal = require "spec.support.terminal"
local lu = require "luaunit"
local platforms = require "spec.support.platforms"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"

local BUILD, output = platforms.BUILD, platforms.output
local TALUS = BUILD .. "/wine/talus"
-- Its code page is not UTF-8, as LÖVE's is not.
local LUAJIT = platforms.withModule(BUILD .. "/wine/jit", BUILD .. "/windows/luajit", "dll")

local SAVING = [[
local talus = require "talus"
local path = arg[1] or "Zoë の冒険\\セーブ.json"
local store, other = talus.createStore(), talus.createStore()
for _ = 1, 2 do
  store:dispatch(talus.actions.tick())
  store:saveFile(path)
end
other:restoreFile(path)
print(other:getState().clock.turn)
]]

return {
  ["a save is replaced under a path that is not ASCII, and leaves no other file"] = function()
    for _, lua in ipairs { LUAJIT, TALUS .. " run" } do
      shell.withFiles(
        { ["s.lua"] = SAVING, ["Zoë の冒険/セーブ.json"] = "old" },
        function(folder) lu.assertEquals(output(lua .. " s.lua && ls -A Zo*", folder), "2\nセーブ.json\n") end
      )
    end
  end,

  ["a path that the host gives in its own code page works too"] = function()
    shell.withFiles(
      { ["s.lua"] = SAVING, ["Zoë/é.json"] = "old" },
      function(folder) lu.assertEquals(output(LUAJIT .. " s.lua Zoë/é.json && ls -A Zoë", folder), "2\né.json\n") end
    )
  end,

  ["a save that can't be replaced, since the file is open, raises and is kept"] = function()
    local script = [[local store = require("talus").createStore()
      local file = io.open "save.json"
      print(select(2, pcall(store.saveFile, store, "save.json")).code, file:read "*a")]]
    shell.withFiles(
      { ["s.lua"] = script, ["save.json"] = "old" },
      function(folder)
        lu.assertEquals(output(LUAJIT .. " s.lua && ls -A", folder), "unwritable_file\told\ns.lua\nsave.json\n")
      end
    )
  end,

  ["the program takes backslashes, a drive, any letters and wildcards"] = function()
    shell.withFiles({ ["règles 戦/s.lua"] = sim.CHECK }, function(folder)
      local drive = "Z:" .. folder:gsub("/", "\\")
      output(("%s new '%s\\jeu 新\\'"):format(TALUS, drive))
      lu.assertEquals(output(TALUS .. " check 'jeu 新\\content\\'", folder), "no errors, no warnings\n")
      local words = " sim 'règles 戦\\s.lua' --trials 20 "
      for i = 1, 2 do
        output(("%s%s--shard %d/2 --out '%s\\é%d.shard'"):format(TALUS, words, i, drive, i), folder)
      end
      lu.assertEquals(output(TALUS .. " merge '*.shard'", folder), output(TALUS .. words, folder))
    end)
  end,

  ["a command that repeats a trial is quoted as Windows quotes"] = function()
    shell.withFiles({ ["my game/s.lua"] = sim.scenario("error 'x'", nil, "say = ''") }, function(folder)
      local result = shell.run(("cd %s && %s sim 'my game\\s.lua' --set 'say=a\"b'"):format(folder, TALUS))
      support.contains(result.err, [[talus.exe sim "my game\s.lua" --seed 1 --set "say=a\"b" --trial 1]])
    end)
  end,

  ["another Lua's folder is refused before its module is loaded"] = function()
    local lua = platforms.withModule(BUILD .. "/wine/jit", BUILD .. "/windows/lua54", "dll")
    support.contains(shell.run(lua .. " -e 'require \"talus\"'").err, "this talus/ was built for Lua 5.4")
  end,

  ["the console shows and reads UTF-8, and Ctrl-C stops a loop in the repl"] = function()
    inTerminal({}, function(terminal)
      terminal.press(shell.quote(TALUS .. " repl") .. " Enter")
      terminal.await "Type Lua"
      terminal.press [['#"é█", ("█é"):rep(2)' Enter]]
      terminal.await "█é█é"
      terminal.press [['print(6 * 7) while true do end' Enter]]
      terminal.await "42"
      terminal.press "C-c"
      terminal.await "interrupted"
    end)
  end,

  ["--watch runs again when a file changes"] = function()
    inTerminal({ ["é.lua"] = "print(6 * 7)" }, function(terminal, folder)
      terminal.press(shell.quote(("cd %s && %s run --watch é.lua"):format(folder, TALUS)) .. " Enter")
      terminal.await "Watching for changes"
      output("echo 'print(7 * 8)' > é.lua", folder)
      support.contains(terminal.await "56", "42")
    end)
  end,
}
