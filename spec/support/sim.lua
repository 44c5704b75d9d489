-- Writing scenarios, and running `talus sim` on them.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"

local sim = {}

--- Enough of a reader for the output of these scenarios.
function sim.decode(json)
  local lua = json:gsub("%[", "{"):gsub("%]", "}"):gsub('("[^"]*"): ', "[%1] = "):gsub("null", "nil")
  return support.compile("return " .. lua)()
end

--- Lua that defines `signal(name)`, which signals the process that runs it. Wine turns INT into Ctrl-C.
sim.SIGNAL = shell.IS_WINDOWS
    and [[local function signal(name) os.execute(("start /unix /bin/kill -%s %s"):format(name, os.getenv "TALUS_PID")) end ]]
  or [[local function signal(name) io.popen(("kill -%s $PPID"):format(name)):close() end ]]

local PRELUDE = sim.SIGNAL
  .. [[
local talus, Skills = require "talus", require "talus.rules.skills"
local function roll(store, high) return store:dispatch(function() return talus.random.int(1, high) end) end
local function counted(name) _G[name] = (_G[name] or 0) + 1 return _G[name] end
]]

function sim.scenario(trial, setup, params)
  local form = "%sreturn { params = { %s }, setup = function(params) %s end,\ntrial = function(store, params) %s end }"
  return form:format(PRELUDE, params or "", setup or "return talus.createStore()", trial)
end

--- Runs the scenario once for each set of flags.
function sim.simulate(source, ...)
  local flagSets, results = { ... }, {}
  shell.withFiles({ ["s.lua"] = source }, function(folder)
    for i, flags in ipairs(flagSets) do
      results[i] = shell.runTalus(("sim %s/s.lua %s"):format(folder, flags))
    end
  end)
  return (rawget(table, "unpack") or rawget(_G, "unpack"))(results)
end

--- The command that a failure gives for running its trial alone, as this shell can run it.
function sim.commandIn(result)
  local command = result.err:match "alone: ([^\n]+)"
  return shell.IS_WINDOWS and command:gsub("^%S+", shell.run("realpath " .. shell.talus).out:match "[^\n]+") or command
end

--- A word with special characters, as the program's messages quote it on this system.
function sim.quoted(word) return (shell.IS_WINDOWS and '"%s"' or "'%s'"):format(word) end

function sim.metricsOf(result)
  lu.assertEquals(result.code, 0, result.err)
  return sim.decode(result.out).points[1].metrics
end

function sim.measure(source, flags) return sim.metricsOf(sim.simulate(source, "--format json " .. flags)) end

sim.MIXED = sim.scenario [[
  local n = roll(store, 1000000)
  return { even = n % 2 == 0, tenth = n / 10 + 0.1, wide = (n - 500000) * 10 ^ -(n % 40), few = n % 7,
           rare = n < 9000 and n / 3 or nil, digit = "d" .. n % 10 }]]

--- A task check, with a bonus to sweep.
sim.CHECK = sim.scenario(
  [[local result = store:dispatch(Skills.actions.taskCheck { params.bonus })
  return { hit = result.success, total = result.total, kind = result.success and "hit" or "miss" }]],
  nil,
  'bonus = 0, hard = false, dice = "1d6", rate = 0.5'
)

--- Calls `use(talus, folder)`, where `talus(arguments)` runs the program in a folder with these files.
function sim.inFolder(files, use)
  local program = shell.run("realpath " .. shell.talus).out:match "[^\n]+"
  return shell.withFiles(files, function(folder)
    return use(function(arguments) return shell.run(("cd %s && %s %s"):format(folder, program, arguments)) end, folder)
  end)
end

--- It exits with that code, and standard error has those words.
function sim.assertEnds(result, code, words)
  lu.assertEquals(result.code, code, result.err)
  lu.assertStrContains(result.err, words)
end

return sim
