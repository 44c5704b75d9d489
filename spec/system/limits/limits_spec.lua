-- Each case runs in a process of its own, which the system ends if it takes too much.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"
local talus = require "talus"

local CAPS = "ulimit -t 90; ulimit -v %d; "
-- Each thread sets aside a stack, of which it uses little.
local USUAL_GIBIBYTES, GIBIBYTES = 2, { ["length of a save"] = 9, threads = 16 }
local IS_JIT = rawget(_G, "jit") ~= nil

local SMALL_STACK = "ulimit -s 512; "

local function capped(gibibytes, command) return shell.run(CAPS:format(gibibytes * 2 ^ 20) .. command) end

local function attempt(module, name, size)
  local source = ("package.path, package.cpath = %q, %q; print(select(2, pcall(require(%q)[%q].work, %s)))"):format(
    package.path,
    package.cpath,
    module,
    name,
    size and talus.formatNumber(size) or "nil"
  )
  local result = capped(GIBIBYTES[name] or USUAL_GIBIBYTES, SMALL_STACK .. arg[-1] .. " -e " .. shell.quote(source))
  lu.assertEquals(result.code, 0, result.err)
  return result.out
end

local tests = {}

for _, module in ipairs { "spec.system.limits.bounds", "spec.system.limits.cases", "spec.system.limits.fights" } do
  for name, case in pairs(require(module)) do
    -- No string of LuaJIT's is that long.
    if not (IS_JIT and name == "length of a save") then
      tests[name .. (case.most and " holds at its limit, and is refused past it" or " can do no harm")] = function()
        if case.most or not case.words then lu.assertEquals(attempt(module, name, case.most), "\n") end
        if case.words then support.contains(attempt(module, name, case.most and case.most + 1), case.words) end
      end
    end
  end
end

local MANY = "local t = {} for i = 1, params.n do t['m' .. i] = 1 end return t"
local NEW = "count = (count or 0) + 1 return { c = 'c' .. count }"
local SERIES = "local t = {} for i = 1, params.n do t[i] = 1 end return { s = t }"
local BREAKDOWN = "local t = {} for i = 1, params.n do t['m' .. i] = 1 end return { b = t }"

-- The trial, the flags, the limit, and the words of the refusal.
for name, case in pairs {
  ["metrics in a run"] = { MANY, "--trials 1 --set n=%d", 1000, "1000 metrics" },
  ["categories in a metric"] = { NEW, "--threads 1 --trials %d", 1000, "1000" },
  ["points of a series"] = { SERIES, "--trials 1 --set n=%d", 1000, "1000 points" },
  ["names in a breakdown"] = { BREAKDOWN, "--trials 1 --set n=%d", 1000, "1000 names" },
  ["points that are compared"] = { MANY, "--trials 2 --threads 1 --compare x=1..%d", 100, "100 points" },
  threads = { MANY, "--trials 2000 --threads %d", 1024, "1024" },
  ["points of a sweep"] = { MANY, "--exact --sweep x=1..%d", 10000, "10000 points" },
  ["shards of a run"] = { MANY, "--trials 100 --shard 1/%d --out 1.shard", 100000, "100,000" },
} do
  tests[name .. " hold at their limit, and are refused past it"] = not IS_JIT
      and function()
        shell.withFiles({ ["s.lua"] = sim.scenario(case[1], nil, "n = 1, x = 0") }, function(folder)
          local function simulate(size)
            local command = "talus=$(realpath %s); cd %s; MALLOC_ARENA_MAX=2 $talus sim s.lua %s"
            return capped(GIBIBYTES.threads, command:format(shell.talus, folder, case[2]:format(size)))
          end
          local at, past = simulate(case[3]), simulate(case[3] + 1)
          lu.assertEquals(at.code, 0, at.err)
          lu.assertTrue(past.code == 1 or past.code == 2, past.err)
          support.contains(past.err, case[4])
        end)
      end
    or nil
end

