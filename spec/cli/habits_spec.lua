-- Files and flags as people really write them give the same result, or a message that names the cause.
local game = require "spec.support.game"
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"
local talus = require "talus"

local function utf16(ascii) return "\255\254" .. ascii:gsub(".", "%0\0") end

local RESAVINGS = {
  function(text) return (text:gsub("\n", "\r\n")) end,
  function(text) return (text:gsub("\n", "\r")) end,
  function(text) return "\239\187\191" .. text .. "\n\n" end,
  utf16,
}

local function lootOf(defined, named)
  return { content = { items = { { id = defined } }, lootTables = { { id = "t", entries = { { item = named } } } } } }
end

return {
  ["a pack, a save and a recording are the same with other line ends and encodings"] = function()
    local pack, original = shell.read "spec/fixtures/pack-format-1.json", game.new()
    local recorder = original:record()
    original:dispatch(talus.world.actions.spawn { id = "crab", from = "brine_crab" })
    for _, resave in ipairs(RESAVINGS) do
      local store = game.new { content = talus.content.parse { ["pack.json"] = resave(pack) } }
      store:replay(resave(recorder:text()))
      lu.assertEquals(store:save(), original:save())
      store = game.new()
      store:restore(resave(original:save()))
      lu.assertEquals(store:hash(), original:hash())
    end
  end,

  ["accents and spaces in a path, and an editor's leavings in a pack's folder, change nothing"] = function()
    local files = {
      ["mes règles/le pack/é p.json"] = '{ "content": { "items": [{ "id": "épée longue" }] } }',
      ["mes règles/s.lua"] = sim.scenario 'return { n = #require("talus").content.load("mes règles/le pack"):ids "items" }',
    }
    for _, name in ipairs { "p.json~", "#p.json#", ".#p.json", ".p.json.swp", "._p.json", "p.json.bak" } do
      files["mes règles/le pack/" .. name] = "junk"
    end
    sim.inFolder(files, function(run)
      lu.assertEquals(run("check 'mes règles/le pack'").code, 0)
      lu.assertEquals(run("sim 'mes règles/s.lua' --trials 2 --expect n=1..1").code, 0)
    end)
  end,

  ["a name that only looks the same is said to"] = function()
    for defined, named in pairs {
      ["épée"] = "e\204\129pe\204\129e",
      ["cafe\204\129 noir"] = "café noir",
      ["a b"] = "a\194\160b",
    } do
      support.raises("invalid_content", "an accent or a space", talus.content.parse, { p = lootOf(defined, named) })
    end
  end,

  ["a flag from a word processor, or a range with a dash, is named"] = function()
    sim.inFolder({ ["s.lua"] = sim.scenario("return { a = 1 }", nil, "x = 0") }, function(run)
      sim.assertEnds(run "sim s.lua —trials 5", 2, "starts with a long dash")
      sim.assertEnds(run "sim s.lua --sweep x=1-3", 2, "as in -2..4")
      sim.assertEnds(run "sim s.lua --set x=0,5", 2, "such as 2 or -0.5")
    end)
  end,
}
