-- Questions in the repl and in the replay viewer.
local lu = require "luaunit"
local scenarios = require "spec.support.scenarios"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"

local contains = support.contains

local FILES = {
  ["s.lua"] = scenarios.of [[
    local way = talus.choose("ada", { "go north", "undo", "end", false }, { name = "way", data = 7 })
    return way, talus.choose("bo", { 2, 1, { 3 } })]],
  ["game.lua"] = 'return require("s").setup()',
}
local FIRST = "  asks ada (way) with 7:\n    1  go north\n    2  undo\n    3  end\n    4  false\n"
local SECOND = "  asks bo:\n    2  1  { 3 }\n"

local function repl(lines, after)
  FILES.input = 'dispatch { type = "go" }\n' .. table.concat(lines, "\n")
  return sim.inFolder(FILES, function(talus, folder)
    local result = talus "repl game.lua < input"
    return after and after(talus, folder) or result
  end)
end

return {
  ["the repl takes an option, its number, or a call of answer"] = function()
    for _, case in ipairs {
      { "go north", "1", '"go north"  1' },
      { '"end"', "2", '"end"  2' },
      { "2", "{ 3 }", '"undo"  { 3 }' },
      { "4", "answer(1 + 1)", "false  2" },
      { "answer(false)", " 1 ", "false  1" },
    } do
      local result = repl { case[1], case[2] }
      lu.assertEquals({ result.out, result.err }, { FIRST .. SECOND .. case[3] .. "\n", "" })
    end
  end,

  ["a slip is refused, and Lua and the repl's own words still work"] = function()
    local result = repl { "ende", "5", "1 + 1", "end", "undo", "answer", "undo", "answer" }
    lu.assertEquals(result.out, FIRST .. "2\n" .. SECOND .. FIRST .. FIRST .. "There is no question to answer.\n")
    contains(result.err, 'ende is not an option; did you mean "end"?\n5 is not an option')
  end,

  ["the repl traces an answer once, even to a question with no name"] = function()
    local result = repl { "1", "trace", "2" }
    lu.assertEquals(select(2, result.out:gsub("asks bo: { 2, 1, { 3 } }, and gets 2\n", "")), 1, result.err)
  end,

  ["the viewer shows where a recording waits, and each answer"] = function()
    local lines = { "undo", "r = store:record()", 'dispatch { type = "go" }', "end", "1" }
    lines[#lines + 1] = 'io.open("r.json", "w"):write(r:text()):close()'
    local page = repl(lines, function(talus, folder)
      contains(talus("replay game.lua r.json --html r.html").out, "3 steps played the same")
      return shell.read(folder .. "/r.html")
    end)
    contains(page, '[1,"question","bo: { 2, 1, { 3 } }"]')
    contains(page, '"answer","bo: { 2, 1, { 3 } }, and gets 1"]')
  end,
}
