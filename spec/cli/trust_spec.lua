-- The flags that say how far a simulation can be trusted.
local lu = require "luaunit"
local sim = require "spec.support.sim"
local support = require "spec.support"

local contains, simulate, scenario, CHECK = support.contains, sim.simulate, sim.scenario, sim.CHECK
local assertEnds = sim.assertEnds

local function pointOf(result) return sim.decode(result.out).points[1] end

return {
  ["over many seeds, 95% intervals cover the true mean about 95% of the time"] = function()
    -- A stream with another name has another seed, so each gives an independent experiment.
    local EXPERIMENTS, covered = 300, { share = 0, flat = 0, skewed = 0 }
    local source = scenario(([[return store:dispatch(function()
      local metrics = {}
      for i = 1, %d do
        local n = talus.random.stream("s" .. i).int(1, 10)
        metrics["share" .. i], metrics["flat" .. i], metrics["skewed" .. i] = n <= 2, n / 10, n ^ 3
      end
      return metrics
    end)]]):format(EXPERIMENTS))
    for seed = 1, 4 do
      local metrics = sim.measure(source, "--trials 150 --seed " .. seed)
      for name, truth in pairs { share = 0.2, flat = 0.55, skewed = 302.5 } do
        for i = 1, EXPERIMENTS do
          local interval = metrics[name .. i].ci95
          covered[name] = covered[name] + (interval[1] <= truth and truth <= interval[2] and 1 or 0)
        end
      end
    end
    for name, count in pairs(covered) do
      lu.assertAlmostEquals(count / (4 * EXPERIMENTS), 0.95, 0.02, name) -- Three standard errors.
    end
  end,

  ["--until stops at the first doubling that is precise enough, with the bytes of a run so long"] = function()
    -- 1.96 * sqrt(15/36 * 21/36 / n) is 0.0068 at 20,000 and 0.0048 at 40,000.
    local json = "--format json "
    local three, one, plain = simulate(
      CHECK,
      json .. "--until hit=0.005 --threads 3",
      json .. "--until kind.hit=0.5% --threads 1",
      json .. "--trials 40000"
    )
    lu.assertEquals({ three.code, three.out, one.out }, { 0, plain.out, plain.out })
    lu.assertEquals(pointOf(simulate(CHECK, json .. "--until hit=0.4 --until total=0.04")).trials, 20000)
  end,

  ["--until never stops on zero variance, and is capped by --trials"] = function()
    local source = scenario "return { same = 1, late = counted 'n' == 15000 }"
    local flags = "--format json --threads 1 --trials 50000 --until "
    local same, late = simulate(source, flags .. "same=1", flags .. "late=0.1")
    assertEnds(same, 0, "same is not known to within 1: it has not varied in 50,000 trials")
    lu.assertEquals({ pointOf(same).trials, pointOf(late).trials }, { 50000, 20000 })
    assertEnds(simulate(scenario "return { a = 1 }", "--until a=1"), 1, "it has not varied in 1,280,000 trials")
    assertEnds(simulate(CHECK, "--until hti=0.1"), 1, 'did you mean "hit"?')
    assertEnds(simulate(CHECK, "--until hit=0"), 2, "as in hit=0.001")
  end,

  ["--expect fails where a mean is outside, at any point"] = function()
    local cases = {
      { "'hit=0.40..0.45' --expect total=..8 --expect kind.miss=55%..", 0, "ok: kind.miss is 5" },
      { "hit=0.5..0.6", 1, "), outside 0.5..0.6\n" },
      { "hit=0.3..0.5 --sweep bonus=0,1", 1, "FAILED: hit at bonus=1 is 5" },
      { "hti=0..1", 1, 'did you mean "hit"?' },
      { "kind=0..1", 1, "name one, as in kind.hit" },
      { "kind.mis=..0.1", 1, 'it never came up; did you mean "miss"?' },
      { "kind.fumble=..0.1", 0, "it never came up" },
      { "hit=..50", 1, "write 40% or 0.4" },
      { "hit=0.6..0.5", 2, "from low to high" },
      { "hit=0.5", 2, "from low to high" },
    }
    for _, case in ipairs(cases) do
      local result = simulate(CHECK, "--trials 5000 --expect " .. case[1])
      assertEnds(result, case[2], case[3])
      lu.assertEquals(result.out ~= "", case[2] ~= 2)
    end
    contains(simulate(CHECK, "--trials 20 --expect hit=0.42..1").err, "that may be chance")
  end,

  ["--exact gives the odds that arithmetic does, across several dispatches"] = function()
    local source = scenario(
      [[local first = store:dispatch(Skills.actions.taskCheck { params.bonus })
      pcall(store.dispatch, store, function() error "taken back" end)
      local damage = first.success and roll(store, 4) or nil
      return { hit = first.success, total = first.total, damage = damage, size = damage and (damage > 3 and "big" or "small") }]],
      nil,
      "bonus = 0"
    )
    local result = simulate(source, "--exact --format json --sweep bonus=0,1 --expect total=7..8")
    local run = sim.decode(result.out)
    lu.assertEquals({ result.code, run.exact, run.points[1].residual }, { 0, true, 0 })
    local metrics = run.points[1].metrics
    for _, case in ipairs {
      { metrics.hit.mean, 15 / 36 },
      { run.points[2].metrics.hit.mean, 21 / 36 },
      { metrics.total.mean, 7 },
      { metrics.total.stddev, math.sqrt(35 / 6) },
      { metrics.damage.chance, 15 / 36 },
      { metrics.damage.mean, 2.5 },
      { metrics.size.p.big, 0.25 },
    } do
      lu.assertAlmostEquals(case[1], case[2], 1e-13)
    end
    lu.assertEquals(
      { metrics.total.min, metrics.total.p50, metrics.total.p90, metrics.total.max, metrics.damage.p50 },
      { 2, 7, 10, 12, 2 }
    )
    contains(simulate(source, "--exact").out, "41.6667%")
  end,

  ["--exact exits 1 if too much is left unexplored"] = function()
    local source = scenario "local n = 1 while roll(store, 2) == 2 do n = n + 1 end return { n = n }"
    local whole, short, loose =
      simulate(source, "--exact --format json", "--exact --trials 4", "--exact --trials 4 --tolerance 0.1")
    lu.assertAlmostEquals(sim.metricsOf(whole).n.mean, 2, 1e-7)
    assertEnds(short, 1, "4 runs left 6.25% of the probability unexplored")
    lu.assertEquals(loose.code, 0)
  end,

  ["under --exact, what is unexplored counts against a check"] = function()
    local source =
      scenario "local n = roll(store, 100) return { hit = n <= 38, rare = n == 1 and roll(store, 100) or nil }"
    assertEnds(simulate(source, "--exact --tolerance 0.005"), 1, "in which rare is given")
    source = scenario "return { hit = roll(store, 100) <= 38 }"
    assertEnds(simulate(source, "--exact --tolerance 5% --expect hit=39%..45%"), 1, "not surely within")
    assertEnds(simulate(source, "--exact --expect hit=38%..38%"), 0, "ok: hit is 38%")
  end,

  ["--exact loads the scenario afresh for each point"] = function()
    local source = scenario(
      "return { hp = crab.hp }",
      "crab = require 'crab' crab.hp = crab.hp + params.add * counted 'n' return talus.createStore()",
      "add = 0"
    )
    sim.inFolder(
      { ["s.lua"] = source, ["crab.lua"] = "return { hp = 10 }" },
      function(talus)
        lu.assertEquals(
          sim.decode(talus("sim s.lua --exact --sweep add=1..3 --format json").out).points[3].metrics.hp.mean,
          13
        )
      end
    )
  end,

  ["--until waits for a metric that is rare"] = function()
    local source = scenario "local n = counted 'n' return { y = 1, x = n > 15000 and n % 2 or nil }"
    lu.assertEquals(pointOf(simulate(source, "--format json --threads 1 --until x=0.1")).trials, 20000)
  end,

  ["--exact refuses what it can't follow"] = function()
    local cases = {
      ["return { x = roll(store, 5 + counted 'n') }"] = "took a different path on the same dice",
      ["return { x = roll(store, 6) + counted 'n' }"] = 'gave {"x": 2} at first, and {"x": 8} at the end',
      ["store:fork()"] = "store:fork would repeat dice",
      ["store:undo()"] = "store:undo would repeat dice",
      ["require('talus.testing').forceDice(store, { 1 })"] = "can't be forced",
      ["assert(roll(store, 1000) < 1000, 'rare') return {}"] = "rare",
      ["return { x = roll(store, 2) == 1 or 0 }"] = "keep to one kind",
    }
    for trial, words in pairs(cases) do
      assertEnds(simulate(scenario(trial), "--exact"), 1, words)
    end
    assertEnds(simulate(scenario "while true do end", "--exact --max-instructions 1e5"), 1, "stopped after")
  end,

  ["--verify names the first trial that a leaked counter changes"] = function()
    local source = scenario "return { n = counted 'n' }"
    for _, result in ipairs { simulate(source, "--verify --trials 40 --threads 1", "--verify --trials 9000 --threads 5") } do
      assertEnds(result, 1, 'trial 2 ends differently when it is played alone\n  in the run: {"n": 2}')
      contains(result.err, '  alone:      {"n": 1}')
      lu.assertEquals(result.out, "")
    end
  end,

  ["--verify finds a late leak, one that only the state shows, and the order of pairs"] = function()
    local trials = {
      "return { tired = counted 'n' > 900 }",
      "if counted 'n' > 1 then store:dispatch(talus.actions.tick()) end return {}",
      "local t = {} for i = 1, 40 do t['k' .. i] = true end return { first = next(t) }",
    }
    for _, trial in ipairs(trials) do
      assertEnds(simulate(scenario(trial), "--verify --trials 2000 --threads 2"), 1, "ends differently")
    end
  end,

  ["--verify passes a sound scenario, and changes nothing"] = function()
    local verified, plain = simulate(sim.MIXED, "--trials 10 --verify", "--trials 10")
    assertEnds(verified, 0, "verified")
    lu.assertEquals(verified.out, plain.out)
  end,
}
