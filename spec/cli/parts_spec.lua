-- Series, breakdowns and `--rows`.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"
local talus = require "talus"

local assertEnds, contains, scenario, simulate = sim.assertEnds, support.contains, sim.scenario, sim.simulate

--- A d4 says how long the series is, less one, and which names the breakdown has.
local D4 = scenario [[
  local n, course = roll(store, 4), {}
  for i = 1, n - 1 do course[i] = n * i end
  return { n = n, course = course, sources = { always = n, high = n > 2 and 10 or nil }, none = {} }]]

local function decoded(result)
  lu.assertEquals(result.code, 0, result.err)
  return talus.json.decode(result.out)
end

local function lines(text)
  local list = {}
  for line in text:gmatch "[^\n]+" do
    list[#list + 1] = line
  end
  return list
end

return {
  ["a list is a series and a table by name a breakdown, and exact figures follow from the dice"] = function()
    local metrics = decoded(simulate(D4, "--exact --format json")).points[1].metrics
    local course, sources = metrics.course, metrics.sources
    lu.assertEquals({ course.kind, sources.kind, metrics.none.parts }, { "series", "breakdown", {} })
    lu.assertEquals({ course.parts[1].mean, course.parts[2].mean, course.parts[3].mean }, { 3, 7, 12 })
    lu.assertEquals({ course.chance, course.parts[1].chance, course.parts[3].chance }, { 1, 0.75, 0.25 })
    lu.assertEquals({ sources.parts.always.mean, sources.parts.high.mean, sources.parts.high.stddev }, { 2.5, 5, 5 })
  end,

  ["sampled parts have the figures of the trials that reach them, and a name that is left out counts as 0"] = function()
    local source = D4:gsub("return { n = n,", 'return { face = "f" .. n, third = course[3], high = n > 2 and 10 or 0,')
    local metrics = decoded(simulate(source, "--trials 500 --format json")).points[1].metrics
    local faces = metrics.face.counts
    for _, field in ipairs { "count", "mean", "stddev", "ci95" } do
      lu.assertEquals(metrics.course.parts[3][field], metrics.third[field], field)
      lu.assertEquals(metrics.sources.parts.high[field], metrics.high[field], field)
    end
    lu.assertEquals({ metrics.course.count, metrics.course.parts[1].count }, { 500, 500 - faces.f1 })
  end,

  ["a view of the state gives the metrics that it has now, and none that were taken out"] = function()
    local setup = [[local function play(s) s.gone, s.parts.gone, s.course[3] = nil, nil, nil end
      local initial = { gone = 1, kept = 2, parts = { gone = 3, kept = 4 }, course = { 5, 6, 7 } }
      return talus.createStore { slices = { talus.slice { name = "s", initial = initial, on = { play = play } } } }]]
    local source = scenario('store:dispatch { type = "play" } return store:getState().s', setup)
    local metrics = decoded(simulate(source, "--trials 5 --format json")).points[1].metrics
    lu.assertEquals(talus.keys(metrics), { "course", "kept", "parts" })
    lu.assertEquals({ talus.keys(metrics.parts.parts), #metrics.course.parts }, { { "kept" }, 2 })
    lu.assertEquals({ metrics.kept.mean, metrics.parts.parts.kept.mean, metrics.course.parts[2].mean }, { 2, 4, 6 })
  end,

  ["a part is named as a category is, in --expect, in CSV and in the table"] = function()
    local good, bad, csv, table = simulate(
      D4,
      "--exact --expect course.2=7..7 --expect sources.high=5..5",
      "--exact --expect course.4=0.. --expect sources=0.. --expect sources.hihg=0..",
      "--exact --format csv",
      "--exact"
    )
    lu.assertEquals(good.code, 0, good.err)
    assertEnds(bad, 1, "the series course has the points 1 to 3")
    contains(bad.err, "has parts; name one, as in sources.always")
    contains(bad.err, 'did you mean "high"?')
    contains(csv.out, "\n4,course,3,series,1,12,,,0,,,,,,,,0.25,0,\n")
    lu.assertStrMatches(table.out, ".*\n  high +5 +66%.7%%\n  always +2%.5 +33%.3%%\n.*")
  end,

  ["tables that are no series or breakdown are refused, the same on any number of threads"] = function()
    for trial, text in
      talus.pairs {
        ["return { x = { 1, 'two' } }"] = "holds only numbers (at metrics.x)",
        ["return { x = { 1, a = 2 } }"] = "with only strings as keys (at metrics.x)",
        ["return { x = { [2] = 1 } }"] = "with no gaps",
        ["return { x = { { 1 } } }"] = "holds only numbers",
        ["local x = {} for i = 1, 1001 do x[i] = i end return { x = x }"] = "a series has at most 1000 points",
        ["return { x = { ['k' .. roll(store, 1001)] = 1 } }"] = 'the breakdown "x" has more than 1000 names',
        ["return { x = ({ {}, { 1 }, { a = 1 } })[roll(store, 3)] }"] = 'the metric "x" is a ',
        ["return { x = roll(store, 90) == 1 and 1 or {} }"] = "is a number here but was a table in trial 1",
      }
    do
      local one, three = simulate(scenario(trial), "--threads 1", "--threads 3")
      assertEnds(one, 1, text)
      lu.assertEquals(three.err:match "^[^\n]*", one.err:match "^[^\n]*")
    end
  end,

  ["any split into threads and shards gives the same bytes for series, breakdowns and differences"] = function()
    local source = scenario(
      [[local n, course = roll(store, 1000) + params.a, {}
      for i = 1, n % (4 + params.b) do course[i] = n / 7 - i * 50 end
      return { course = n % 9 > 0 and course or nil, even = n % 2 == 0, rare = n % 5 == 0 and n / 3 or nil,
        kind = "k" .. n % 3, sources = { ["s" .. n % 6] = n / 10, ["\255"] = n > 900 and -0.1 or nil },
        late = n % 50 == 0 and { 1 } or {}, changes = params.a == 0 or { n } }]],
      nil,
      "a = 0, b = 0"
    )
    local random = talus.generator(3)
    sim.inFolder({ ["s.lua"] = source }, function(program, folder)
      for _, case in ipairs { { 2, "" }, { 403, "--sweep b=0,1 --compare a=0,1,7" }, { 90, "--sensitivity a,b:2" } } do
        local flags, count = ("sim s.lua --trials %d %s"):format(case[1], case[2]), random.int(3, 5)
        shell.run("rm -f " .. folder .. "/*.shard")
        for number = 1, count do
          program(
            ("%s --shard %d/%d --threads %d --out %d.shard"):format(flags, number, count, random.int(1, 3), number)
          )
        end
        for threads, format in ipairs { "json", "table", "csv" } do
          local whole = program(("%s --threads %d --format %s --report a"):format(flags, threads, format))
          local merged = program(("merge . --format %s --report b"):format(format))
          contains(whole.out, "sources")
          lu.assertEquals({ merged.code, merged.out }, { 0, whole.out }, merged.err)
          lu.assertTrue(shell.read(folder .. "/a") == shell.read(folder .. "/b"))
        end
      end
    end)
  end,

  ["shards with series and pairs that were written for format 2 still merge"] = function()
    local metrics =
      decoded(shell.runTalus "merge spec/fixtures/shard-format-2/compared --format json").points[2].metrics
    lu.assertEquals(metrics.n.difference, { mean = 1, ci95 = { 1, 1 } })
    lu.assertEquals({ metrics.sources.parts.one.mean, metrics.course.parts[1].count }, { 1, 9 })
  end,

  ["--rows has a row for each trial at each point, in order, as --trial gives it"] = function()
    local source = D4:gsub("params = { ", "%0a = 0"):gsub("n = n,", "n = n + params.a, late = n == 4 or nil,")
    sim.inFolder({ ["s.lua"] = source }, function(program, folder)
      program "sim s.lua --compare a=0,10 --trials 300 --threads 3 --rows three.csv"
      program "sim s.lua --sweep a=0,10 --trials 300 --threads 1 --verify --rows one.csv"
      local rows = lines(shell.read(folder .. "/three.csv"))
      lu.assertEquals(lines(shell.read(folder .. "/one.csv")), rows)
      lu.assertEquals(
        { #rows, rows[1] },
        { 601, "a,trial,late,n,sources.always,sources.high,course.1,course.2,course.3" }
      )
      local BY_FACE = { ",%d,1,0,,,", ",%d,2,0,2,,", ",%d,3,10,3,6,", "true,%d,4,10,4,8,12" }
      for i = 1, 600 do
        local a, face = i > 300 and 10 or 0, tonumber(rows[i + 1]:match "^%d+,%d+,%a*,%d+,(%d)")
        lu.assertEquals(rows[i + 1], ("%d,%d,"):format(a, (i - 1) % 300 + 1) .. BY_FACE[face]:format(face + a))
      end
      local alone = decoded(program "sim s.lua --trial 257 --format json").metrics
      lu.assertEquals(tonumber(rows[258]:match "^%d+,%d+,%a*,(%d+)"), alone.n)
      program "sim s.lua --trials 300 --shard 2/3 --out part --rows part.csv"
      lu.assertEquals(lines(shell.read(folder .. "/part.csv"))[2], (rows[102]:gsub("^0,", "")))
    end)
  end,

  ["text in --rows stays text, and no two columns are confused"] = function()
    local source = scenario(
      [[return { trial = 7, ["=A1"] = "=1+1", x = 'a,"b"\n\tc', parts = { ["@x;=y"] = -1 }, a = params.a }]],
      nil,
      "a = ''"
    )
    sim.inFolder({ ["s.lua"] = source }, function(program, folder)
      program "sim s.lua --sweep a=+x --trials 1 --rows r.csv"
      lu.assertEquals(lines(shell.read(folder .. "/r.csv")), {
        [[params.a,trial,'=A1,a,metrics.trial,x,"parts.@x;'=y"]],
        [['+x,1,'=1+1,'+x,7,"a,""b""\x0A\x09c",-1]],
      })
    end)
  end,

  ["--rows is checked before the run, and a failed run leaves the old file as it was"] = function()
    local files = { ["s.lua"] = scenario "assert(roll(store, 500) > 1) return {}", ["r.csv"] = "old" }
    sim.inFolder(files, function(program, folder)
      assertEnds(program "sim s.lua --rows no/r.csv", 1, "can't write no/r.csv")
      assertEnds(program "sim s.lua --rows r.csv --out ./r.csv", 2, "--out and --rows name the same file")
      assertEnds(program "sim s.lua --rows r.csv --exact", 2, "an enumeration has no trials")
      assertEnds(program "sim s.lua --rows r.csv", 1, "assertion failed")
      lu.assertEquals({ shell.read(folder .. "/r.csv"), shell.run("ls " .. folder).out }, { "old", "r.csv\ns.lua\n" })
    end)
  end,

  ["Ctrl-C marks the points that it cuts short, and keeps their rows"] = function()
    local trial = 'if counted "n" == 40 then signal("INT") while true do end end return { x = 1 }'
    sim.inFolder({ ["s.lua"] = scenario(trial, nil, "a = 0") }, function(program, folder)
      local result = program "sim s.lua --threads 1 --rows r.csv"
      contains(result.out, "1 (partial)")
      lu.assertEquals({ result.code, #lines(shell.read(folder .. "/r.csv")) }, { 130, 1 + 39 })
      local points = talus.json.decode(program("sim s.lua --threads 1 --compare a=0,1 --format json").out).points
      lu.assertEquals({ points[1].partial, points[2].partial, points[2].metrics.x.difference.mean }, { true, true, 0 })
    end)
  end,

  ["many --expect lines are summed up in one, with the first failures"] = function()
    local source = scenario("return { x = params.a }", nil, "a = 0")
    local result = simulate(source, "--sweep a=1..20 --trials 2 --expect x=0..30 --expect x=..12")
    local said = lines(result.err)
    lu.assertEquals(
      { result.code, #said, said[2] },
      { 1, 8, "ok: x is within 0..30 at all 20 points; it runs from 1 to 20" }
    )
    contains(said[3], "FAILED: x is within ..12 at 12 of 20 points; it runs from 1 to 20; the first 5 failures follow")
    contains(said[4], "FAILED: x at a=13 is 13")
  end,
}