local OPTIONS = [[
  store:setPolicy("ada", talus.policies.first)
  local options = {}
  for i = 1, params.n do options[i] = i end
  store:dispatch(function() talus.choose("ada", options) end)
  return { done = true }]]
local QUESTIONS = [[
  store:setPolicy("ada", talus.policies.first)
  store:dispatch(function() for i = 1, params.n do talus.choose("ada", { 1, 2 }, { name = "q" .. i }) end end)
  return { done = true }]]

-- The trial, the flags, the limit, and what the JSON has only within the limit.
for name, case in pairs {
  ["options that are counted"] = { OPTIONS, "--trials 1 --set n=%d", 1000, '"offered"' },
  ["questions that are counted"] = { QUESTIONS, "--trials 1 --set n=%d", 1000, '"offered"' },
  ["answers of one trial"] = { QUESTIONS, "--trial 1 --set n=%d", 1000, '"q1"' },
  -- The median is the 2048th of 4096 values, and the 2049th of 4097.
  ["exact quantiles"] = { "return { v = counted 'v' + 0.3 }", "--threads 1 --trials %d", 4096, '"p50": 204%d%.3,' },
} do
  tests[name .. " hold at their limit, and are given up past it"] = not IS_JIT
      and function()
        local flags = "--format json " .. case[2]
        local at, past =
          sim.simulate(sim.scenario(case[1], nil, "n = 1"), flags:format(case[3]), flags:format(case[3] + 1))
        lu.assertEquals({ at.code, past.code }, { 0, 0 }, at.err .. past.err)
        lu.assertNotNil(at.out:find(case[4]))
        lu.assertNil(past.out:find(case[4]))
      end
    or nil
end

-- The arguments at the limit and past it, and the words of the refusal.
for name, case in pairs {
  ["notations in one chart"] = { "odds" .. (" d6"):rep(8), "odds" .. (" d6"):rep(9), "8" },
  ["times of a roll"] = { "roll 1 --times 1000000", "roll 1 --times 1000001", "1,000,000" },
  ["numbers of trials"] = {
    "sim content/duel.lua --trial 9007199254740992",
    "sim content/duel.lua --trial 9007199254740993",
    "2^53",
  },
  ["instructions"] = {
    "sim content/duel.lua --trials 1 --max-instructions 9007199254740992",
    "sim content/duel.lua --trials 1 --max-instructions 9007199254740993",
    "2^53",
  },
  ["states to solve"] = {
    "solve content/pearls.lua --max-states 2147483648",
    "solve content/pearls.lua --max-states 2147483649",
    "2^31",
  },
} do
  tests[name .. " are taken at their limit, and are wrong usage past it"] = not IS_JIT
      and function()
        sim.assertEnds(shell.runTalus(case[1]), 0, "")
        sim.assertEnds(shell.runTalus(case[2]), 2, case[3])
      end
    or nil
end

-- From 9e8 up, the start of a trial is not counted. An empty loop is the most that Lua can do in that time.
local COUNTING = [[
  for _ = 1, params.n - 1e6 do end
  for _ = 1, 1e6 do end
  return { done = true }]]

tests["the limit on instructions holds to the same line, though a trial starts uncounted"] = not IS_JIT
    and function()
      local flags = "--trials 1 --max-instructions 9e8 --set n="
      local at, past = sim.simulate(sim.scenario(COUNTING, nil, "n = 0"), flags .. "8999e5", flags .. "9001e5")
      lu.assertEquals({ at.code, past.code }, { 0, 1 }, at.err)
      support.contains(past.err, "s.lua:6: stopped after 900000000 Lua instructions")
    end
  or nil

tests["a trial that was stopped keeps that reason, though it can't be played again"] = not IS_JIT
    and function()
      local setup = "spin = coroutine.wrap(function() while true do end end) return talus.createStore()"
      support.contains(sim.simulate(sim.scenario("spin()", setup), "--trials 1").err, "stopped after 1000000000")
    end
  or nil

return tests
