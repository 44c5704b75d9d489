local lu = require "luaunit"
local scenarios = require "spec.support.scenarios"
local sim = require "spec.support.sim"
local support = require "spec.support"

local assertEnds, contains, points, run = sim.assertEnds, support.contains, scenarios.points, scenarios.run

return {
  ["it gives the value and the options of best play, at each point"] = function()
    local found = points(scenarios.REROLLS, "solve s.lua --sweep rerolls=0..2")
    lu.assertEquals({ found[1].value, found[2].value, found[1].questions }, { 3.5, 4.25 })
    lu.assertAlmostEquals(found[3].value, 14 / 3, 1e-12)
    -- The first roll is kept one time in three, and the second one time in two.
    local question = found[3].questions[1]
    lu.assertAlmostEquals(question.asked, 1 + 2 / 3, 1e-12)
    lu.assertAlmostEquals(question.options[1].taken, 2 / 3 + 2 / 3 / 2, 1e-12)
    lu.assertEquals({ question.options[2].option, question.options[2].share }, { "keep", 0.4 })
  end,

  ["it counts the questions of a cycle"] = function()
    local source = scenarios.of(
      'if talus.choose("ada", { "stop", "roll" }) == "stop" then return 0 end return d6() == 6 and 1',
      'goal = { action = go, repeatUntil = function(_, score) return score end, maximise = "ada" }'
    )
    local options = points(source, "solve s.lua")[1].questions[1].options
    lu.assertAlmostEquals(options[1].taken, 6, 1e-9)
    lu.assertEquals({ options[2].option, options[2].taken }, { "stop", 0 })
  end,

  ["it agrees with a simulation of best play"] = function()
    local solved = points(scenarios.RACE, "solve s.lua")[1]
    local sampled = points(scenarios.RACE, "sim s.lua --policy '*=best' --trials 4000")[1]
    lu.assertAlmostEquals(sampled.metrics.score.mean, solved.value, 0.03)
    for i = 1, 2 do
      for j = 1, 2 do
        lu.assertAlmostEquals(sampled.questions[i].options[j].taken / 4000, solved.questions[i].options[j].taken, 0.06)
      end
    end
  end,

  ["a player with a policy plays by it, and the others play best against that"] = function()
    local found = points(scenarios.REROLLS, "solve s.lua --sweep policy.ada=high,best")
    lu.assertEquals({ found[1].value, found[1].questions }, { 4.625 })
    lu.assertAlmostEquals(found[2].value, 14 / 3, 1e-12)
    local source = scenarios.of 'return talus.choose("ada", { 1, 2 }) * talus.choose("bo", { -1, 3 })'
    found = points(source, "solve s.lua --sweep 'policy.*=first,random'")
    lu.assertEquals({ found[1].value, found[2].value }, { -1, 2 })
    assertEnds(run(source, "solve s.lua"), 1, "--policy")
  end,

  ["it has every format, a report and expectations"] = function()
    local flags = "solve s.lua --set rerolls=1 "
    local table, csv, page, missed = run(
      scenarios.REROLLS,
      flags .. "--expect value=4.25..4.25 --expect score=4.. --expect ada.reroll.keep=50%..50%",
      flags .. "--format csv",
      flags .. "--sweep least=1,2 --sweep policy.ada=high,best --report r.html --out t && cat r.html",
      flags .. "--expect value=..4"
    )
    assertEnds(table, 0, "ok: value is 4.25")
    contains(table.out, "s.lua: solved exactly\nleast=4 rerolls=1\n")
    contains(csv.out, ",ada.reroll,keep,option,,0.5,")
    contains(page.out, "talus solve s.lua --set rerolls=1 --sweep least=1,2")
    assertEnds(missed, 1, "FAILED: value is 4.25, outside ..4")
  end,

  ["it says what to do about a game that is too large, or has no goal"] = function()
    local result = run(scenarios.RACE, "solve s.lua --max-states 3")
    assertEnds(result, 1, "--max-states N")
    contains(result.err, "sim s.lua --policy " .. sim.quoted "*=search")
    assertEnds(run(sim.CHECK, "solve s.lua"), 1, "s.lua has no goal")
  end,

  ["Ctrl-C stops it, with the points that were solved"] = function()
    local source = sim.SIGNAL
      .. scenarios.of(
        [[if s.count == 500 then signal("INT") end
      set("count", s.count + 1)
      return s.count >= params.last]],
        "params = { last = 1 }, goal = { action = go, repeatUntil = function(_, isOver) return isOver end }"
      )
    local some, none = run(source, "solve s.lua --sweep last=2,1e9", "solve s.lua --set last=1e9")
    lu.assertEquals(some.code, 130, some.err)
    contains(some.out, "(partial: interrupted)")
    assertEnds(none, 130, "interrupted before anything was solved")
  end,
}
