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

for _, module in ipairs { "spec.system.limits.cases", "spec.system.limits.fights" } do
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

-- The trial, the flags, the limit, and the words of the refusal.
for name, case in pairs {
  ["metrics in a run"] = { MANY, "--trials 1 --set n=%d", 1000, "1000 metrics" },
  ["categories in a metric"] = { NEW, "--threads 1 --trials %d", 1000, "1000" },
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
