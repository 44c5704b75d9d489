local lu = require "luaunit"
local scenarios = require "spec.support.scenarios"
local sim = require "spec.support.sim"
local support = require "spec.support"

local assertEnds, contains, points, run = sim.assertEnds, support.contains, scenarios.points, scenarios.run

return {
  ["a goal is played by each policy of a sweep, with exact odds"] = function()
    local found = points(scenarios.REROLLS, "sim s.lua --exact --sweep policy.ada=first,random,high,best")
    -- `high` keeps 4 or more, whose mean is 5, and so stops early three times in four.
    for i, mean in ipairs { 3.5, 3.5, 5 * 3 / 4 + 3.5 / 4, 14 / 3 } do
      lu.assertAlmostEquals(found[i].metrics.score.mean, mean, 1e-12)
    end
    lu.assertEquals(found[4].params, { ["policy.ada"] = "best", rerolls = 2, least = 4 })
  end,

  ["a named policy gets the params, and a search comes near best play"] = function()
    local high = points(scenarios.REROLLS, "sim s.lua --exact --set least=7 --policy ada=high")[1]
    lu.assertAlmostEquals(high.metrics.score.mean, 3.5, 1e-12)
    local search = points(scenarios.REROLLS, "sim s.lua --exact --policy ada=search:500")[1]
    lu.assertAlmostEquals(search.metrics.score.mean, 14 / 3, 0.1)
  end,

  ["bots give the same bytes on any threads and shards"] = function()
    local flags = "sim s.lua --trials 61 --sweep policy.a=random,search:15,best --policy '*=best' "
    for _, source in ipairs { scenarios.RACE, scenarios.RACE_IN_A_THUNK } do
      local alone, together, _, _, _, merged = run(
        source,
        flags .. "--threads 1 --format json",
        flags .. "--threads 5 --format json",
        flags .. "--shard 1/3 --out 1.shard",
        flags .. "--shard 2/3 --out 2.shard --threads 1",
        flags .. "--shard 3/3 --out 3.shard",
        "merge . --format json"
      )
      contains(alone.out, '"option": "walk"')
      lu.assertEquals({ together.out, merged.out }, { alone.out, alone.out }, merged.err)
    end
  end,

  ["best plays a game within one thunk as it plays its rounds"] = function()
    local command = "sim s.lua --trials 200 --policy a=best --policy b=best --verify"
    lu.assertEquals(points(scenarios.RACE_IN_A_THUNK, command), points(scenarios.RACE, command))
  end,

  ["best copes with a trial that deals before the goal can be played"] = function()
    local source = scenarios.of(
      'return talus.choose("ada", { s.card + 0, 3 })',
      [[goal = { action = go, maximise = "ada" }, trial = function(store, _, play)
        store:dispatch(function(dispatch) dispatch { type = "set", key = "card", value = d6() } end)
        return { kept = play() }
      end]]
    )
    lu.assertAlmostEquals(points(source, "sim s.lua --exact --policy ada=best")[1].metrics.kept.mean, 4, 1e-12)
  end,

  ["the goal's policies answer in a trial, unless --policy takes their place"] = function()
    local source = scenarios.of(
      'return talus.choose("ada", { 1, 2 }) * talus.choose("bo", { -1, 1 })',
      [[goal = function() return { action = go, maximise = "ada", policies = { bo = talus.policies.first } } end,
        policies = { last = function(question) return question.options[2] end }]]
    )
    lu.assertEquals(points(source, "sim s.lua --trials 2 --policy ada=best")[1].metrics.score.mean, -1)
    lu.assertEquals(points(source, "sim s.lua --trials 2 --policy ada=best --policy bo=last")[1].metrics.score.mean, 2)
  end,

  ["a scenario doesn't see the choice of a policy, and keeps a parameter of that name"] = function()
    local source = sim.scenario(
      'return { keys = table.concat(talus.keys(params), " "), own = params["policy.x"] }',
      nil,
      '["policy.x"] = 1'
    )
    local metrics = points(source, "sim s.lua --trials 1 --set policy.x=2 --policy y=first")[1].metrics
    lu.assertEquals({ metrics.keys.counts, metrics.own.mean }, { { ["policy.x"] = 1 }, 2 })
    assertEnds(run(source, "sim s.lua --policy x=first"), 2, "rename that parameter")
  end,

  ["a bot's thinking is not counted as the trial's instructions"] = function()
    local flags = "sim s.lua --trials 2 --max-instructions 2e5 --policy '*="
    local slow = scenarios.RACE:gsub("local who =", "for _ = 1, 5000 do end %0")
    local search, best = run(slow, flags .. "search:100'", flags .. "best'")
    lu.assertEquals({ search.code, best.code }, { 0, 0 }, search.err .. best.err)
  end,

  ["a loop that only a bot comes to is still stopped"] = function()
    local source =
      scenarios.of 'while talus.choose("ada", { 1, 2 }) == 2 do while true do pcall(type, 1) end end return 0'
    for _, command in ipairs { "sim s.lua --policy ada=search", "sim s.lua --policy ada=best", "solve s.lua" } do
      assertEnds(run(source, command .. " --max-instructions 1e6"), 1, "stopped after 1000000 Lua instructions")
    end
  end,

  ["a game that never ends is an error"] = function()
    local source = scenarios.of("", "goal = { action = go, repeatUntil = function() end }")
    assertEnds(run(source, "sim s.lua --trials 1"), 1, "has not ended after 1,000,000 rounds")
  end,

  ["a wrong policy is refused before anything is run"] = function()
    for flags, words in pairs {
      ["--policy ada"] = "a player and a policy, as in hero=random",
      ["--sweep policy=first,best"] = "as in --sweep policy.hero=first,best",
      ["--policy ada=hihg"] = 'did you mean "high"?',
      ["--sweep policy.ada=best,nobody --slurm 2"] = "the choices are hasty, high, first, random, search, best",
      ["--policy ada=search:0"] = "from 1 to 1e8 iterations",
      ["--policy adam=best"] = 'did you mean "ada"?',
      ["--policy ada=first,best"] = "write --sweep policy.ada=first,best",
      ["--policy ada=first --sweep policy.ada=best"] = "also has a --policy",
    } do
      assertEnds(run(scenarios.REROLLS, "sim s.lua " .. flags), 2, words)
    end
    assertEnds(run(sim.CHECK, "sim s.lua --policy ada=best"), 2, "give the scenario a goal")
  end,

  ["a wrong goal or list of policies is an error that names it"] = function()
    for fields, words in pairs {
      [""] = 'or a "goal" to play',
      ["goal = 3"] = "a scenario's goal must be a table, or a function of the params",
      ["goal = function() end"] = "what a scenario's `goal` returns must be a table",
      ["goal = { action = go, maximize = 'ada' }"] = 'did you mean "maximise"?',
      ["goal = { action = go }, policies = { careful = 1 }"] = "policies.careful",
      ["goal = { action = go }, policies = { print }"] = "a name for --policy",
    } do
      assertEnds(run(scenarios.of("return 1", fields), "sim s.lua"), 1, words)
    end
  end,

  ["a failed trial names its policies in the command that repeats it"] = function()
    local result = run(scenarios.RACE, "sim s.lua --sweep policy.a=first")
    assertEnds(result, 1, "pass --policy b=NAME")
    contains(result.err, "sim s.lua --seed 1 --policy a=first --trial 1")
  end,

  ["a batch script has the policies, and merge refuses shards with other ones"] = function()
    local flags = "sim s.lua --trials 4 --policy ada="
    local script, _, _, merged = run(
      scenarios.REROLLS,
      flags .. "best --slurm 2",
      flags .. "best --shard 1/2 --out 1.shard",
      flags .. "high --shard 2/2 --out 2.shard",
      "merge ."
    )
    contains(script.out, "sim s.lua --policy ada=best --trials 4")
    assertEnds(merged, 1, 'it has policy.ada = "high", not "best"')
  end,

  ["a policy for somebody who is never asked gets a note"] = function()
    local result = run(scenarios.REROLLS, "sim s.lua --trials 4 --policy '*=first' --policy adda=high")
    assertEnds(result, 0, 'note: "adda" has a policy, but was never asked; did you mean "ada"?')
  end,

  ["one trial shows its answers among its messages"] = function()
    local flags = "sim s.lua --policy ada=high --set least=7 --trial 1"
    local table, json = run(scenarios.REROLLS, flags, flags .. " --format json")
    contains(table.out, ('  asks ada (reroll): { "keep", "again" }, and gets "again"\nturn 0: Once more\n'):rep(2))
    contains(json.out, '"answer": "again", "afterMessage": 1}')
    local grids = scenarios.of 'talus.choose("ada", { talus.grid(2, 1, 0), "" }) return 0'
    contains(run(grids, "sim s.lua --policy ada=first --trial 1").out, "and gets (grid 2 by 1)")
    local long = scenarios.of 'for _ = 1, 1002 do talus.choose("ada", { 1, 2 }) end return 0'
    contains(run(long, "sim s.lua --policy ada=first --trial 1").out, "(2 earlier answers left out)")
  end,
}
