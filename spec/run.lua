-- Runs the specs from the project's root: lua spec/run.lua BUILD [WORD]
-- With a word, only the tests that have it in their name or their file's are run.
-- Those in spec/system need other programs, and run only if the word begins with that path.
-- Those in spec/cli try the `talus` program, which has its own Lua 5.4, so other VMs leave them out.
-- A spec file returns a table of tests, each under a sentence that states the behaviour.
local build, word = table.remove(arg, 1) or "build", table.remove(arg, 1) or ""
package.path = "./?.lua;./?/init.lua;" .. package.path
local shell = require "spec.support.shell"
shell.talus = build .. "/talus"

local folder = build .. "/" .. shell.FOLDER
package.path = ("%s/?.lua;%s/?/init.lua;%s"):format(folder, folder, package.path)
package.cpath = ("%s/?.%s;%s"):format(folder, shell.IS_WINDOWS and "dll" or "so", package.cpath)

assert(os.setlocale(os.getenv "TALUS_LOCALE" or "C"), "there is no such locale")

local luaunit = require "luaunit"
require "talus.testing"

local system = word:match "^spec/system[%w_/]*"
local place = system and ("spec/system -path '%s*'"):format(system) or "spec ! -path 'spec/system/*'"
if not shell.TRIES_PROGRAM then place = place .. " ! -path 'spec/cli/*'" end
-- spec/parallel.sh sets this.
local half = tonumber(os.getenv "TALUS_HALF" or "")

-- One whole path needs no shell, which WebAssembly lacks.
local paths = word:match "^spec/.*_spec%.lua$"
  or shell.run(("find %s -name '*_spec.lua' | LC_ALL=C sort"):format(place)).out

local suites, count = {}, 0
for path in paths:gmatch "[^\n]+" do
  local tests, behaviours, suite = dofile(path), {}, {}
  for behaviour in pairs(tests) do
    if (path .. " " .. behaviour):find(word, 1, true) then behaviours[#behaviours + 1] = behaviour end
  end
  table.sort(behaviours)
  for _, behaviour in ipairs(behaviours) do
    count = count + 1
    if not half or count % 2 == half then suite["test: " .. behaviour] = tests[behaviour] end
  end
  suites[#suites + 1] = { path:match "^spec/(.*)%.lua$", suite }
end

local runner = luaunit.LuaUnit.new()
runner:runSuiteByInstances(suites)
local passed, failed = runner.result.successCount, runner.result.notSuccessCount
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and count > 0 and 0 or 1, true)
