local lu = require "luaunit"
local packs = require "spec.support.fights"
local sim = require "spec.support.sim"
local support = require "spec.support"

local function play(flags, lines, mod)
  local files = { ["pack.json"] = packs["pack/fights.json"], ["mod.json"] = mod or "{}" }
  files.input = table.concat(lines, "\n")
  local result = sim.inFolder(
    files,
    function(talus) return talus("play pack.json mod.json " .. flags .. " < input") end
  )
  lu.assertEquals(result.code, 0, result.err)
  return result.out, result.err
end

local function count(text, pattern) return select(2, text:gsub(pattern, "")) end

return {
  ["play draws a map, and takes a cell by its column and row"] = function()
    local cave = require("spec.support.shell").read "spec/fixtures/cave.json"
    local out = sim.inFolder(
      { ["cave.json"] = cave, input = "move\n3,3\nbomb\n7 3\n" },
      function(talus) return talus "play cave.json --encounter den --seed 1 --no-odds < input" end
    ).out
    support.contains(out, "     123456789\n   1 #########\n   2 #...#.DC#\n   3 #B..~...#\n   4 #...#..A#\n")
    support.contains(out, "Hero moves where?\n  1  3,3\n  2  2,4\n")
    support.contains(out, "   3 #*B***C.#\n")
    lu.assertEquals(count(out, "takes 3 damage"), 3)
  end,

  ["play shows the rounds, the log, who is standing, and each option's exact chance"] = function()
    local out = play("--encounter duel --seed 1", { "wait", "1" })
    lu.assertEquals(
      out,
      [[
duel, seed 1
You play blue and red. Type an option's number or name, undo, or quit.

Round 1

  red   Ada  hp 1/1
  blue  Bo   hp 1/1

Ada uses what?
  1  Wait   0%
  2  Lunge  50%
The exact chance that red wins, with best play.
> wait
  Ada uses Wait
  Ada is wary

  red   Ada  hp 1/1  wary
  blue  Bo   hp 1/1

Bo uses what?
  1  Wait   0%
  2  Lunge  50%
The exact chance that blue wins, with best play.
> 1
  Bo uses Wait
  Bo is wary
  The fight is a draw

  red   Ada  hp 1/1  wary
  blue  Bo   hp 1/1  wary
]]
    )
  end,

  ["if nobody is asked the user plays the first side, or the one that --player names"] = function()
    local out = play("--encounter cellar", { "rat 2", "1" })
    support.contains(out, "You play town; --player SIDE chooses another")
    support.contains(out, "Guard uses Hit on whom?\n  1  Rat 1  100%\n  2  Rat 3  100%\n")
    support.contains(out, "Victory for town")
    support.contains(play("--encounter cellar --player vermin --set guard.count=2", {}), "Rat 3 uses Hit on whom?")
  end,

  ["undo goes back to the last question, past the turns of others"] = function()
    local out = play("--encounter cellar --no-odds", { "undo", "1", "undo", "undo", "3", "1" })
    lu.assertEquals({ count(out, "There is nothing to undo"), count(out, "Guard +hp 4/4") }, { 2, 2 })
    lu.assertEquals({ count(out, "Round 2"), count(out, "Victory for town"), count(out, "%%") }, { 2, 1, 0 })
  end,

  ["a wrong line is refused, and quit or the end of the input leaves"] = function()
    local out, err = play("--encounter duel", { "3", "0", "fly", "", "quit", "1" })
    lu.assertEquals({ count(err, "is not an option; type 1 to 2"), count(out, "uses Wait") }, { 3, 0 })
    lu.assertStrMatches(play("--encounter duel", {}), ".*> \n")
  end,

  ["the seed that is shown gives the same fight again"] = function()
    local flags, lines =
      "--encounter duel --no-odds --set maxRounds=9 --set red.fencer.level=9 --set blue.fencer.level=9", {}
    for i = 1, 18 do
      lines[i] = "lunge"
    end
    local out = play(flags, lines)
    lu.assertEquals(play(flags .. " --seed " .. out:match "seed (%d+)", lines), out)
  end,

  ["a fight too large to solve has a labelled estimate, and one too long for that has no odds"] = function()
    -- Ada has one hit point, and would need twelve lunges to land.
    local out = play("--encounter duel --set blue.fencer.count=12 --set maxRounds=50", {})
    lu.assertStrMatches(out, ".*1  Wait   about 0%%\n.*if later choices are random: %d+ playouts each.*")
    out = play("--encounter cellar --set guard.level=1e6 --set rat.level=1e6 --set rat.count=40", {})
    lu.assertEquals({ count(out, "on whom"), count(out, "%%") }, { 1, 0 })
  end,

  ["a pack's own question is asked by its name"] = function()
    support.contains(play("--encounter wager", {}), "Gambler chooses stake:\n  1  0  0%\n  2  1  100%\n")
  end,

  ["a pack's question shows its data, even if that is shaped like a turn's"] = function()
    local function asking(name)
      local data = '{ "object": { "actor": { "ref": "actor.id" }, "roll": 13, "dice": [6, 7] } }'
      local mod = [[{ "content": { "abilities": [{ "id": "bet", "onUse": [{ "setFlag": { "flag": "f",
        "value": { "choose": [0, 1], "who": "town", "name": "%s", "data": %s } } }] }] } }]]
      return (play("--encounter wager --no-odds", {}, mod:format(name, data)))
    end
    support.contains(asking "stake", "town chooses stake (actor Gambler, roll 13):\n  1  0\n")
    support.contains(asking "ability", "  1  0\n  2  1\n")
    support.contains(asking "target", "  1  0\n  2  1\n")
  end,

  ["creatures that share a name are shown with their ids"] = function()
    local mod = [[{ "content": { "abilities": [{ "id": "await", "targeting": "none",
      "onUse": [{ "spawn": { "from": "rat", "side": "red" } }, { "spawn": { "from": "rat", "side": "red" } }] }] } }]]
    local out = play("--encounter duel --no-odds", { "await", "lunge" }, mod)
    support.contains(out, "Ada\n  2  Rat (rat_3)\n  3  Rat (rat_4)\n")
  end,

  ["control codes in a pack or a line are shown escaped"] = function()
    local mod = [[{ "rules": { "conditions": [{ "id": "wary", "name": "c\u001b" }] }, "content": {
      "abilities": [{ "id": "lunge", "name": "l\u001b" }],
      "encounters": [{ "id": "duel", "name": "d\u001b", "sides": [
        { "id": "r\u001b", "members": [{ "monster": "fencer", "name": "a\u001b" }] },
        { "id": "b", "name": "b\u001b", "members": [{ "monster": "fencer" }] }], "maxRounds": 1 }] } }]]
    local out, err = play("--encounter duel", { "x\27", "1", "2" }, mod)
    lu.assertNotStrContains(out .. err, "\27")
    for letter in ("cldrabx"):gmatch "." do
      support.contains(out, letter .. "\\x1B")
    end
  end,
}
