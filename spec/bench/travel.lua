-- Undo, saves and odds, each beside a baseline from the same run.
-- Usage: lua5.4 travel.lua PACK WORKLOAD, with Talus on the search paths.
local Skills = require "talus.rules.skills"
local talus = require "talus"

local timing = dofile "spec/bench/timing.lua"

local ratio, seconds = timing.ratio, timing.seconds

local function crowd(size)
  local store = talus.createStore { content = talus.content.load(arg[1]), history = 10 }
  for i = 1, size do
    store:dispatch(talus.world.actions.spawn { id = "e" .. i, from = "brine_crab", position = { i % 80, i % 25 } })
    store:dispatch(talus.dsl.actions.apply { { op = "damage", target = "e" .. i, amount = i % 7 } })
  end
  return store
end

local workloads = {}

function workloads.undo()
  local function undoer(size)
    local store = crowd(size)
    store:dispatch(talus.dsl.actions.apply { { op = "damage", target = "e7", amount = 3 } })
    local res = store:getState().world.entities.e7.res
    return function()
      for _ = 1, 100000 do
        assert(store:undo() and res.hp == 10 and store:redo() and res.hp == 7)
      end
    end
  end
  return ratio(undoer(100000), undoer(10))
end

function workloads.save()
  local cjson, store = require "cjson", crowd(20000)
  local data = cjson.decode(store:save())
  return ratio(function() assert(#store:save() > 1e6) end, function() assert(#cjson.encode(data) > 1e6) end)
end

function workloads.restore()
  local cjson, original = require "cjson", crowd(20000)
  local text, store = original:save(), nil
  local compact = cjson.encode(cjson.decode(text))
  local function restore() store:restore(text) end
  local ratios = {}
  for round = 1, 5 do
    store = crowd(0)
    ratios[round] = seconds(restore) / seconds(function() assert(cjson.decode(compact).state) end)
    assert(store:hash() == original:hash())
  end
  table.sort(ratios)
  return ratios[3]
end

--- Simulating is timed on a twentieth of the trials.
function workloads.duel()
  local function wound(state, action) state[action.who] = math.max(0, state[action.who] - action.amount) end
  local function blow(bonus, who, cup)
    return Skills.actions.taskCheck(
      { bonus },
      function(dispatch) dispatch { type = "wound", who = who, amount = cup() } end
    )
  end
  local heroBlow, crabBlow = blow(1, "crab", talus.dice "1d6"), blow(0, "hero", talus.dice "1d4")
  local function reset(state)
    state.hero, state.crab = 12, 10
  end
  local store = talus.createStore {
    slices = { { name = "hp", initial = { hero = 12, crab = 10 }, on = { wound = wound, reset = reset } } },
  }
  local hp = store:getState().hp
  local function round(dispatch)
    dispatch(heroBlow)
    if hp.crab > 0 then dispatch(crabBlow) end
  end
  local function isOver() return hp.hero == 0 or hp.crab == 0 end
  local solving = seconds(function()
    local odds = store:odds(round, function() return hp.hero > 0 end, { repeatUntil = isOver })
    assert(math.abs(odds.p[true] - 0.92879742) < 1e-8)
  end)
  local simulating = seconds(function()
    local wins = 0
    for _ = 1, 50000 do
      store:dispatch { type = "reset" }
      repeat
        store:dispatch(round)
      until isOver()
      wins = wins + (hp.hero > 0 and 1 or 0)
    end
    assert(math.abs(wins / 50000 - 0.92879742) < 0.01)
  end)
  return solving / (simulating * 20)
end

local function cupOverRolls(notation)
  local cup, store, mean = talus.dice(notation), talus.createStore(), nil
  local function roll()
    local sum = 0
    for _ = 1, 10000 do
      sum = sum + cup()
    end
    assert(math.abs(sum / 10000 - mean) < 1)
  end
  return ratio(function() mean = cup:odds().mean end, function() store:dispatch(roll) end)
end

function workloads.sum() return cupOverRolls "100d6" end
function workloads.keep() return cupOverRolls "50d10kh25" end

print(("%s %.4f"):format(arg[2], workloads[arg[2]]()))
