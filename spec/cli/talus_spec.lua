local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"

local function ends(code, text, arguments)
  local result = shell.runTalus(arguments)
  support.contains(code == 0 and result.out or result.err, text)
  lu.assertEquals({ result.code, code == 0 and result.err or result.out }, { code, "" }, arguments)
  return result
end

-- Lua's search paths can't hold a question mark. Nor can a name on Windows.
local FOLDER = shell.IS_WINDOWS and "my game;" or "my game?"

local function running(source, check, otherFiles)
  local files = otherFiles or {}
  files[FOLDER .. "/main é.lua"] = source
  shell.withFiles(files, function(folder) check("run " .. shell.quote(folder .. "/" .. FOLDER .. "/main é.lua")) end)
end

return {
  ["every command has help with an example"] = function()
    ends(0, "talus " .. require("talus").version, "--version")
    for _, name in ipairs { "run", "roll", "sim", "solve" } do
      ends(0, "  " .. name, "--help")
      ends(0, "Example: talus " .. name, name .. " --help")
      ends(0, "Usage: talus " .. name, "help " .. name)
      ends(2, "usage: talus " .. name, name)
    end
    ends(2, "Usage: talus COMMAND", "")
  end,

  ["wrong usage exits 2, with a suggestion"] = function()
    ends(2, 'did you mean "sim"?', "smi")
    ends(2, 'did you mean "--trials"?', "sim content/duel.lua --trails 5")
    ends(2, 'did you mean "--trials"?', "sim content/duel.lua -trials 5")
    ends(2, "--seed needs a value", "roll d6 --seed")
    ends(2, "--trials needs a value", "sim content/duel.lua --trials --seed 2")
    for _, count in ipairs { "0", "1.5", "ten", "1,000", "1e99", "0x10" } do
      ends(2, "--trials must be a whole number", "sim content/duel.lua --trials " .. count)
    end
    ends(2, "--seed must be", "roll d6 --seed -1")
    ends(2, "table or json", "sim content/duel.lua --format xml")
    ends(2, "after --set", "sim content/duel.lua heroHp=3")
  end,

  ["roll shows the dice, and a seed repeats them"] = function()
    lu.assertEquals(
      ends(0, "", "roll 2d100 + 1 --seed 1 --times=2").out,
      "2d100 [58, 23] + 1 = 82\n2d100 [1, 84] + 1 = 86\n"
    )
    ends(0, "-1d1 [1] = -1", "roll -1d1")
    lu.assertNotEquals(shell.runTalus("roll 9d1000").out, shell.runTalus("roll 9d1000").out)
  end,

  ["roll points at bad notation"] = function() ends(1, "\n  2d6kh3\n     ^", "roll 2d6kh3") end,

  ["run gives a script Talus, its arguments and the modules beside it"] = function()
    local source = 'print(require("talus").formatNumber(require "lib.half"), arg[1], ...)'
    local files = { [FOLDER .. "/lib/half.lua"] = "return 0.5" }
    running(source, function(run) ends(0, "0.5\t--help\t--help\ttwo\n", run .. " --help two") end, files)
  end,

  ["a script's `type` is as Lua's own"] = function()
    local source = [[
      print(type(nil), type(true), type(1), type "", type {}, type(print), type(io.stdin), type(coroutine.create(print)))
      print(pcall(type))]]
    running(source, function(command)
      local names = "nil\tboolean\tnumber\tstring\ttable\tfunction\tuserdata\tthread"
      support.contains(ends(0, names, command).out, "bad argument #1 to 'type' (value expected)")
    end)
  end,

  ["a script can load a C module, which calls the program's Lua"] = function()
    shell.needsPosix "way for a module to call the program"
    local module = shell.talus:match "^(.*/)" .. "lua54/talus/os.so"
    local source = ('print("loaded", assert(package.loadlib(%q, "*")))'):format(module)
    running(source, function(command) ends(0, "loaded\ttrue", command) end)
  end,

  ["run accepts a byte-order mark, a first line with # and CRLF, and names UTF-16"] = function()
    running(
      "\239\187\191#!/usr/bin/env talus\r\nerror 'here'\r\n",
      function(run) ends(1, "main é.lua:2: here", run) end
    )
    running("\255\254x\0=\0001\0", function(run) ends(1, "save it as UTF-8", run) end)
  end,

  ["run reports a failure with a traceback from where it began"] = function()
    local source =
      'local function rule()\nerror { reason = "locked\\27" }\nend\nrequire("talus").createStore():dispatch(rule)'
    running(source, function(run) support.contains(ends(1, "reason: locked\\x1B", run).err, "main é.lua:2:") end)
    running("x = = 1", function(run) ends(1, "main é.lua:1: unexpected symbol", run) end)
    running("os.exit(7)", function(run) ends(7, "", run) end)
    ends(1, "can't open no/such.lua", "run no/such.lua")
    ends(1, "can't read content", "run content")
  end,

  ["output that can't be written is a failure"] = function() ends(1, "can't write", "roll d6 >/dev/full") end,
}
