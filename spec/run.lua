-- Runs the specs from the project's root: lua spec/run.lua BUILD [WORD]
-- With a word, only the tests that have it in their name or their file's are run.
-- Those in spec/system need other programs, and run only if the word begins with that path.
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
local suites = {}
for path in listing:lines() do
  local suite = {}
  for behaviour, test in pairs(dofile(path)) do
    if (path .. " " .. behaviour):find(word, 1, true) then suite["test: " .. behaviour] = test end
  end
  suites[#suites + 1] = { path:match "^spec/(.*)%.lua$", suite }
end
listing:close()

local runner = luaunit.LuaUnit.new()
runner:runSuiteByInstances(suites)
local result = runner.result
print(("%d passed, %d failed"):format(result.successCount, result.notSuccessCount))
os.exit(result.notSuccessCount == 0 and result.successCount > 0, true)
