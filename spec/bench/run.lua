-- Measures each figure of docs/performance.md, and exits 1 if one misses its target.
-- Usage, from the project's root: lua5.4 spec/bench/run.lua BUILD LUA LUAJIT [WORD]
local shell = dofile "spec/support/shell.lua"

local build = arg[1]
local VMS = { lua54 = arg[2], luajit = arg[3] }
-- The fights are the headline figures, and one is near its target, so they have more rounds.
local ROUNDS, ROUNDS_OF_FIGHTS = 5, 21

local function run(command)
  local result = shell.run(command)
  assert(result.code == 0, command .. "\n" .. result.err)
  return result
end

local function median(measure, rounds)
  local values = {}
  for round = 1, rounds or ROUNDS do
    values[round] = measure()
  end
  table.sort(values)
  return values[math.ceil(#values / 2)]
end

local function luaCommand(vm, arguments, prefix)
  local folder = build .. "/" .. vm
  local paths = ("LUA_PATH='%s/?.lua;%s/?/init.lua;;' LUA_CPATH='%s/?.so;;'"):format(folder, folder, folder)
  return ("%s %s %s spec/bench/%s"):format(paths, prefix or "", VMS[vm], arguments)
end

local function onceInLua(vm, arguments) return assert(tonumber(run(luaCommand(vm, arguments)).out:match "%s([%d.]+)")) end

local function inLua(vm, arguments)
  return median(function() return onceInLua(vm, arguments) end)
end

--- Seconds by the clock, and the peak of resident memory in megabytes.
local function timed(command)
  local result = run("env time -f 'took %e %M' sh -c " .. shell.quote(command))
  local seconds, kilobytes = result.err:match "took (%S+) (%S+)"
  return tonumber(seconds), tonumber(kilobytes) / 1000, result.out
end

-- A time that is this near its target would pass or fail by chance, so its gate counts the processor's instructions.
local COUNTS = build .. "/callgrind.out"
local CALLGRIND = "valgrind --tool=callgrind --callgrind-out-file=" .. COUNTS

local function instructionsIn(path) return assert(tonumber(shell.read(path):match "\ntotals: (%d+)")) end

--- Callgrind starts a new file whenever the clock is read, so the second and the fourth are of the two timed parts.
local function checkByInstructions()
  local prefix = ("TALUS_ROUNDS=1 %s --dump-before=clock"):format(CALLGRIND)
  run(luaCommand("lua54", "compare.lua none check", prefix))
  return instructionsIn(COUNTS .. ".2") / instructionsIn(COUNTS .. ".4")
end

local SCENARIOS = {
  duel = { path = "content/duel.lua", metric = "heroWins", share = 0.92879742 },
  check = { path = "spec/bench/one_check.lua", metric = "hit", share = 21 / 36 },
}

--- Runs so many processes at once, and checks their answer.
local function simulate(scenario, trials, threads, processes)
  local command = ("%s/talus sim %s --format json --trials %d --threads %d"):format(
    build,
    scenario.path,
    trials,
    threads
  )
  local seconds, megabytes, output = timed(processes and (command .. " & "):rep(processes) .. "wait" or command)
  local mean = tonumber(output:match(scenario.metric .. '".-"mean": ([%d.]+)'))
  assert(math.abs(mean - scenario.share) < 2 / math.sqrt(trials), "the simulation's answer is wrong")
  return seconds, megabytes
end

local function threadsOverProcesses()
  return median(function() return simulate(SCENARIOS.duel, 40000, 1, 2) / simulate(SCENARIOS.duel, 80000, 2) end)
end

--- One run's peak is off by some 5%, with the pages of shared libraries that it happens to touch.
local function peak(scenario, trials)
  return median(function() return (select(2, simulate(scenario, trials, 2))) end)
end

--- The time of one more empty trial, so that starting the program and the setup cancel out.
local function secondsForATrial(entities)
  local function seconds(trials)
    local command = "%s/talus sim spec/bench/empty_trial.lua --threads 1 --format json --set entities=%d --trials %d"
    local took, _, output = timed(command:format(build, entities, trials))
    assert(output:find(('"count": %d, "mean": 7,'):format(trials), 1, true), "the simulation's answer is wrong")
    return took
  end
  return (seconds(3000001) - seconds(1)) / 3000000
end

local function trialOverCheck()
  return median(
    function() return secondsForATrial(10) / tonumber(run(build .. "/talus run spec/bench/check_time.lua").out) end
  )
end

local LAB_COMMAND = "%s/talus sim %s %s %s --trials %d --threads 1 --format json"

local function compareOverSweep(subject, values, trials)
  local function seconds(flag)
    local took, _, output = timed(LAB_COMMAND:format(build, subject, flag, values, trials))
    assert((output:find('"difference"', 1, true) ~= nil) == (flag == "--compare"), "the comparison is missing")
    return took
  end
  return function()
    return median(function() return seconds "--compare" / seconds "--sweep" end)
  end
end

--- For 20,000 more trials at each point, so that starting the program cancels out.
local function compareOverSweepByInstructions(subject, values, count)
  local function instructions(flag, trials)
    run(CALLGRIND .. " " .. LAB_COMMAND:format(build, subject, flag, values, trials))
    return instructionsIn(COUNTS)
  end
  local function ofTrials(flag) return instructions(flag, count + count / 20) - instructions(flag, count / 20) end
  return function() return ofTrials "--compare" / ofTrials "--sweep" end
end

--- The values that the sweep's intervals can't rule out must be those that the search can't.
local function findOverSweep()
  local TRIALS, GOAL = 4000, 0.7
  local command = "%s/talus sim content/duel.lua --set heroHp=100 --trials %d --format json %s crabHp=50..299"
  local swept, searched = run(command:format(build, TRIALS, "--sweep")).out, 0
  local found = run(command:format(build, TRIALS, "--for heroWins=" .. GOAL .. " --find")).out
  local low, high, value = nil, nil, 50
  for lower, upper in swept:gmatch '"heroWins": .-"ci95": %[(.-), (.-)%]' do
    low, high = tonumber(lower) > GOAL and value or low, high or tonumber(upper) < GOAL and value or nil
    value = value + 1
  end
  assert(found:find(('"low": %d, "high": %d}'):format(low, high), 1, true), "the search is not as precise")
  for trials in found:gmatch '"trials": (%d+)' do
    searched = searched + trials
  end
  return searched / (250 * TRIALS)
end

local function labMemoryGrowth()
  local command = "%s/talus sim content/starter --encounter skirmish --compare frost_wasp.count=2,3 --threads 2 "
    .. "--trials %d --rows %s/rows.csv"
  local function megabytes(trials, rounds)
    return median(function() return (select(2, timed(command:format(build, trials, build)))) end, rounds)
  end
  -- A short run's peak depends on where its last collection falls, so it is measured more often.
  return megabytes(100000) / megabytes(10000, ROUNDS_OF_FIGHTS)
end

local RELEASE = dofile("spec/system/released/releases.lua")[1].commit

--- The folder of the first release, with its program built.
local function released()
  local folder = ("%s/released/%s/built"):format(build, RELEASE:sub(1, 7))
  run(("git cat-file -e %s || git fetch --quiet --unshallow"):format(RELEASE))
  run(("mkdir -p %s && git archive %s | tar -x -C %s"):format(folder, RELEASE, folder))
  run(("MAKEFLAGS= make -s -j$(nproc) -C %s WERROR= build/talus"):format(folder))
  return folder
end

--- The whole command's time over the yardstick's, for as many fights that are about as long.
local function overYardstick(subject)
  local FIGHTS, USUAL_ROUNDS = 10000, 7.7
  local function seconds(command, pattern)
    local took, _, output = timed(command:format(FIGHTS))
    assert(math.abs(tonumber(output:match(pattern)) / USUAL_ROUNDS - 1) < 0.15, "the fights are not comparable")
    return took
  end
  local simulation = ("%s/talus sim %s --format json --threads 1 --trials %%d"):format(build, subject)
  return median(
    function()
      return seconds(simulation, '"rounds".-"mean": ([%d.]+)')
        / seconds(VMS.lua54 .. " spec/bench/plain_skirmish.lua %d", "rounds ([%d.]+)")
    end,
    ROUNDS_OF_FIGHTS
  )
end

local function undersaltOverRelease()
  local folder, command = released(), "%s/talus sim game/scenario.lua --format json --threads 1 --trials 12"
  return median(function()
    local now, _, output = timed(command:format(build))
    local before, _, expected = timed(("cd %s && %s"):format(folder, command:format "build"))
    assert(output == expected, "the games are not those of the release")
    return now / before
  end)
end

local PACK = "spec/fixtures/pack-format-1.json"

local function compare(vm, workload)
  return function() return inLua(vm, ("compare.lua %s %s"):format(PACK, workload)) end
end

local function travel(workload)
  return function() return inLua("lua54", ("travel.lua %s %s"):format(PACK, workload)) end
end

local function choices(vm, workload, measure)
  return function() return (measure or onceInLua)(vm, "choices.lua " .. workload) end
end

local function fights(workload)
  return function() return inLua("lua54", "fights.lua " .. workload) end
end

local function walk(vm, way)
  return function() return inLua(vm, "walk.lua " .. way) end
end

local function emptyShare(vm)
  return function() return inLua(vm, "empty_program.lua " .. PACK) end
end

--- Nil if there is no npm.
local function overReduxToolkit()
  if shell.run("command -v npm").code ~= 0 then return nil end
  local folder = build .. "/redux"
  run(("mkdir -p %s && cp spec/bench/redux/* %s && cd %s && npm install --silent"):format(folder, folder, folder))
  return median(
    function()
      return tonumber(run(("NODE_ENV=production node %s/check.mjs"):format(folder)).out)
        / onceInLua("lua54", "redux/check.lua")
    end
  )
end

-- A `goal` has not been reached. Its figure's `least` only guards what has.
local FIGURES = {
  {
    "whole job: the encounter, over the yardstick",
    function() return overYardstick "content/starter --encounter skirmish" end,
    most = 1,
  },
  {
    "whole job: the released scenario, over the yardstick",
    function() return overYardstick(released() .. "/content/skirmish.lua") end,
    most = 2.5,
  },
  { "whole job: Undersalt, over the first release", undersaltOverRelease, most = 0.6 },
  { "exact: Risk at 20 a side, over 50,000 checks", function() return inLua("lua54", "exact.lua risk") end, most = 1 },
  {
    "exact: a Rolemaster total, over 100,000 checks",
    function() return inLua("lua54", "exact.lua rolemaster") end,
    most = 1,
  },
  { "exact: a walk to 16,000 over one to 4,000", function() return inLua("lua54", "exact.lua walk") end, most = 6 },
  { "exact: 100d20dl1, over 100,000 checks", function() return inLua("lua54", "exact.lua 100d20dl1") end },
  { "exact: 100d100kh50, over 100,000 checks", function() return inLua("lua54", "exact.lua 100d100kh50") end },
  { "check, Lua 5.4: the baseline's instructions over its own", checkByInstructions, least = 4 },
  { "check, Lua 5.4: times as fast as the baseline", compare("lua54", "check"), goal = 4 },
  { "check, LuaJIT: times as fast as the baseline", compare("luajit", "check"), least = 2 },
  { "check, Lua 5.4: times as fast as Redux Toolkit", overReduxToolkit, least = 3.5 },
  { "check, Lua 5.4: times as fast as a routed store", function() return inLua("lua54", "routed.lua") end },
  { "check, LuaJIT: times as fast as a routed store", function() return inLua("luajit", "routed.lua") end },
  { "ability, Lua 5.4: times as fast as the baseline", compare("lua54", "ability"), least = 6, goal = 10 },
  { "ability, LuaJIT: times as fast as the baseline", compare("luajit", "ability"), least = 2, goal = 6 },
  { "ability, Lua 5.4: an empty program's share", emptyShare "lua54" },
  { "ability, LuaJIT: an empty program's share", emptyShare "luajit" },
  { "scale, Lua 5.4: cost among 100,000 entities over 10", compare("lua54", "scale"), most = 1.3 },
  { "scale, LuaJIT: cost among 100,000 entities over 10", compare("luajit", "scale"), most = 1.3 },
  { "read, Lua 5.4: cost of views over plain tables", compare("lua54", "read"), most = 4 },
  { "read, LuaJIT: cost of views over plain tables", compare("luajit", "read"), most = 4 },
  { "walk, Lua 5.4: cost of views over plain tables", walk("lua54", "views") },
  { "walk, LuaJIT: cost of views over plain tables", walk("luajit", "views") },
  { "walk, Lua 5.4: the same, with talus.pluck", walk("lua54", "pluck") },
  { "walk, LuaJIT: the same, with talus.pluck", walk("luajit", "pluck") },
  { "load, Lua 5.4: cost over lua-cjson's bare decode", compare("lua54", "load"), most = 2 },
  { "load, LuaJIT: cost over lua-cjson's bare decode", compare("luajit", "load"), most = 2 },
  { "entity: resident bytes", function() return inLua("lua54", "entity.lua " .. PACK) end, most = 1000 },
  { "write: cost among 40,000 keys over 400", function() return inLua("lua54", "write.lua") end, most = 1.5 },
  {
    "gather: cost among 100,000 entities over 10",
    function() return inLua("lua54", "gather.lua " .. PACK) end,
    most = 1.5,
  },
  { "resolve: cost among 10,000 goals over 10", function() return inLua("lua54", "resolve.lua") end, most = 1.5 },
  { "fights: a turn by rounds, among 10,000 over 10", fights "rounds", most = 3 },
  { "fights: a turn by time, among 10,000 over 10", fights "time", most = 3 },
  { "fights: a blow, with the rules of 10,000 over 10", fights "before", most = 1.1 },
  { "undo: cost among 100,000 entities over 10", travel "undo", most = 1.5 },
  { "save: cost over lua-cjson's encode", travel "save", most = 3 },
  { "restore: cost over lua-cjson's decode", travel "restore", most = 3 },
  { "duel: cost of solving over a million trials", travel "duel", most = 1 },
  { "odds of 100d6: cost over 10,000 rolls", travel "sum", most = 1 },
  { "odds of 50d10kh25: cost over 10,000 rolls", travel "keep", most = 1 },
  { "choices, Lua 5.4: cost of a question over a taskCheck", choices("lua54", "question", inLua), most = 1 },
  { "choices, LuaJIT: cost of a question over a taskCheck", choices("luajit", "question", inLua), most = 1 },
  { "choices, Lua 5.4: the same, with a name", choices("lua54", "named") },
  { "choices, LuaJIT: the same, with a name", choices("luajit", "named") },
  { "choices, Lua 5.4: Pig over 40 million taskChecks", choices("lua54", "pig"), most = 1 },
  { "choices, LuaJIT: Pig over 40 million taskChecks", choices("luajit", "pig"), most = 1 },
  {
    "choices: peak megabytes for Pig",
    function() return (select(2, timed(luaCommand("lua54", "choices.lua pigAlone")))) end,
    most = 500,
  },
  { "choices: the search's losses at tic-tac-toe", choices("luajit", "ticTacToe"), most = 0 },
  { "choices: its points short of best play in potions", choices("luajit", "potions"), most = 3 },
  {
    "game: taskChecks for a turn with 200 monsters",
    function() return onceInLua("lua54", "game_turn.lua cost") end,
    most = 2000,
  },
  {
    "game: memory after 100,000 turns over 10,000",
    function() return onceInLua("lua54", "game_turn.lua memory") end,
    most = 1.1,
  },
  { "sim: throughput of two threads over two processes", threadsOverProcesses, least = 0.9 },
  { "sim: the runner's cost for a trial over a taskCheck", trialOverCheck, most = 1 },
  {
    "sim: that cost among 100,000 entities over 10",
    function()
      return median(function() return secondsForATrial(100000) / secondsForATrial(10) end)
    end,
    most = 1.3,
  },
  { "sim: peak megabytes for each thread", function() return peak(SCENARIOS.duel, 100000) / 2 end, most = 20 },
  {
    "sim: peak memory at 10,000,000 trials over 100,000",
    function() return peak(SCENARIOS.check, 10000000) / peak(SCENARIOS.check, 100000) end,
    most = 1.1,
  },
  {
    "lab: --compare over --sweep, the encounter",
    compareOverSweep("content/starter --encounter skirmish", "frost_wasp.count=2..4", 3000),
  },
  {
    "lab: the encounter's, by instructions",
    compareOverSweepByInstructions("content/starter --encounter skirmish", "frost_wasp.count=2..4", 1000),
    most = 1.1,
  },
  {
    "lab: --compare over --sweep, the duel",
    compareOverSweep("content/duel.lua", "crabHp=8,10,12", 30000),
    most = 1.1,
  },
  { "lab: --compare over --sweep, one check", compareOverSweep("spec/bench/one_check.lua", "bonus=0..2", 500000) },
  {
    "lab: the same, by instructions",
    compareOverSweepByInstructions("spec/bench/one_check.lua", "bonus=0..2", 20000),
    most = 1.1,
  },
  { "lab: trials of --find over those of a sweep", findOverSweep, most = 0.2 },
  { "lab: peak memory at 100,000 rows over 10,000", labMemoryGrowth, most = 1.1 },
}

--- Ours over libtcod's, which gives some paths that are a step or two longer.
local function overLibtcod(vm, size, work)
  local function measure(library)
    local out =
      run(luaCommand(library == "talus" and vm or "luajit", ("geometry.lua %s %s %s"):format(library, size, work))).out
    return out:match "%s(%S+) (%d+)"
  end
  return median(function()
    local ours, answer = measure "talus"
    local theirs, expected = measure "libtcod"
    assert(math.abs(answer / expected - 1) < 0.01, "the answers differ")
    return ours / theirs
  end)
end

for _, vm in ipairs { { "lua54", "Lua 5.4", hunt = 1 }, { "luajit", "LuaJIT", hunt = 3 } } do
  local function add(what, measure, most)
    table.insert(FIGURES, { ("space, %s: %s"):format(vm[2], what), measure, most = most })
  end
  for _, size in ipairs { "small", "large" } do
    for _, work in ipairs { "sight", "distances", "path" } do
      add(("%s over libtcod's, %s"):format(work, size), function() return overLibtcod(vm[1], size, work) end, 1)
    end
    for _, way in ipairs { "program", "lua", "behaviours" } do
      local most = way == "program" and vm.hunt or nil
      local function measure() return (most and inLua or onceInLua)(vm[1], ("hunt.lua %s %s"):format(size, way)) end
      add(("the hunt as %s, %s"):format(way, size), measure, most)
    end
  end
  for _, work in ipairs { "at", "within" } do
    add(work .. " among 100,000 over 100", function() return inLua(vm[1], "nearby.lua " .. work) end, 1.3)
  end
end

local GROWING = {
  time = "entities log history pack save listeners recursion folding length party mods behaviours pick recording",
  memory = "entities log history pack save",
}
for _, cost in ipairs { "time", "memory" } do
  for workload in GROWING[cost]:gmatch "%a+" do
    FIGURES[#FIGURES + 1] = {
      ("growth of %s: %s for each, at ten times"):format(workload, cost),
      function() return inLua("lua54", ("growth.lua %s %s %s"):format(PACK, workload, cost)) end,
      most = cost == "time" and 1.5 or 1.2,
    }
  end
end

local function report(figure, value)
  local isMet = value >= (figure.least or 0) and value <= (figure.most or math.huge)
  local target = figure.least and figure.least .. " or more" or figure.most and figure.most .. " or less"
  local verdict = target and (isMet and "meets " or "MISSES ") .. target or ""
  local short = value < (figure.goal or 0) and "; short of the goal of " .. figure.goal or ""
  print(("%-52s %7.2f  %s"):format(figure[1], value, verdict .. short))
  return isMet
end

local allMet = true
for _, figure in ipairs(FIGURES) do
  if figure[1]:find(arg[4] or "", 1, true) then
    local value = figure[2]()
    if not value then print(("%-52s not measured: it needs npm"):format(figure[1])) end
    allMet = (not value or report(figure, value)) and allMet
  end
end
os.exit(allMet)
