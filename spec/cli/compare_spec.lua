-- `--compare`, `--sensitivity` and `--find`.
local lu = require "luaunit"
local sim = require "spec.support.sim"
local support = require "spec.support"
local talus = require "talus"

local assertEnds, contains, scenario, simulate = sim.assertEnds, support.contains, sim.scenario, sim.simulate

local function decoded(result, code)
  lu.assertEquals(result.code, code or 0, result.err)
  return talus.json.decode(result.out)
end

--- Each copy of the game has its own dice, so one command makes many independent comparisons. With a bonus the second die
--- is sometimes rolled again, and so the pairs are neither alike nor independent.
local DICE = scenario(
  [[return store:dispatch(function()
    local all = {}
    for copy = 1, params.copies do
      local dice = talus.random.stream("copy " .. copy)
      local first, second, course = dice.int(1, 6), dice.int(1, 6), {}
      if params.bonus > 0 and second <= 2 then second = dice.int(1, 6) end
      for i = 1, math.min(second, 3) do course[i] = first * second end
      local total = first + second
      for name, value in pairs { hit = total >= 8, total = total, excess = total > 7 and total + second or nil,
        size = total < 6 and "small" or "large", course = course, sources = { six = second == 6 and 3 or nil } } do
        all[name .. copy] = value
      end
    end
    return all
  end)]],
  nil,
  "copies = 1, bonus = 0"
)
local DIFFERENCES = { { "hit" }, { "total" }, { "excess" }, { "size", "small" }, { "course", 3 }, { "sources", "six" } }

local function differenceAt(point, path, copy)
  local difference = point.metrics[path[1] .. copy].difference
  return path[2] and difference[path[2]] or difference
end

--- Searches in which the share is position / 400, so the goal of a half is met at 200. It prints how many of the ranges
--- hold that, and their mean width. If the dice are not shared, each probe has its own.
local SEARCHES = [[
local intervals, search = require "talus.report.intervals", require "talus.cli.lab.search"
local talus, covered, width = require "talus", 0, 0
for seed = 1, 300 do
  local result = search.run(300, 0.5, function(position)
    local random, hits = talus.generator(arg[1] == "shared" and seed or seed * 1000 + position), 0
    for _ = 1, 300 do hits = hits + (random.int(1, 400) <= position and 1 or 0) end
    local estimate = { mean = hits / 300, count = 300, ci95 = intervals.wilson(hits / 300, 300) }
    return { position = position, estimate = estimate, side = search.side(estimate, 0.5, 1), isFull = true }
  end)
  local low, high = result.low and result.low.position or 0, result.high and result.high.position or 0
  assert(not result.best or low <= result.best.position and result.best.position <= high)
  covered, width = covered + (low <= 200 and 200 <= high and 1 or 0), width + high - low
end
print(covered / 300, width / 300)]]

--- The share of `hit` is hp / 400.
local SLOPE = scenario(
  [[local n = roll(store, 400)
  return { hit = n <= params.hp, left = n - params.hp, hump = n <= 300 - math.abs(params.hp - 200), kind = "k" .. n % 2 }]],
  nil,
  "hp = 100, rate = 0.5, name = 'x'"
)

