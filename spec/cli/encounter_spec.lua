local lu = require "luaunit"
local packs = require "spec.support.fights"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"

local function inFolder(use) return sim.inFolder(packs, use) end

local function pointsOf(result)
  lu.assertEquals(result.code, 0, result.err)
  return sim.decode(result.out).points
end

local function metricsOf(talus, flags) return pointsOf(talus("sim " .. flags .. " --format json"))[1].metrics end

local function valueOf(talus, flags) return pointsOf(talus("solve pack --format json --encounter " .. flags))[1].value end

return {
  ["an encounter gives its winner, its rounds and each side's survivors"] = function()
    inFolder(function(talus)
      -- The guard goes first, and kills a rat in each round. The rats' three bites leave it 1 of its 4.
      local metrics = metricsOf(talus, "pack --encounter cellar --trials 10 --verify")
      lu.assertEquals(metrics.winner.counts, { town = 10 })
      lu.assertEquals(
        { metrics.rounds.mean, metrics["survivors.town"].mean, metrics["survivors.vermin"].mean },
        { 3, 1, 0 }
      )
      lu.assertEquals(talus("sim pack --encounter cellar --trials 1 --expect winner.town=1..1").code, 0)
      support.contains(talus("sim pack --encounter cellar --trial 1").out, "Victory for town")
    end)
  end,

  ["counts, levels and maxRounds are parameters"] = function()
    inFolder(function(talus)
      -- Four rats bite 3 + 2 + 1 times, which kills a guard of level 4 but not one of level 7.
      local flags = "sim pack --encounter cellar --trials 1 --format json --set rat.count=4 --sweep guard.level=4,7"
      local points = pointsOf(talus(flags))
      lu.assertEquals(
        { points[1].metrics.winner.counts, points[2].metrics.winner.counts },
        { { vermin = 1 }, { town = 1 } }
      )
      lu.assertEquals(
        metricsOf(talus, "pack --encounter cellar --trials 1 --set maxRounds=2").winner.counts,
        { draw = 1 }
      )
      sim.assertEnds(talus "sim pack --encounter cellar --set rat.count=1.5", 1, "can't have rat.count=1.5")
      sim.assertEnds(talus "sim pack --encounter cellar --set rats.count=1", 2, 'did you mean "rat.count"?')
      sim.assertEnds(
        talus "sim pack --encounter cellar --set guard.tough=5",
        2,
        "as in pack.content.monsters.guard.attributes.tough"
      )
    end)
  end,

  ["members of one monster are told apart by side and number, and a change keeps the rest of the entry"] = function()
    inFolder(function(talus)
      local point = pointsOf(talus "sim pack --encounter nest --trials 1 --format json --set west.rat.2.count=3")[1]
      lu.assertEquals(point.params, {
        maxRounds = 100,
        ["east.rat.count"] = 1,
        ["east.rat.level"] = 1,
        ["west.rat.1.count"] = 1,
        ["west.rat.1.level"] = 1,
        ["west.rat.2.count"] = 3,
        ["west.rat.2.level"] = 2,
      })
      -- East's winsWhen holds from the start.
      lu.assertEquals({ point.metrics.winner.counts, point.metrics["survivors.west"].mean }, { { east = 1 }, 4 })
    end)
  end,

  ["a fight with more questions than one dispatch may ask is played to its end"] = function()
    inFolder(function(talus)
      local flags = "pack --encounter duel --trials 1 --policy '*=first' --set maxRounds=5001"
      lu.assertEquals(metricsOf(talus, flags).rounds.mean, 5001)
    end)
  end,

  ["a scenario's wholeGame takes the place of its rounds, unless a policy looks ahead"] = function()
    local source = [[local talus = require "talus"
      local function scoring(score) return function() talus.choose("ada", { "a", "b" }) return score end end
      local slice = { name = "game", thunks = { round = scoring(1), whole = scoring(2) } }
      return { setup = function() return talus.createStore { slices = { slice } } end,
        goal = { action = { type = "round" }, maximise = "ada" }, wholeGame = { type = "whole" } }]]
    for name, score in pairs { random = 2, best = 1 } do
      lu.assertEquals(sim.measure(source, "--trials 1 --policy ada=" .. name).score.mean, score)
    end
  end,

  ["each asked side plays for its own win"] = function()
    inFolder(function(talus)
      local function chances(policies) return metricsOf(talus, "pack --encounter duel --exact " .. policies).winner.p end
      -- In the one round, each may wait, or lunge and kill half of the time.
      lu.assertEquals(chances "--policy '*=first'", { draw = 1 })
      lu.assertEquals(chances "--policy red=best --policy blue=first", { red = 1 / 2, draw = 1 / 2 })
      lu.assertEquals(chances "--policy '*=random'", { red = 1 / 4, blue = 3 / 16, draw = 9 / 16 })
      -- A draw would stop red as well, so blue lunges only because it wants to win.
      for _, name in ipairs { "best", "search:50" } do
        lu.assertEquals(chances("--policy '*=" .. name .. "'"), { red = 1 / 2, blue = 1 / 4, draw = 1 / 4 })
      end
    end)
  end,

  ["a side that is asked needs a policy, and one that is not is pointed to --player"] = function()
    inFolder(function(talus)
      local result = talus "sim pack --encounter duel --policy red=first"
      sim.assertEnds(result, 1, '"blue" is asked what to do, and nobody answers; add --policy blue=NAME')
      lu.assertNotStrContains(result.err, "traceback")
      local flags = "sim pack --encounter cellar --trials 2 --policy town=random"
      sim.assertEnds(talus(flags), 0, "unless --player names their side")
      support.contains(talus(flags .. " --player town").out, "options of town.target")
      sim.assertEnds(talus(flags .. " --player twon"), 2, 'no side "twon"; did you mean "town"?')
    end)
  end,

  ["solve gives the chance that a side wins, by default the first that is asked"] = function()
    inFolder(function(talus)
      lu.assertEquals(valueOf(talus, "duel"), 1 / 2)
      lu.assertEquals(valueOf(talus, "duel --set side=blue"), 1 / 4)
      lu.assertEquals(valueOf(talus, "duel --set side=blue --policy red=first"), 1 / 2)
      lu.assertEquals(valueOf(talus, "duel --set maxRounds=2"), 1 / 2 + 1 / 8)
      lu.assertEquals({ valueOf(talus, "cellar"), valueOf(talus, "cellar --player vermin") }, { 1, 0 })
      sim.assertEnds(talus "solve pack --encounter duel --set side=bleu", 1, 'did you mean "blue"?')
      local result = talus "solve pack --encounter duel --set maxRounds=9 --max-states 2"
      sim.assertEnds(result, 1, "sim pack --encounter duel --policy " .. sim.quoted "*=search")
    end)
  end,

  ["a question to a creature is played for its side"] = function()
    inFolder(function(talus)
      lu.assertEquals(valueOf(talus, "wager"), 1)
      lu.assertEquals(metricsOf(talus, "pack --encounter wager --exact --policy '*=best'").winner.p, { town = 1 })
    end)
  end,

  ["packs are layers, and may be in a dialect"] = function()
    inFolder(function(talus)
      -- The mod's rats take two blows each, so they bite 3 + 2 times before the third.
      local flags = "pack mod.json --encounter cellar --trials 1 --set maxRounds=9"
      sim.assertEnds(talus("sim " .. flags), 1, "add --dialect FILE")
      lu.assertEquals(metricsOf(talus, flags .. " --dialect dialect.lua").winner.counts, { vermin = 1 })
    end)
  end,

  ["without a known encounter, the pack's are listed"] = function()
    inFolder(function(talus)
      for _, name in ipairs { "sim", "solve", "play" } do
        sim.assertEnds(talus(name .. " pack"), 2, "--encounter ID; the choices are cellar, duel, nest, wager")
        sim.assertEnds(talus(name .. " pack/fights.json --encounter celar"), 2, 'did you mean "cellar"?')
      end
      sim.assertEnds(talus "sim empty.json", 1, "the pack has no encounters")
      sim.assertEnds(talus "sim nowhere --encounter duel", 1, "can't read nowhere")
      sim.assertEnds(talus "sim dialect.lua --encounter duel", 2, "--encounter takes a pack")
      sim.assertEnds(talus "sim dialect.lua --player red", 2, "go with --encounter")
      sim.assertEnds(talus "sim pack --encounter cellar --out pack/fights.json", 2, "would overwrite")
    end)
  end,

  ["shards give the bytes of one run, wherever the pack is, and refuse one that has changed"] = function()
    inFolder(function(talus, folder)
      local flags = " --encounter duel --policy '*=random' --sweep maxRounds=1..2 --trials 50"
      shell.run(("cd %s && cp -r pack copy"):format(folder))
      talus("sim pack" .. flags .. " --shard 1/2 --out 1.shard")
      sim.assertEnds(talus "merge .", 1, "talus sim pack --encounter duel --policy " .. sim.quoted "*=random")
      talus("sim copy" .. flags .. " --shard 2/2 --out 2.shard")
      lu.assertEquals(talus("merge .").out, talus("sim pack" .. flags .. " --threads 1").out)
      talus("sim pack" .. flags .. " --player red --shard 2/2 --out 2.shard")
      sim.assertEnds(talus "merge .", 1, "is from another run")
      shell.run(("cd %s && sed -i s/0.5/0.6/ pack/fights.json"):format(folder))
      talus("sim pack" .. flags .. " --shard 2/2 --out 2.shard")
      sim.assertEnds(talus "merge .", 1, "another state or pack")
    end)
  end,

  ["the commands that repeat a run name its packs, encounter, players and dialect"] = function()
    inFolder(function(talus, folder)
      local named = "sim pack mod.json --encounter cellar --player town --dialect dialect.lua"
      support.contains(talus(named).err, named .. " --seed 1 --trial 1")
      local script = talus(named .. " --slurm 2").out
      support.contains(script, named)
      support.contains(script, "cellar-shards")
      talus(named .. " --policy town=first --trials 1 --report r.html")
      support.contains(shell.read(folder .. "/r.html"), named)
    end)
  end,
}
