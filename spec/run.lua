-- Runs the specs from the project's root: lua spec/run.lua BUILD [WORD]
-- With a word, only the tests that have it in their name or their file's are run.
-- Those in spec/system need other programs, and run only if the word begins with that path.
-- With TALUS_SPECS=split in the environment, a second process runs every other file meanwhile.
-- A spec file returns a table of tests, each under a sentence that states the behaviour.
local build, word = table.remove(arg, 1) or "build", table.remove(arg, 1) or ""
local folder = build .. (rawget(_G, "jit") and "/luajit" or "/lua54")
package.path = ("%s/?.lua;%s/?/init.lua;./?.lua;./?/init.lua;%s"):format(folder, folder, package.path)
package.cpath = ("%s/?.so;%s"):format(folder, package.cpath)

assert(os.setlocale(os.getenv "TALUS_LOCALE" or "C"), "there is no such locale")

local luaunit = require "luaunit"
require "talus.testing"
require("spec.support.shell").talus = build .. "/talus"

local place = word:find "^spec/system" and "spec/system" or "spec ! -path 'spec/system/*'"
local listing = assert(io.popen(("find %s -name '*_spec.lua' | LC_ALL=C sort"):format(place)))
local share = word == "" and os.getenv "TALUS_SPECS"
local secondLog = share == "split" and os.tmpname()
local second = secondLog
  and assert(io.popen(("TALUS_SPECS=second %s spec/run.lua %s >%s 2>&1"):format(arg[-1], build, secondLog)))
local suites = {}
for path in listing:lines() do
  local suite, isOwn = {}, not share or (share == "second") == (#suites % 2 == 1)
  for behaviour, test in pairs(isOwn and dofile(path) or {}) do
    if (path .. " " .. behaviour):find(word, 1, true) then suite["test: " .. behaviour] = test end
  end
  suites[#suites + 1] = { path:match "^spec/(.*)%.lua$", suite }
end
listing:close()

local runner = luaunit.LuaUnit.new()
runner:runSuiteByInstances(suites)
local result = runner.result
local passed, failed = result.successCount, result.notSuccessCount
if second then
  second:close()
  local text = require("spec.support.shell").read(secondLog)
  os.remove(secondLog)
  -- A process that ends before it has given its counts has failed.
  local report, alsoPassed, alsoFailed = text:match "^(.*\n)(%d+) passed, (%d+) failed\n$"
  io.write(report or text)
  passed, failed = passed + tonumber(alsoPassed or 0), failed + tonumber(alsoFailed or 1)
end
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0, true)