return {
  ["the interval of a difference covers the exact difference about 19 times in 20"] = function()
    local COPIES, flags = 160, "--set copies=160 --compare bonus=0,1 --trials 500 --format json --seed "
    local runs = { simulate(DICE, flags .. 1, flags .. 2) }
    local truth = decoded(simulate(DICE, "--compare bonus=0,1 --exact --format json")).points[2]
    -- A 1 or a 2, which would add 1.5, is rolled again one time in three, and then adds 3.5.
    lu.assertAlmostEquals(truth.metrics.total1.difference.mean, 2 / 3, 1e-9)
    for i, run in ipairs(runs) do
      runs[i] = decoded(run).points[2]
    end
    for _, path in ipairs(DIFFERENCES) do
      local wanted, covered = differenceAt(truth, path, 1).mean, 0
      for i = 0, #runs * COPIES - 1 do
        local interval = differenceAt(runs[math.floor(i / COPIES) + 1], path, i % COPIES + 1).ci95
        covered = covered + (interval[1] <= wanted and wanted <= interval[2] and 1 or 0)
      end
      -- Three standard errors each way.
      lu.assertAlmostEquals(covered / (#runs * COPIES), 0.95, 0.037, path[1])
    end
  end,

  ["a comparison is the same sweep, and its pairs tell apart what the bands can't"] = function()
    local swept, compared = simulate(
      SLOPE,
      "--sweep hp=200,204 --trials 2000 --format json",
      "--compare hp=200,204 --trials 2000 --format json"
    )
    local plain, points = decoded(swept).points, decoded(compared).points
    local hit = points[2].metrics.hit
    lu.assertEquals(points[2].metrics.left.difference, { mean = -4, ci95 = { -4, -4 } })
    lu.assertTrue(hit.difference.ci95[1] > 0 and hit.ci95[1] < points[1].metrics.hit.ci95[2])
    for _, metric in pairs(points[2].metrics) do
      metric.difference = nil
    end
    lu.assertEquals(points, plain)
  end,

  ["the table says which is better, or that it can't tell"] = function()
    local out = simulate(SLOPE, "--compare hp=200,260,280,140,200.5 --trials 1000").out
    contains(
      out,
      "Against hp=200, if more hit is better: 260 and 280 are better; 140 is worse; the trials can't tell for 200.5."
    )
    contains(simulate(SLOPE, "--compare name=a,b --trials 9").out, "b made no difference")
    contains(
      simulate(SLOPE, "--compare hp=1,2 --trials 9 --format csv").out,
      ",difference,differenceLow,differenceHigh\n"
    )
  end,

  ["under --compare, --until waits for the difference"] = function()
    local flags = " hp=200,204 --until hit=0.003 --format json"
    local swept, compared = simulate(SLOPE, "--sweep" .. flags, "--compare" .. flags)
    lu.assertEquals({ decoded(swept).points[2].trials, decoded(compared).points[2].trials }, { 160000, 10000 })
  end,

  ["the failure in the lowest trial is named with its point, on any number of threads"] = function()
    local source = scenario("assert(roll(store, 2000) > params.a) return {}", nil, "a = 0")
    local alone = simulate(source, "--set a=9 --threads 1").err:match "trial %d+ failed"
    for threads = 1, 3 do
      assertEnds(simulate(source, "--compare a=1,9,2 --threads " .. threads), 1, alone .. " at a=9")
    end
    source = scenario("return {}", "assert(params.a < 2) return talus.createStore()", "a = 0")
    assertEnds(simulate(source, "--compare a=1,2,3"), 1, "setup failed at a=2")
  end,

  ["--sensitivity ranks what one more of each is worth"] = function()
    local trial = "return { x = roll(store, 6) * params.a - 9 * params.b + 10 * params.rate }"
    local source = scenario(trial, nil, "a = 1, b = 1, rate = 0.2, idle = 0")
    local flags = "--set b=4 --sensitivity a,idle --sensitivity b,rate:0.1 --trials 900"
    local json, table = simulate(source, flags .. " --format json", flags)
    local run = decoded(json)
    local ranked = run.sensitivity.x
    lu.assertEquals(ranked[1], { name = "b", step = 1, mean = -9, ci95 = { -9, -9 } })
    lu.assertEquals({ ranked[2].name, ranked[3].name, ranked[4].name, ranked[4].mean }, { "a", "rate", "idle", 0 })
    lu.assertTrue(ranked[2].ci95[1] < 3.5 and 3.5 < ranked[2].ci95[2])
    lu.assertEquals(run.points[5].params, { a = 1, b = 4, rate = 0.3, idle = 0 })
    lu.assertStrMatches(
      table.out,
      ".*\nb %+1 [^\n]* lower\na %+1 [^\n]* higher\nrate %+0.1 [^\n]*\nidle %+1 [^\n]* the same\n"
    )
  end,

  ["the range that --find gives holds the true value about 19 times in 20"] = function()
    sim.inFolder({ ["searches.lua"] = SEARCHES }, function(program)
      for _, dice in ipairs { "shared", "own" } do
        local result = program("run searches.lua " .. dice)
        local covered, width = result.out:match "(%S+)\t(%S+)"
        -- One interval is 45 values wide here.
        lu.assertTrue(tonumber(covered) >= 0.92 and tonumber(width) < 1.3 * 45, result.out .. result.err)
      end
    end)
  end,

  ["--find spends its trials near the answer, and gives the same bytes on any number of threads"] = function()
    local flags = "--find hp=299..50 --for left=-20 --trials 16000 --format json --threads "
    local one, three = simulate(SLOPE, flags .. 1, flags .. 3)
    local run, spent = decoded(one), 0
    for _, point in ipairs(run.points) do
      spent = spent + point.trials
    end
    lu.assertEquals(three.out, one.out)
    lu.assertTrue(run.found.low <= 220 and 221 <= run.found.high and run.found.high - run.found.low <= 6)
    lu.assertEquals({ run.found.name, run.points[1].trials, spent < 250 * 16000 / 20 }, { "hp", 1000, true })
    contains(one.err, "comes nearest to left=-20")
  end,

  ["with --exact, --find gives the nearest value, between its neighbours"] = function()
    local found = decoded(simulate(SLOPE, "--exact --find hp=1..1e6 --for hit=70.1% --format json")).found
    lu.assertEquals(found, { name = "hp", value = 280, low = 280, high = 281 })
    local source = scenario("return { x = params.rate * 3 }", nil, "rate = 0.5")
    lu.assertEquals(decoded(simulate(source, "--exact --find rate=0..1 --for x=1 --format json")).found.value, 0.33)
  end,

  ["--find says when the goal is out of range, or the metric does not move one way"] = function()
    local flags = " --trials 4000 --format json"
    local beyond, twice, once, edge = simulate(
      SLOPE,
      "--find hp=50..100 --for hit=70%" .. flags,
      "--find hp=0..400 --for hump=60%" .. flags,
      "--find hp=0..320 --for hump=35%" .. flags,
      "--find hp=50..200 --for hit=50%" .. flags
    )
    assertEnds(beyond, 1, "hit=70% is out of range: it stays below that over hp=50..100, and comes nearest with 2")
    assertEnds(
      twice,
      1,
      "hump does not move one way, and passes 60% more than once; find it in one of hp=100..200, 200..300"
    )
    lu.assertEquals(decoded(twice, 1).found, { name = "hp", value = talus.null, low = talus.null, high = talus.null })
    assertEnds(once, 0, "hump does not move one way: it rises over hp=0..200, and falls over 200..320")
    lu.assertAlmostEquals(decoded(once).found.value, 40, 8)
    assertEnds(edge, 0, "hit may not pass 50% within hp=50..200")
  end,

  ["--find takes a peak that only touches the goal, and values at which the metric is missing"] = function()
    local source = scenario(
      [[local n = roll(store, 100)
      return { peak = n <= 50 - math.abs(params.k - 50), winner = n <= params.k and "team1" or "team2",
        ifWon = n <= params.k and params.k or nil }]],
      nil,
      "k = 0"
    )
    for goal, value in talus.pairs { ["peak=50%"] = 50, ["winner.team1=30%"] = 30, ["ifWon=70"] = 70 } do
      local found = decoded(simulate(source, "--exact --format json --find k=0..100 --for " .. goal)).found
      lu.assertEquals({ found.value, found.high - found.low <= 2 }, { value, true }, goal)
    end
    assertEnds(simulate(source, "--exact --find k=1..99 --for winner.taem1=30%"), 1, 'did you mean "team1"?')
  end,

  ["an exact difference that is within what was left unexplored names no winner"] = function()
    local trial = "local n = 0 while roll(store, params.k + 1) == 1 do n = n + params.k end return { n = n }"
    contains(simulate(scenario(trial, nil, "k = 1"), "--exact --compare k=1,2").out, "can't tell for 2")
  end,

  ["a slip in these flags says how to mend it"] = function()
    for flags, text in
      talus.pairs {
        ["--compare hp=1"] = "--compare needs two values or more",
        ["--compare hp=1,2 --compare rate=1,2"] = "--compare takes one parameter",
        ["--compare hp=1..101"] = "at most 100 points can be compared",
        ["--compare hpp=1,2"] = 'did you mean "hp"?',
        ["--compare hp=1,2 --sweep hp=3"] = "is swept twice",
        ["--sensitivity name"] = "--sensitivity takes numbers, and name is not one",
        ["--sensitivity hp,hp"] = "has hp twice",
        ["--sensitivity hp=2"] = "as in hp,armour,aim:0.05",
        ["--sensitivity hp --sweep rate=1,2"] = "can't go with --sweep",
        ["--find hp=1..9"] = "--find needs --for",
        ["--find hp=5 --for hit=1%"] = "takes one parameter and its range",
        ["--find hp=5..5 --for hit=1%"] = "has only one value",
        ["--find hp=1..9 --set hp=2 --for hit=1%"] = "also has a --set",
        ["--find hp=1..9 --for hit=70"] = "write 70% or 0.7",
        ["--find hp=1..9 --for kind=0.5"] = "has categories; name one, as in kind.k0",
        ["--find hp=1..9 --for hit=1% --shard 1/2 --out a"] = "each step of a search depends on the one before",
      }
    do
      assertEnds(simulate(SLOPE, flags), 2, text)
    end
    assertEnds(simulate(SLOPE, "--find hp=1..9 --for hti=1% --trials 1000"), 1, 'did you mean "hit"?')
  end,
}
