-- No control code in a user's text reaches a terminal, whichever command shows that text.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local talus = require "talus"

-- After the line break stands a word that must never begin a line.
local CODES = "\27c\7\r\127\194\155\t\nFORGED"
local SHOWN = [[\x1Bc\x07\x0D\x7F\xC2\x9B\x09\x0AFORGED]]

--- Puts the codes in place of each `~`, which stands inside a string.
local function inJson(text) return (text:gsub("~", talus.json.encode(CODES):sub(2, -2))) end
local function inLua(text) return (text:gsub("~", [[\27c\7\r\127\194\155\t\nFORGED]])) end

local PACK = inJson [[{
  "rules": { "vitalResource": "hp~", "resources": [{ "id": "hp~", "max": { "ref": "flags.f~" } }] },
  "content": {
    "items": [{ "id": "a~", "name": "A~", "slot": "s~", "procs": [{ "on": "e~", "then": [] }], "onUse": [
      { "emit": { "event": "e~", "data": { "k~": "v~" } } }, { "grantItem": { "target": "t~", "item": "a~" } },
      { "let": { "name": "n~", "value": 1, "in": [{ "adjustCurrency": { "amount": { "ref": "n~" } } }] } }] }],
    "abilities": [{ "id": "b", "costs": { "hp~": 1 } }] },
  "narrative": { "dialogues": [{ "id": "d", "start": "n~", "nodes": [{ "id": "n~", "text": "t~" }] }] } }]]

local FILES = {
  ["pack.json"] = PACK,
  ["bad" .. CODES .. ".json"] = inJson [[{ "k~": 1, "content": { "items": [{ "id": "a~" }, { "id": "a~", "onUse": [
    { "grantItem": { "target": { "ref": "a~.b" }, "item": "b~", "quantity": { "roll": "d~" } } }, { "x~": 1 }] }] } }]],
  ["dialect.lua"] = inLua [[return require("talus").dsl.extend { sections = { spells = { noun = "spell~",
    fields = { { name = "f~", type = "number", label = "l~" } },
    check = function(pack, report) if pack:find("spells", "bad~") then report("content.spells", "no bad~") end end } } }]],
  ["spells.json"] = inJson '{ "content": { "spells": [{ "id": "s", "f~": 1 }] } }',
  ["reported.json"] = inJson '{ "content": { "spells": [{ "id": "bad~" }] } }',
  ["typed.json"] = inJson '{ "content": { "spells": [1, { "id": "s", "g~": 1 }] } }',
  ["game.lua"] = inLua [[local talus = require "talus"
    return talus.createStore { content = talus.content.load "pack.json", slices = { { name = "s", initial = { ["k~"] = 1 },
      badges = { ["b~"] = "B~" }, on = { ["set~"] = function(state) state["k~"] = "v~" end } } } }]],
  ["input"] = inLua [[trace
    dispatch { type = "set~" }
    dispatch(talus.log.actions.add("t~ {{x}}", { x = "x~" }, { badges = { "b~" }, audience = "a~" }))
    dispatch(talus.world.actions.spawn { id = "e~" })
    dispatch(talus.dsl.actions.run(talus.content.of(state):get("items", "a~").onUse))
    dispatch(function() return talus.dice("d6\r+\t1"):roll().text end)
    talus.content.of(state):get("items", "x")
    state
    log]],
  ["s.lua"] = inLua [[return { params = { ["p~"] = "v~", x = "" }, setup = function() return require "game" end,
    trial = function(store)
      store:dispatch(require("talus").log.actions.add("t~", {}, { badges = { "b~" }, audience = "a~" }))
      return { ["m~"] = 1, c = "c~" }
    end }]],
}

local function assertPrintable(text, what)
  lu.assertNil(text:match "[%z\1-\8\11-\31\127]" or text:match "\194[\128-\159]", what)
  lu.assertNil(text:match "\n%s*FORGED", what)
end

return {
  ["each command escapes the control codes of a pack, a dialect, a scenario and its arguments"] = function()
    shell.needsPosix "control codes in the names of files"
    local word = shell.quote("w" .. CODES)
    sim.inFolder(FILES, function(run)
      run("sim s.lua --trials 2 --shard 1/2 --out part.shard --seed " .. word)
      for _, case in ipairs {
        { 0, "explain pack.json" },
        { 1, "explain pack.json nothing" },
        { 1, "explain pack.json " .. word },
        { 1, "explain bad*.json" },
        { 0, "explain spells.json --dialect dialect.lua" },
        { 1, "explain reported.json --dialect dialect.lua" },
        { 1, "check bad*.json" },
        { 1, "check bad*.json --format json" },
        { 1, "check reported.json --dialect dialect.lua" },
        { 1, "check typed.json --dialect dialect.lua" },
        { 1, "check " .. word },
        { 0, "schema --dialect dialect.lua" },
        { 0, "repl game.lua < input" },
        { 0, "sim s.lua --trials 2 --seed " .. word },
        { 0, "sim s.lua --trials 2 --format csv" },
        { 0, "sim s.lua --trials 2 --format json" },
        { 1, "sim s.lua --trials 2 --expect nothing=0..1 --expect c.nothing=0..1" },
        { 0, "sim s.lua --trials 2 --sweep x=a," .. word },
        { 0, "sim s.lua --exact" },
        { 2, "sim s.lua --set nothing=1" },
        { 0, "sim s.lua --trial 1" },
        { 1, "merge part.shard" },
        { 1, "replay game.lua " .. word },
        { 0, "new " .. word },
        { 1, "roll " .. word },
        { 2, word },
      } do
        local words = case[2]
        local result = run(words)
        lu.assertEquals(result.code, case[1], result.err)
        lu.assertNotNil((result.out .. result.err):find "FORGED", words)
        assertPrintable(result.out .. result.err, words)
      end
    end)
  end,

  ["the spaces of dice notation are not printed as control codes"] = function()
    for _, name in ipairs { "roll", "odds" } do
      local result = shell.runTalus(name .. " 'd1\r+\t1\n'")
      lu.assertEquals(result.code, 0, result.err)
      lu.assertNil(result.out:find "[\r\t]", result.out)
    end
  end,

  ["talus.explain escapes control codes, and keeps only a description's line breaks"] = function()
    local pack = talus.content.parse({ p = PACK }, {
      mod = { content = { items = { { id = "c", description = "One\27.\r\nTwo.\nThree.", slot = CODES } } } },
    })
    lu.assertEquals(talus.explain(pack, "items", "c"), "One\\x1B.\nTwo.\nThree.\nSlot: " .. SHOWN .. ".")
    local program = talus.dsl.expression { concat = { CODES, { ref = "actor.id" } } }
    lu.assertEquals(talus.explain(program, { actor = "\7" }), ('The text made of "%s" and \\x07.'):format(SHOWN))
    assertPrintable(talus.explain(pack, "items", "a" .. CODES), "an entry")
  end,
}
