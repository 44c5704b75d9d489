local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"

local contains = support.contains

local decode, scenario, simulate = sim.decode, sim.scenario, sim.simulate
local metricsOf, measure, MIXED = sim.metricsOf, sim.measure, sim.MIXED

--- It fails in the same words on any number of threads.
local function failure(source, flags)
  local one, two, five = simulate(source, flags .. " --threads 1", flags .. " --threads 2", flags .. " --threads 5")
  lu.assertEquals({ one.code, one.out }, { 1, "" }, one.err)
  lu.assertEquals(two, one)
  lu.assertEquals(five, one)
  return one.err
end

local function assertNear(metric, share)
  lu.assertAlmostEquals(metric.mean, share, 4 * math.sqrt(share * (1 - share) / metric.count))
end

--- The values of `expression`, of a roll `n` of a d1000000, with the metric made from them.
local function sample(expression, trials)
  local source = scenario(
    ("local n = roll(store, 1000000) print(talus.formatNumber(%s)) return { x = %s }"):format(expression, expression)
  )
  local result, values = simulate(source, "--format json --threads 1 --trials " .. trials), {}
  for line in result.err:gmatch "[^\n]+" do
    values[#values + 1] = tonumber(line)
  end
  lu.assertEquals(#values, trials)
  return values, metricsOf(result).x
end

return {
  ["the output is the same bytes on 1, 2 and 5 threads"] = function()
    for _, format in ipairs { "json", "table" } do
      local flags = "--trials 12345 --seed brine --format " .. format .. " --threads "
      local one, two, five = simulate(MIXED, flags .. 1, flags .. 2, flags .. 5)
      contains(one.out, "tenth")
      lu.assertEquals({ two.out, five.out }, { one.out, one.out })
      contains(five.err, "12,345 trials in")
    end
    local first, second = simulate(MIXED, "--trials 9 --seed 1 --format json", "--trials 9 --seed 2 --format json")
    lu.assertNotEquals(metricsOf(first), metricsOf(second))
  end,

  ["task checks succeed 6, 15 and 21 times in 36"] = function()
    local source =
      scenario("return { hit = store:dispatch(Skills.actions.taskCheck { params.bonus }).success }", nil, "bonus = 0")
    assertNear(measure(source, "--trials 3e4 --set bonus=-2").hit, 6 / 36)
    assertNear(measure(source, "--trials 30_000").hit, 15 / 36)
    assertNear(measure(source, "--trials 30000 --set bonus=1").hit, 21 / 36)
  end,

  ["the bundled duel is won as often as arithmetic says"] = function()
    -- The chance of winning from these hit points, with the hero to strike. A round in which both
    -- miss leads back to the same place, so it is divided out.
    local known = {}
    local function wins(hero, crab)
      if crab <= 0 or hero <= 0 then return crab <= 0 and 1 or 0 end
      local key, sum = hero * 100 + crab, 0
      for dealt = 0, known[key] and -1 or 6 do
        for taken = dealt == 0 and 1 or 0, 4 do
          sum = sum + (dealt == 0 and 15 or 21 / 6) * (taken == 0 and 21 or 15 / 4) * wins(hero - taken, crab - dealt)
        end
      end
      known[key] = known[key] or sum / (36 * 36 - 15 * 21)
      return known[key]
    end
    lu.assertAlmostEquals(wins(12, 10), 0.92879742, 1e-8)
    local metrics = metricsOf(shell.runTalus "sim content/duel.lua --trials 10000 --format json")
    assertNear(metrics.heroWins, wins(12, 10))
    assertNear(metrics.firstBlowLands, 21 / 36)
    lu.assertEquals(metrics.hpLeftIfWon.count, metrics.ending.counts.unhurt + metrics.ending.counts.wounded)
  end,

  ["a number's figures are those of its values"] = function()
    for _, case in ipairs { { "n % 20 - 5", 1000, 0 }, { "1e9 + n % 900", 3000, 0 }, { "n / 7 - 1e4", 6000, 0.002 } } do
      local values, metric = sample(case[1], case[2])
      local count, sum, squares, lowest, highest = #values, 0, 0, 1, 1
      for i, value in ipairs(values) do
        sum = sum + value
        lowest, highest = value < values[lowest] and i or lowest, value > values[highest] and i or highest
      end
      for _, value in ipairs(values) do
        squares = squares + (value - sum / count) ^ 2
      end
      lu.assertEquals(
        { metric.min, metric.minTrial, metric.max, metric.maxTrial },
        { values[lowest], lowest, values[highest], highest }
      )
      lu.assertAlmostEquals(metric.mean, sum / count, 1e-6)
      lu.assertAlmostEquals(metric.stddev, math.sqrt(squares / (count - 1)), 1e-6)
      lu.assertAlmostEquals((metric.ci95[2] - metric.mean) / metric.stddev * math.sqrt(count), 1.961, 0.002)
      table.sort(values)
      for _, percent in ipairs { 50, 90, 99 } do
        local quantile = values[count * percent / 100]
        lu.assertAlmostEquals(metric["p" .. percent], quantile, quantile * case[3] + 1e-9)
      end
    end
  end,

  ["sums are exact"] = function()
    local metrics = measure(
      scenario "local n = counted 'n' return { tenth = 0.1, lost = ({ 2 ^ 53, 0.75, -2 ^ 53 })[n % 3 + 1] }",
      "--trials 3000 --threads 1"
    )
    lu.assertEquals({ metrics.tenth.mean, metrics.tenth.stddev, metrics.lost.mean }, { 0.1, 0, 0.25 })
  end,

  ["small whole numbers and others add up together"] = function()
    local source = scenario "return { x = ({ 65535, 65536, -1, 0, 0.5, 3.5 })[counted 'n' % 6 + 1] }"
    local x = measure(source, "--trials 6 --threads 1").x
    local mean, squares = 131074 / 6, 65535 ^ 2 + 65536 ^ 2 + 13.5
    lu.assertEquals(x.mean, mean)
    lu.assertAlmostEquals(x.stddev, math.sqrt((squares - 6 * mean ^ 2) / 5), 1e-9)
  end,

  ["intervals are Wilson's and Student's, and one value has none"] = function()
    local source = scenario "local n = counted 'n' return { never = false, n = n, once = n == 1 and 5 or nil }"
    local metrics = measure(source, "--trials 12 --threads 1")
    lu.assertAlmostEquals(metrics.never.ci95[2], 3.841459 / (12 + 3.841459), 1e-6)
    lu.assertAlmostEquals(metrics.n.ci95[2], 6.5 + 2.200985 * math.sqrt(13 / 12), 1e-4)
    lu.assertEquals({ metrics.never.ci95[1], metrics.once.count, metrics.once.stddev, metrics.once.ci95 }, { 0, 1 })
  end,

  ["each trial starts as setup left the store"] = function()
    local setup = [[
      local store = talus.createStore { slices = { { name = "s", on = { add = function(s) talus.insert(s, {}) end } } } }
      store:dispatch { type = "add" }
      store:dispatch(talus.log.actions.add "setup")
      require("talus.testing").forceDice(store, { 1000 })
      return store]]
    local trial = [[
      store:onAction("add", function(dispatch) dispatch(talus.log.actions.add "reaction") end)
      store:subscribe(function() counted "heard" end)
      _G.heard = 0
      store:dispatch { type = "add" }
      store:dispatch(talus.actions.tick())
      local metrics = { items = #store:getState().s, messages = #store:messages(), heard = _G.heard,
                        turn = store:getState().clock.turn, draws = store:draws(), forced = roll(store, 1000) }
      require("talus.testing").forceDice(store, { 1, 2 })
      return metrics]]
    local metrics = measure(scenario(trial, setup), "--trials 50")
    for name, value in pairs { items = 2, messages = 2, heard = 2, turn = 1, draws = 0, forced = 1000 } do
      lu.assertEquals({ metrics[name].min, metrics[name].max }, { value, value }, name)
    end
  end,

  ["trials differ on every stream, after a reseed too, and are paired across parameters"] = function()
    local source = scenario(
      [[
      local map = store:dispatch(function() return talus.random.stream("map").int(1, 1e9) end)
      store:dispatch(talus.actions.reseed(5))
      return { map = map, reseeded = roll(store, 1e9) }]],
      nil,
      "unused = 0"
    )
    local metrics = measure(source, "--trials 20")
    lu.assertTrue(metrics.map.stddev > 1e8 and metrics.reseeded.stddev > 1e8)
    lu.assertEquals(measure(source, "--trials 20 --set unused=1"), metrics)
  end,

  ["--trial repeats one trial, with its messages"] = function()
    local source = scenario [[
      local n = roll(store, 1e9)
      store:dispatch(talus.log.actions.add("got {{n}}\27", { n = n }, { badges = { "crit" }, audience = "gm" }))
      return { n = n }]]
    local all = measure(source, "--trials 500 --seed 9").n
    local text, json =
      simulate(source, "--seed 9 --trial " .. all.maxTrial, "--seed 9 --format json --trial " .. all.minTrial)
    contains(text.out, ("turn 0: got %d\\x1B [crit] (for gm)\n\nn = %d\n"):format(all.max, all.max))
    contains(json.out, ('"text": "got %d\\u001b"'):format(all.min))
    contains(json.out, ('"metrics": {"n": %d}'):format(all.min))
  end,

  ["--trial shows the messages that led up to a failure"] = function()
    local result = simulate(
      scenario [[
      pcall(store.dispatch, store, function(dispatch) dispatch(talus.log.actions.add "forgotten") error "caught" end)
      store:dispatch(function(dispatch) dispatch(talus.log.actions.add "lead-up") dispatch(error) end)]],
      "--trial 1"
    )
    contains(result.out, "seed 1\n\nturn 0: lead-up\n")
    lu.assertEquals(result.code, 1)
  end,

  ["what a trial writes to params does not reach the next"] = function()
    local source = scenario(
      "params.hp = params.hp - params.made return { hp = params.hp }",
      "params.made = 1 return talus.createStore()",
      "hp = 10"
    )
    lu.assertEquals(measure(source, "--trials 20").hp.min, 9)
  end,

  ["--set reads a value as its default's type"] = function()
    local source = scenario("return {}", nil, 'bonus = 0, hard = false, dice = "1d6", list = { 1 }')
    local result = simulate(source, "--trials 1 --format json --set bonus=-1.5 --set hard=true --set dice=20")
    lu.assertEquals(decode(result.out).points[1].params, { bonus = -1.5, hard = true, dice = "20", list = { 1 } })
    local refusals = {
      ["bonsu=1"] = 'did you mean "bonus"?',
      ["bonus=1,5"] = "a number such as",
      ["hard=1"] = "true or false",
      bonus = "name=value",
      ["list=2"] = "can't change",
    }
    for setting, text in pairs(refusals) do
      result = simulate(source, "--set " .. setting)
      contains(result.err, text)
      lu.assertEquals(result.code, 2)
    end
  end,

  ["the lowest failing trial is named, with its traceback and a command that repeats it"] = function()
    local trial = [[store:dispatch(talus.thunk("risk", function()
      if talus.random.int(1, params.odds) == 1 then error "fumble" end
    end)) return {}]]
    shell.withFiles({ ["a b.lua"] = scenario(trial, nil, "odds = 2") }, function(folder)
      local command = ("sim '%s/a b.lua' --seed 3 --set odds=400"):format(folder)
      local result = shell.runTalus(command .. " --threads 5")
      lu.assertEquals(shell.runTalus(command .. " --threads 1"), result)
      local number = tonumber(result.err:match "trial (%d+) failed")
      contains(result.err, "a b.lua:6: fumble [rule_error]\n  while dispatching risk\nstack traceback:")
      contains(result.err, "a b.lua:6: in the function at line 5")
      lu.assertEquals({ result.code, shell.runTalus(command .. " --trials " .. number - 1).code }, { 1, 0 })
      local again = shell.run(sim.commandIn(result))
      contains(again.err, ("trial %d failed"):format(number))
      lu.assertEquals(again.code, 1)
    end)
  end,

  ["a trial that never ends is stopped and named, even under pcall or in a coroutine"] = function()
    local loops = {
      "while true do end",
      "while true do pcall(function() while true do end end) end",
      "coroutine.wrap(function() while true do end end)()",
    }
    for _, loop in ipairs(loops) do
      local err =
        failure(scenario("if roll(store, 9) == 1 then " .. loop .. " end return {}"), "--max-instructions 1e5")
      contains(err, "stopped after 100000 Lua instructions")
      contains(err, "--max-instructions 100000 --trial")
    end
    contains(
      failure(scenario "store:dispatch(function() while true do end end)", "--max-instructions 1e5"),
      "s.lua:5: stopped after"
    )
    contains(failure(scenario("", "while true do end"), "--max-instructions 1e5"), "setup failed")
  end,

  ["bad metrics are refused"] = function()
    local cases = {
      ["return { x = roll(store, 50) > 1 or 0 }"] = 'the metric "x" is a number here but was a boolean in trial 1',
      ["return { x = 'c' .. roll(store, 1001) }"] = "more than 1000 categories",
      ["return { ['m' .. roll(store, 1001)] = 1 }"] = "more than 1000 metrics",
      ["return { a = 1, x = 0 / 0 }"] = "(at metrics.x)",
      ["return { x = talus.null, y = talus.null }"] = "a boolean, a number or a string (at metrics.x)",
      ["return { true }"] = "(at metrics[1])",
      ["return true"] = "must return a table of metrics",
      ["math.random(6)"] = "use talus.random",
      ["os.exit(0)"] = "can't end the program",
    }
    for trial, text in pairs(cases) do
      contains(failure(scenario(trial), ""), text)
    end
    lu.assertEquals(simulate(scenario "return { x = 'c' .. roll(store, 1000) }", "--trials 20000").code, 0)
  end,

  ["a bad scenario is refused"] = function()
    contains(failure("return 5", ""), "a table with setup and trial")
    contains(failure("return { setup = print, trail = print }", ""), 'did you mean "trial"?')
    contains(failure(scenario("", "return {}"), ""), "a store from talus.createStore")
    contains(failure(scenario("", nil, "f = print"), ""), "params.f")
  end,

  ["what a scenario prints or names can't spoil the output"] = function()
    local source = scenario [[print "noise" io.write "more" return { ['a"\27\255'] = "\194\155\\" }]]
    local json, text = simulate(source, "--trials 1 --format json", "--trials 1")
    contains(json.out, [["a\"\u001b\\xFF": {"kind": "category", "count": 1, "counts": {"\u009b\\": 1}}]])
    contains(text.out, [[a"\x1B\xFF]])
    lu.assertNotStrContains(json.out .. text.out, "noise")
    contains(json.err, "noise\nmore")
  end,

  ["Ctrl-C prints the results so far, marked partial"] = function()
    local source = scenario [[
      if counted "n" == 100 then signal("INT") while true do end end
      return { done = true }]]
    local json, text = simulate(source, "--threads 1 --format json", "--threads 1")
    local output = decode(json.out)
    lu.assertEquals({ json.code, output.partial, output.points[1].trials }, { 130, true, 99 })
    contains(text.out, "99 trials (partial")
  end,
}
