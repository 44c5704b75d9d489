-- The program, and the module in a host, with standard streams that are closed.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"

local CLOSINGS = { "<&-", ">&-", "2>&-", "<&- >&- 2>&-" }
local LOST = "can't write to standard output"

--- Runs Lua in the stock interpreter of this VM, in that folder.
local function inHost(folder, source, closing)
  local isJit = rawget(_G, "jit") ~= nil
  local modules = shell.talus:gsub("talus$", isJit and "luajit" or "lua54")
  local form = 'm=$(realpath %s); cd %s && LUA_PATH="$m/?.lua;$m/?/init.lua" LUA_CPATH="$m/?.so" %s -e %s %s'
  return shell.run(form:format(modules, folder, isJit and "luajit" or "lua5.4", shell.quote(source), closing))
end

return {
  ["a simulation writes the same file whichever streams are closed"] = function()
    sim.inFolder({ ["s.lua"] = sim.scenario 'print "noise" return { n = roll(store, 6) }' }, function(talus, folder)
      local whole = talus("sim s.lua --trials 20").out
      lu.assertStrContains(whole, "20 trials")
      for i, closing in ipairs(CLOSINGS) do
        lu.assertEquals(talus(("sim s.lua --trials 20 --out %d %s"):format(i, closing)).code, 0, closing)
        lu.assertEquals(shell.read(folder .. "/" .. i), whole)
      end
    end)
  end,

  ["results that a closed standard output loses are a failure"] = function()
    sim.inFolder({ ["s.lua"] = sim.CHECK, ["exit.lua"] = 'print "result" os.exit(0)' }, function(talus)
      for _, words in ipairs { "sim s.lua --trials 5", "sim s.lua --slurm 2", "roll d6", "schema", "run exit.lua" } do
        sim.assertEnds(talus(words .. " >&-"), 1, LOST)
        lu.assertEquals(talus(words .. " >&- 2>&-").code, 1, words)
      end
    end)
  end,

  ["a script's own file does not receive what it prints"] = function()
    local script = [[local file = io.open("kept", "w")
      file:write "mine"
      io.stdout:write("out"):flush()
      io.stderr:write "err"
      os.exit(0)]]
    sim.inFolder({ ["s.lua"] = script }, function(talus, folder)
      for _, closing in ipairs(CLOSINGS) do
        talus("run s.lua " .. closing)
        lu.assertEquals(shell.read(folder .. "/kept"), "mine", closing)
      end
    end)
  end,

  ["a host with closed streams can watch, save and close the watcher"] = function()
    local source = [[local talus = require "talus"
      local watcher = talus.watch "save.json"
      talus.createStore():saveFile "save.json"
      assert(watcher:poll(60)[1] == "save.json")
      watcher:close()]]
    for _, closing in ipairs(CLOSINGS) do
      shell.withFiles({}, function(folder)
        local result = inHost(folder, source, closing)
        lu.assertEquals(result.code, 0, closing .. result.err)
      end)
    end
  end,

  ["saving reserves a host's closed streams, which still can't be used"] = function()
    local source = [[require("talus").createStore():saveFile "save.json"
      local later = io.open("later", "w")
      assert(not io.stderr:write "err")
      later:close()]]
    shell.withFiles({}, function(folder)
      lu.assertEquals(inHost(folder, source, "2>&-").code, 0)
      lu.assertEquals(shell.read(folder .. "/later"), "")
    end)
  end,
}
