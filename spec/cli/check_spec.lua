local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local FILES = {
  ["base.json"] = '{ "content": { "items": [{ "id": "rope" }] } }',
  ["mod.json"] = '{ "content": { "lootTables": [{ "id": "t", "entries": [{ "item": "rope" }] }] } }',
  ["bad.json"] = '{\r\n\t"content": { "items": [{ "id": "é\\u001b", "slto": "x" }] }\r\n}',
  ["long.json"] = '{ "content": { "items": [' .. ('{ "id": 1 },'):rep(300) .. "] } }",
  ["odd.json"] = '{ "content": { "traps": [{ "id": "t", "when": { "chance": 25 } }] } }',
  ["spells.json"] = '{ "content": { "spells": [{ "id": "frost" }] } }',
  ["smite.json"] = '{ "content": { "abilities": [{ "id": "a", "onUse": [{ "smite": {} }] }] } }',
  ["dialect.lua"] = 'return require("talus").dsl.extend { sections = { spells = {} } }',
  ["wrong.lua"] = "return {}",
}

local function check(arguments)
  return shell.withFiles(
    FILES,
    function(folder)
      return shell.run(('talus=$(realpath %s) && cd %s && "$talus" check %s'):format(shell.talus, folder, arguments))
    end
  )
end

return {
  ["a mod is checked over its base"] = function()
    lu.assertEquals(check "base.json mod.json", { code = 0, out = "no errors, no warnings\n", err = "" })
    lu.assertEquals(check("mod.json").code, 1)
  end,

  ["the caret stands under the fault, past tabs and wide bytes"] = function()
    local source, caret = check("bad.json").out:match "\n(    2 | [^\n]*)\n([^\n]*)"
    lu.assertEquals(source:gsub("é", "e"):sub(#caret), '"slto": "x" }] }')
  end,

  ["a long line is cut around each fault"] = function()
    local result = check "long.json"
    support.contains(result.out, "300 errors, no warnings")
    lu.assertTrue(#result.out < 300 * 400)
  end,

  ["a warning does not fail it"] = function()
    local result = check "odd.json"
    support.contains(result.out, "odd.json:1:59: warning: this is always true")
    lu.assertEquals(result.code, 0)
  end,

  ["its JSON has each fault's parts"] = function()
    local report = talus.json.decode(check("bad.json --format json").out)
    local fault = report.faults[1]
    lu.assertEquals({ report.format, report.errors, report.warnings }, { 1, 1, 0 })
    lu.assertEquals(
      { fault.severity, fault.file, fault.line, fault.column, fault.path, fault.hint },
      { "error", "bad.json", 2, 44, "content.items.0.slto", 'did you mean "slot"?' }
    )
    lu.assertEquals({ fault.code, fault.suggestion }, { "unknown_field", "slot" })
  end,

  ["a game's own sections need its dialect"] = function()
    lu.assertEquals({ check("spells.json").code, check("spells.json --dialect dialect.lua").code }, { 1, 0 })
    support.contains(check("spells.json --dialect wrong.lua").err, "must return a dialect")
  end,

  ["--dialect is named for a strange name, and not for a slip or where it was given"] = function()
    support.contains(check("spells.json").err, "add --dialect FILE")
    support.contains(check("smite.json").err, "add --dialect FILE")
    for _, arguments in ipairs { "bad.json", "smite.json --dialect dialect.lua", "spells.json --format json" } do
      local result = check(arguments)
      lu.assertEquals({ result.code, result.err }, { 1, "" })
    end
  end,

  ["a file that is missing fails, and no file is wrong usage"] = function()
    local result = check "nowhere.json"
    support.contains(result.err, "can't read nowhere.json")
    lu.assertEquals({ result.code, result.out, check("").code }, { 1, "", 2 })
  end,

  ["the skirmish is the same on any number of threads"] = function()
    local function simulate(threads)
      return shell.runTalus("sim content/skirmish.lua --trials 300 --format json --threads " .. threads).out
    end
    lu.assertEquals(talus.json.decode(simulate(1)).points[1].metrics.partyWins.count, 300)
    lu.assertEquals(simulate(1), simulate(3))
  end,
}
