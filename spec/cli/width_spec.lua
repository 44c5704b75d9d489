-- In a terminal a CJK character takes two columns, and a combining mark none.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"

local DRAGON, ACUTE = "竜王", "\204\129"

--- The text with ASCII of the same width in place of those two.
local function inAscii(text) return (text:gsub(DRAGON, "WWWW"):gsub(ACUTE, "")) end

local function inFolder(files, command)
  return shell.withFiles(
    files,
    function(folder) return shell.run(("talus=$(realpath %s) && cd %s && %s"):format(shell.talus, folder, command)) end
  )
end

return {
  ["a simulation's table lines up as it does for ASCII names of the same width"] = function()
    local function tableOf(first, second)
      local trial = ('return { ["a%s"] = 1, ["b%s"] = 2 }'):format(first, second)
      return inFolder({ ["s.lua"] = sim.scenario(trial) }, '"$talus" sim s.lua --trials 2').out
    end
    local wide = tableOf(DRAGON .. DRAGON, "cafe" .. ACUTE)
    support.contains(wide, DRAGON)
    lu.assertEquals(inAscii(wide), tableOf("WWWWWWWW", "cafe"))
  end,

  ["so does the repl's chart of odds"] = function()
    local function chartOf(first, second)
      local line = ('odds(function() return talus.random.pick { "a%s", "b%s" } end)\n'):format(first, second)
      return inFolder({ input = line }, '"$talus" repl < input').out
    end
    local wide = chartOf(DRAGON, "e" .. ACUTE)
    support.contains(wide, "50.0000%")
    lu.assertEquals(inAscii(wide), chartOf("WWWW", "e"))
  end,

  ["the caret of talus check stands under the fault, and its JSON still counts characters"] = function()
    local before = ('{ "id": "%se%s", '):format(DRAGON .. DRAGON, ACUTE)
    local files = { ["p.json"] = before .. '"zzzzzz": 1 }' }
    local source, caret = inFolder(files, '"$talus" check p.json').out:match "\n(    1 | [^\n]*)\n([^\n]*)"
    lu.assertEquals(inAscii(source):sub(#caret), '"zzzzzz": 1 }')
    local characters = #'{ "id": "e", ' + 4 + 1
    support.contains(
      inFolder(files, '"$talus" check p.json --format json').out,
      ('"caret": %d,'):format(characters + 1)
    )
  end,

  ["a long label is cut by its width, never within a character or before its mark"] = function()
    local script = [[
      local shortened = require("talus.report.text").shortened
      print(shortened(arg[1]:rep(3), 6), shortened(("e" .. arg[2]):rep(5), 3), shortened(arg[1], 4), shortened("\255\255\255", 2))
    ]]
    lu.assertEquals(
      inFolder({ ["cut.lua"] = script }, ('"$talus" run cut.lua %s %s'):format(DRAGON, ACUTE)).out,
      ("%s…\t%s…\t%s\t\255…\n"):format(DRAGON, ("e" .. ACUTE):rep(2), DRAGON)
    )
  end,

  ["the module does not need utf8proc"] = function()
    local module = shell.read(assert(rawget(package, "searchpath")("talus.native", package.cpath)))
    lu.assertNil(module:find("utf8proc", 1, true))
  end,
}
