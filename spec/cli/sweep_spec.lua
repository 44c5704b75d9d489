local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"

local contains, simulate, CHECK = support.contains, sim.simulate, sim.CHECK

local function column(flags, name)
  local values = {}
  for i, point in ipairs(sim.decode(simulate(CHECK, "--trials 1 --format json " .. flags).out).points) do
    values[i] = point.params[name]
  end
  return values
end

return {
  ["a sweep takes ranges, steps and lists, read as the default's type"] = function()
    lu.assertEquals(column("--sweep bonus=-2..1", "bonus"), { -2, -1, 0, 1 })
    lu.assertEquals(column("--sweep 'bonus = 3..2, 7 ,10..15:4'", "bonus"), { 3, 2, 7, 10, 14 })
    lu.assertEquals(column("--sweep rate=0..0.4:0.1", "rate"), { 0, 0.1, 0.2, 0.3, 0.4 })
    lu.assertEquals(column("--sweep hard=true,false", "hard"), { true, false })
    lu.assertEquals(column("--sweep dice=1d4,6,1..2", "dice"), { "1d4", "6", "1..2" })
  end,

  ["several sweeps make a grid, and each point is what --set gives there"] = function()
    local flags = "--trials 300 --seed 5 --format json "
    local grid, alone = simulate(CHECK, flags .. "--sweep bonus=0..2 --sweep hard=true,false", flags .. "--set bonus=1")
    local run = sim.decode(grid.out)
    lu.assertEquals(
      run.sweeps,
      { { name = "bonus", values = { 0, 1, 2 } }, { name = "hard", values = { true, false } } }
    )
    lu.assertEquals({ #run.points, run.points[4] }, { 6, sim.decode(alone.out).points[1] })
    -- The same dice at each point: a bonus of one more is a total of one more.
    lu.assertAlmostEquals(run.points[5].metrics.total.mean - run.points[1].metrics.total.mean, 2, 1e-12)
  end,

  ["a bad sweep is refused"] = function()
    local cases = {
      ["--sweep bonsu=1..2"] = 'did you mean "bonus"?',
      ["--sweep bonus"] = "--sweep takes name=value",
      ["--sweep bonus=1,,2"] = "an empty value",
      ["--sweep bonus=1,x"] = 'a number such as 2 or -0.5, not "x"',
      ["--sweep bonus=1..3,2"] = "has 2 twice",
      ["--sweep rate=0.1..0.5"] = "has a step, as in 0..1:0.25",
      ["--sweep rate=0..2e-10:1e-10"] = 'the range "0..2e-10:1e-10" has more than 9 decimal places',
      ["--sweep rate=0..1e15:0.01"] = "15 digits in all",
      ["--sweep bonus=1..5:0"] = "has a step",
      ["--sweep bonus=1.."] = "as in -2..4",
      ["--sweep bonus=1..1e15"] = "more than 10000 points",
      ["--sweep bonus=1..100 --sweep rate=0..100"] = "more than 10000 points",
      ["--sweep bonus=1 --sweep bonus=2"] = "swept twice",
      ["--sweep bonus=1,2 --set bonus=2"] = "also has a --set",
      ["--sweep bonus=1,2 --trial 1"] = "choose one point with --set",
      ["--exact --until hit=0.1"] = "--exact can't go with --until",
      ["--exact --shard 1/2 --out x"] = "--shard can't go with --exact",
      ["--until hit=0.1 --shard 1/2 --out x"] = "--shard can't go with --until",
      ["--shard 1/2"] = "--shard needs --out",
      ["--shard 3/2 --out x"] = "from 1/4 to 4/4",
      ["--verify=yes"] = "takes no value",
    }
    for flags, words in pairs(cases) do
      sim.assertEnds(simulate(CHECK, flags), 2, words)
    end
  end,

  ["a failure names its point, and the command for its trial sets it"] = function()
    local source = sim.scenario("assert(params.x < 2 or roll(store, 5) > 1) return {}", nil, "x = 0")
    sim.inFolder({ ["s.lua"] = source }, function(talus, folder)
      local result = talus "sim s.lua --sweep x=1..3 --trials 100"
      sim.assertEnds(result, 1, " failed at x=2: s.lua:5: assertion failed")
      sim.assertEnds(shell.run(("cd %s; %s"):format(folder, sim.commandIn(result))), 1, "assertion failed")
    end)
  end,

  ["the table has a histogram, and names the trial behind each extreme"] = function()
    local source = sim.scenario("return { x = ({ 5, 1, 2, 2, 2, 2, 1, 3 })[counted 'n'] + params.add }", nil, "add = 0")
    local one, swept = simulate(source, "--trials 8 --threads 1", "--trials 8 --threads 1 --sweep add=0,2")
    lu.assertStrMatches(one.out, ".*\nx +1 +2 +▄█▂ ▂ +5 +1\n")
    lu.assertStrMatches(swept.out, ".*\n0 .* 1 +2 +▄█▂ ▂   +5 +1\n2 .* 3 +2   +▄█▂ ▂ +7 +1\n")
  end,

  ["CSV has a row for each metric and category at each point"] = function()
    local source = sim.scenario("return { n = params.mean, s = params.mean > 0 and 'b' or 'a' }", nil, "mean = 0")
    local lines = {}
    for line in simulate(source, "--trials 2 --threads 1 --format csv --sweep mean=-1.5,2").out:gmatch "[^\n]+" do
      lines[#lines + 1] = line:gsub("(%.%d%d%d)%d+", "%1")
    end
    lu.assertEquals(lines, {
      "params.mean,trials,metric,category,kind,count,mean,ci95Low,ci95High,stddev,min,max,minTrial,maxTrial,"
        .. "p50,p90,p99,chance,residual,partial",
      "-1.5,2,n,,number,2,-1.5,-1.5,-1.5,0,-1.5,-1.5,1,1,-1.5,-1.5,-1.5,,,",
      "-1.5,2,s,a,category,2,1,0.342,1,,,,,,,,,,,",
      "-1.5,2,s,b,category,0,0,0,0.657,,,,,,,,,,,",
      "2,2,n,,number,2,2,2,2,0,2,2,1,1,2,2,2,,,",
      "2,2,s,a,category,0,0,0,0.657,,,,,,,,,,,",
      "2,2,s,b,category,2,1,0.342,1,,,,,,,,,,,",
    })
  end,

  ["text stays text in CSV"] = function()
    local source =
      sim.scenario([[return { ["<script>"] = "=1+1", ["@x"] = 'a,"b";-c\n', [" +y"] = "\t=2" }]], nil, '["-p"] = "=A1"')
    local all, one = simulate(source, "--trials 1 --format csv", "--trial 1 --format csv")
    contains(all.out, "'-p,trials,")
    contains(all.out, "\n'=A1,1,<script>,'=1+1,category,")
    lu.assertEquals(
      one.out,
      [[
metric,value
"' +y",\x09=2
<script>,'=1+1
'@x,"a,""b"";'-c\x0A"
]]
    )
  end,

  ["--out and --report are checked before the run, and never overwrite the scenario"] = function()
    sim.inFolder({ ["s.lua"] = CHECK }, function(talus, folder)
      sim.assertEnds(talus "sim s.lua --trials 1e12 --report no/r.html", 1, "can't write no/r.html: no such file")
      sim.assertEnds(talus "sim s.lua --trials 1e12 --out .", 1, "can't write .")
      sim.assertEnds(talus "sim s.lua --out ./s.lua", 2, "would overwrite ./s.lua")
      sim.assertEnds(talus "sim s.lua --out a --report ./a", 2, "the same file")
      sim.assertEnds(talus "sim s.lua --slurm 2 --report s.lua", 2, "would overwrite s.lua")
      lu.assertEquals(talus("sim s.lua --trials 9 --out r.txt").out, "")
      lu.assertEquals(shell.read(folder .. "/r.txt"), talus("sim s.lua --trials 9").out)
    end)
  end,

  ["Ctrl-C in a sweep keeps the points so far"] = function()
    local trial = 'if params.x == 2 then signal("INT") while true do end end return { a = 1 }'
    local result =
      simulate(sim.scenario(trial, nil, "x = 0"), "--threads 1 --trials 5 --sweep x=1..3 --format json --expect a=2..3")
    local run = sim.decode(result.out)
    lu.assertEquals({ result.code, run.partial, #run.points, run.points[1].trials }, { 130, true, 2, 5 })
  end,
}
