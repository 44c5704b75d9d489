-- Talus beside plain Lua on the same work, in one process.
-- Usage: lua5.4 compare.lua PACK [WORKLOAD...]   (or luajit), with Talus on the search paths.
-- Prints one line a workload: name, ratio, and what the ratio means.
package.path = (arg[0]:match "^(.*)/" or ".") .. "/?.lua;" .. package.path
local baseline = require "baseline"
local talus = require "talus"

local packPath = assert(arg[1], "usage: compare.lua PACK [WORKLOAD...]")
local IDLE_SLICES = 10 -- with the three in use, as many as a real roguelike on Redux has
local ROUNDS = 7

--- Median of time(a) / time(b), the two taking turns; each runs its step `count` times.
local function ratio(count, a, b)
  local function time(run)
    collectgarbage()
    local start = os.clock()
    run(count)
    return os.clock() - start
  end
  local ratios = {}
  for round = 1, ROUNDS do
    ratios[round] = time(a) / time(b)
  end
  table.sort(ratios)
  return ratios[(ROUNDS + 1) / 2]
end

local function repeated(step)
  return function(count)
    for _ = 1, count do
      step()
    end
  end
end

local workloads = {}

function workloads.check()
  local HIT, MISS = { type = "hit" }, { type = "miss" }
  local function cast() return { hero = { attr = { might = 1 }, skills = { melee = 1 }, bonus = -1 } } end
  local function modifiers(state)
    local hero = state.cast.hero
    return { hero.attr.might, hero.skills.melee, hero.bonus }
  end

  local reducers = {
    cast = baseline.reducer {},
    log = baseline.reducer { log = function(s, action) return { count = s.count + 1, last = action } end },
    tally = baseline.reducer {
      hit = function(s) return { hits = s.hits + 1, misses = s.misses } end,
      miss = function(s) return { hits = s.hits, misses = s.misses + 1 } end,
    },
  }
  local initial = { cast = cast(), log = { count = 0 }, tally = { hits = 0, misses = 0 } }
  local slices = {
    talus.slice { name = "cast", initial = cast(), on = {} },
    talus.slice {
      name = "tally",
      initial = { hits = 0, misses = 0 },
      on = { hit = function(s) s.hits = s.hits + 1 end, miss = function(s) s.misses = s.misses + 1 end },
    },
  }
  for i = 1, IDLE_SLICES do
    reducers["idle" .. i], initial["idle" .. i] = baseline.reducer {}, {}
    slices[#slices + 1] = talus.slice { name = "idle" .. i, initial = {}, on = {} }
  end

  local function plainCheck(list, success, failure)
    return function(dispatch)
      local roll, sum = math.random(6) + math.random(6), 0
      for i = 1, #list do
        sum = sum + list[i]
      end
      dispatch { type = "log", template = "{{roll}}+{{modifiers}}", data = { roll = roll, modifiers = sum } }
      dispatch(roll + sum >= 8 and success or failure)
    end
  end

  local plain, store = baseline.createStore(reducers, initial), talus.createStore { slices = slices }
  local taskCheck = require("talus.rules.skills").actions.taskCheck
  local result = ratio(
    50000,
    repeated(function() plain.dispatch(plainCheck(modifiers(plain.getState()), HIT, MISS)) end),
    repeated(function() store:dispatch(taskCheck(modifiers(store:getState()), HIT, MISS)) end)
  )
  for _, tally in ipairs { plain.getState().tally, store:getState().tally } do
    assert(tally.hits + tally.misses == 50000 * ROUNDS and math.abs(tally.hits / (50000 * ROUNDS) - 21 / 36) < 0.01)
  end
  return result, "times as fast as the baseline"
end

--- A step that hurts, sets alight and heals one creature in a world of `size`.
local function talusAbility(size)
  local store = talus.createStore { content = talus.content.load(packPath) }
  for i = 1, size do
    store:dispatch(talus.world.actions.spawn { id = "e" .. i, attr = { might = 14 } })
  end
  local target = { ref = "target.id" }
  local program = talus.dsl.effects {
    {
      damage = {
        target = target,
        damageType = "fire",
        amount = { add = { { roll = "1d4" }, { ref = "actor.mod.might" } } },
      },
    },
    { applyCondition = { target = target, condition = "burning", duration = 3 } },
    { heal = { target = target, amount = 20 } },
  }
  local bindings = { actor = "e1", target = "e2" }
  return repeated(function() store:dispatch(talus.dsl.actions.run(program, bindings)) end), store
end

function workloads.ability()
  local with = baseline.with
  local function creature()
    return { alive = true, level = 1, attr = { might = 14, wits = 10 }, res = { hp = 12, focus = 3 }, conditions = {} }
  end
  local function mightModifier(entity) return math.floor((entity.attr.might - 10) / 2) end
  local function adjustHp(entities, action)
    local entity = entities[action.target]
    local hp = math.max(0, math.min(10 + mightModifier(entity) * entity.level, entity.res.hp + action.amount))
    return with(entities, action.target, with(entity, "res", with(entity.res, "hp", hp)))
  end
  local plain = baseline.createStore({
    entities = baseline.reducer {
      adjustHp = adjustHp,
      afflict = function(entities, action)
        local entity = entities[action.target]
        local conditions = with(entity.conditions, action.condition, action.duration)
        return with(entities, action.target, with(entity, "conditions", conditions))
      end,
    },
  }, { entities = { e1 = creature(), e2 = creature() } })
  local function plainAbility(dispatch, getState)
    dispatch { type = "adjustHp", target = "e2", amount = -math.random(4) - mightModifier(getState().entities.e1) }
    dispatch { type = "afflict", target = "e2", condition = "burning", duration = 3 }
    dispatch { type = "adjustHp", target = "e2", amount = 20 }
  end

  local run, store = talusAbility(2)
  local result = ratio(30000, repeated(function() plain.dispatch(plainAbility) end), run)
  assert(store:getState().world.entities.e2.res.hp == 12 and store:draws() == 30000 * ROUNDS)
  assert(plain.getState().entities.e2.res.hp == 12)
  return result, "times as fast as hand-written reducers"
end

function workloads.scale()
  return ratio(30000, (talusAbility(100000)), (talusAbility(10))), "times the cost, with 100,000 entities against 10"
end

function workloads.read()
  local function cast() return { list = { ada = { res = { hp = 10 } }, rat = { res = { hp = 2 } } } } end
  local store = talus.createStore { slices = { talus.slice { name = "cast", initial = cast(), on = {} } } }
  -- Loaded twice, so that a JIT compiles each side on its own.
  local source = [[
    local cast = ...
    local ids = { "ada", "rat" }
    return function(count)
      local sum = 0
      for i = 1, count do sum = sum + cast.list[ids[i % 2 + 1] ].res.hp end
      assert(sum == count * 6)
    end]]
  return ratio(1000000, load(source)(store:getState().cast), load(source)(cast())), "times the cost of plain tables"
end

function workloads.load()
  local cjson = require "cjson"
  local file = assert(io.open(packPath))
  local pack = cjson.decode(file:read "*a")
  file:close()
  local abilities = pack.content.abilities
  for i = 1, 10000 do
    abilities[#abilities + 1] = baseline.with(abilities[2], "id", "copy" .. i)
  end
  local text = cjson.encode(pack)
  return ratio(
    1,
    function() assert(talus.content.parse { ["pack.json"] = text }) end,
    function() assert(cjson.decode(text)) end
  ),
    "times the cost of lua-cjson's bare decode, to check and compile a 3 MB pack"
end

local names = #arg > 1 and { select(2, (rawget(table, "unpack") or rawget(_G, "unpack"))(arg)) }
  or { "check", "ability", "scale", "read", "load" }
for _, name in ipairs(names) do
  print(("%-8s %6.2f %s"):format(name, assert(workloads[name], "no such workload")()))
end
