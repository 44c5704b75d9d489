-- The program, with standard streams that are closed.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"

local CLOSINGS = { "<&-", ">&-", "2>&-", "<&- >&- 2>&-" }
local LOST = "can't write to standard output"

return {
  ["a simulation writes the same file whichever streams are closed"] = function()
    shell.needsPosix "streams that a shell can close"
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
    shell.needsPosix "streams that a shell can close"
    sim.inFolder({ ["s.lua"] = sim.CHECK, ["exit.lua"] = 'print "result" os.exit(0)' }, function(talus)
      for _, words in ipairs { "sim s.lua --trials 5", "sim s.lua --slurm 2", "roll d6", "schema", "run exit.lua" } do
        sim.assertEnds(talus(words .. " >&-"), 1, LOST)
        lu.assertEquals(talus(words .. " >&- 2>&-").code, 1, words)
      end
    end)
  end,

  ["a script's own file does not receive what it prints"] = function()
    shell.needsPosix "streams that a shell can close"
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
}
