-- Fails the first allocation of each piece of work, then the second, until it needs no more: once with
-- only that one failing, and once with all that follow. starve.c runs it.
package.path = "./?.lua;" .. package.path
local Encounters = require "talus.rules.encounters"
local Skills = require "talus.rules.skills"
local cave = require "spec.support.cave"
local choices = require "spec.support.choices"
local fight = require "spec.support.fight"
local game = require "spec.support.game"
local native = require "talus.native"
local talus = require "talus"

local starve = rawget(_G, "starve")
local NEVER = 0x7fffffff
local B, World, ME = talus.dsl.build, talus.world.actions, { ref = "actor.id" }

local DIALECT = talus.dsl.extend {
  effects = { own = { intents = function() return { { op = "dispatch", action = talus.actions.tick() } } end } },
}
local TRAIT = B.rule(true, { B.setFlag { flag = B.concat("f", 1), value = B.ref "event" } }, "world/damaged")
local TEXT = talus.json.encode {
  rules = {
    vitalResource = "hp",
    resources = { { id = "hp", max = B.add(9) } },
    conditions = { { id = "c", onTick = { B.damage { target = ME, amount = 1 } } } },
  },
  content = { ancestries = { { id = "a", traits = { TRAIT } } } },
}
local PACK, SAMPLE = DIALECT.content.parse { p = TEXT }, talus.content.load "spec/fixtures/pack-format-1.json"

local function played(seed, steps)
  return game.play(game.new { content = SAMPLE, history = 3 }, talus.generator(seed), steps)
end

local function counter()
  local cup = talus.dice "2d2!kh1"
  local slice = {
    name = "s",
    initial = { n = 0 },
    on = {
      add = function(s, action)
        s.n, s.last = s.n + action.n, { "\255" }
      end,
    },
    thunks = { roll = function(dispatch) dispatch { type = "add", n = cup() % 2 + 1 } end },
  }
  return talus.createStore { history = 2, slices = { slice } }
end

-- Each gives a store, and the work, which returns something to compare.
local WORKS = {}

function WORKS.dispatch()
  local function hit(s)
    for i = 1, 20 do
      s["key" .. i] = { i, ("long"):rep(i * 9) }
    end
    s.both, s.box = { s.box.gem, s.box.gem }, nil
    s.map:fill "water"
  end
  local store = talus.createStore {
    slices = {
      { name = "s", initial = { box = { gem = {} }, map = talus.grid(3, 3) }, on = { hit = hit } },
      { name = "c", reducer = function(s) return { n = s and s.n + 1 or 0 } end },
    },
  }
  local size = talus.createSelector(function(state) return #talus.keys(state.s) end)
  store:onEvent("e", function(dispatch) dispatch(talus.actions.tick()) end)
  local function turn(dispatch, getState)
    for _ = 1, 200 do
      assert(getState().s.box) -- Often enough for a mirror.
    end
    dispatch(talus.actions.after(1, talus.log.actions.add("{{n}}", { n = size(getState()) })))
    dispatch(Skills.actions.taskCheck({ 9 }, { type = "hit" }))
    dispatch(talus.actions.emit("e", talus.dice("4d6!kh3", { stream = "loot" }):roll()))
    return size(getState())
  end
  return store, function() return store:dispatch(turn) end
end

function WORKS.strict()
  local function hit(s) s.bag = { { id = "rope" }, map = talus.grid(2, 2) } end
  local store = talus.createStore { strict = true, slices = { { name = "s", on = { hit = hit } } } }
  local function turn(dispatch)
    dispatch(talus.actions.after(1, { type = "hit" }))
    dispatch(talus.actions.tick())
    return dispatch(World.spawn { id = "ada" })
  end
  return store, function() return store:dispatch(turn) end
end

function WORKS.programs()
  local store = talus.createStore { content = PACK, history = 1 }
  store:onEvent("world/flagSet", function() end)
  local function turn(dispatch, getState)
    local id = dispatch(World.spawn { ancestry = "a", position = { 1, 2 } })
    local program =
      DIALECT.effects { B.applyCondition { target = ME, condition = "c", duration = B.roll "1d2" }, { own = {} } }
    dispatch(talus.dsl.actions.run(program, { actor = id }))
    return talus.world.selectors.stats(getState(), id).max.hp
  end
  return store, function() return store:dispatch(turn) end
end

function WORKS.loading()
  local function load() return talus.createStore { content = DIALECT.content.parse { p = TEXT } } end
  return counter(), function() return load():hash() end
end

function WORKS.sheet()
  local SHEET = 'id,extends,patch,extra.x,extra.y.0\nb,a,,"{ ""z"": [1] }",2\na,,yes,1.5,'
  local function load()
    local mod = { p = '{ "content": { "ancestries": [{ "id": "a", "patch": true, "traits": { "0": null } }] } }' }
    local pack = DIALECT.content.parse({ p = TEXT }, { ["content.ancestries.csv"] = SHEET }, mod)
    return talus.json.encode { pack:get("ancestries", "b").extra, native.originsOf(pack, "ancestries", "b") }
  end
  return counter(), load
end

function WORKS.measuring()
  local store = talus.createStore { content = SAMPLE }
  store:dispatch(talus.world.actions.spawn { id = "crab", from = "brine_crab" })
  local function round(dispatch)
    dispatch(talus.dsl.actions.apply { { op = "damage", target = "crab", amount = 1 } })
    dispatch(talus.actions.tick())
  end
  return counter(),
    function()
      local fork = store:fork()
      return talus.json.encode(talus.measure(fork, function() fork:dispatch(round) end))
    end
end

function WORKS.faults()
  return counter(),
    function()
      local _, err = pcall(DIALECT.content.parse, { p = TEXT:gsub("amount", "amont") })
      return type(err) == "table" and err.code == "invalid_content" and err.message or error(err, 0)
    end
end

function WORKS.save()
  local store = played(1, 8)
  return store, function() return store:save() end
end

local SAVE = played(2, 8):save()

function WORKS.restore()
  local store = played(1, 4)
  return store, function() return #store:restore(SAVE) end
end

function WORKS.undo()
  local store = played(1, 8)
  return store, function() return store:undo() end
end

function WORKS.redo()
  local store = played(1, 8)
  store:undo()
  return store, function() return store:redo() end
end

function WORKS.odds()
  local store = counter()
  local function isOver(state) return state.s.n >= 2 end
  return store,
    function()
      store:preview({ type = "roll" }, function(state) return state.s end)
      local odds = store:odds({ type = "roll" }, isOver, { repeatUntil = isOver, maxRuns = 6 })
      return odds.p[true] + talus.dice("3d4kh2*d2"):odds().mean
    end
end

function WORKS.fork()
  local store = played(1, 3)
  return store, function() return store:fork():hash() end
end

function WORKS.recording()
  local store = counter()
  local recorder = store:record()
  return store, function() return store:dispatch { type = "roll" } end, recorder.text
end

function WORKS.merging()
  local store, cup = talus.createStore(), talus.dice "{(@n)d{1,1,2},d2}kh1[best] + ceil(d2/2)"
  local again
  again = talus.random.define(function(n) return talus.random.chance(0.5) and again(n) or cup:sorted({ n = n })[1] end)
  local function rule() return again(1) + talus.random.draw({ 1, 1, 2 }, 1)[1] + cup:doubled():odds({ n = 1 }).values[1] end
  return store, function()
    return store:odds(rule, nil, { repeatUntil = function() return true end }).mean
  end
end

function WORKS.replay()
  local original, store = counter(), counter()
  local recorder = original:record()
  original:dispatch { type = "roll" }
  return store, function() return store:replay(recorder:text()) end
end

function WORKS.reloading()
  local store = talus.createStore { content = PACK }
  store:dispatch(World.spawn { ancestry = "a" })
  local poorer = DIALECT.content.parse { p = TEXT:gsub("9", "5") }
  return store,
    function() return #store:setContent(poorer) end,
    function() return talus.content.of(store:getState()) == PACK end
end

function WORKS.pausing()
  local store = choices.rerolls { history = 1 }
  return store, function() return store:dispatch(choices.GO) end
end

function WORKS.answering()
  local store = choices.rerolls { history = 1 }
  store:dispatch(choices.GO)
  return store, function() return store:dispatch(talus.actions.answer "again") end
end

function WORKS.solving()
  local store, goal = choices.pig(4)
  return store, function() return store:solve(goal).value end
end

function WORKS.searching()
  local ask = talus.dsl.expression(B.choose("a", { 1, 2, 1 }, { data = { 3 } }))
  local store = choices.store({}, function() return ask:evaluate() + talus.choose("a", { 1, 2 }) end)
  store:setPolicy("a", talus.policies.search({ action = choices.GO, maximise = "a" }, { iterations = 4 }))
  return store, function() return store:dispatch(choices.GO) end
end

local FIGHT_TEXT = require("spec.support.shell").read "spec/fixtures/fight.json"

function WORKS.loadingFight()
  return counter(), function() return #talus.content.parse({ p = FIGHT_TEXT }):ids "monsters" end
end

function WORKS.linking()
  local formula = fight.PACK:get("formulas", "perLevel").value
  local function build(call)
    local data = { hp = call(formula, { "actor", base = B.ref { "actor", "level" } }) }
    return { { log = { template = "{{hp}}", data = data } }, { result = { object = data } } }
  end
  local store = fight.new()
  return store,
    function() return (store:dispatch(talus.dsl.actions.run(talus.dsl.link("effects", build), { actor = "hero_1" }))) end
end

function WORKS.traitsAndSteps()
  local store, hero = fight.new(), { actor = "hero_1" }
  local summon =
    B.spawn { from = "imp", side = "weeds", ["then"] = { B.damage { target = B.ref "spawned", amount = 99 } } }
  local program = talus.dsl.effects {
    B.damage {
      target = B.select("enemies", { least = B.distance(ME, B.ref "it"), random = true }),
      amount = 3,
      damageType = "fire",
    },
    B.steps({ summon }, { B.forEach(B.select "all", "each", { B.heal { target = B.ref "each.id", amount = 1 } }) }),
    B.applyCondition { target = ME, condition = "poisoned" },
  }
  return store, function() return (store:dispatch(talus.dsl.actions.run(program, hero))) end
end

function WORKS.fighting()
  -- A pack keeps an index of its lines as far as its last error, which would look like a leak.
  local lastProgram = fight.PACK:get("encounters", "thicket").sides[2].winsWhen
  assert(not pcall(lastProgram.evaluate, lastProgram))
  local store = fight.new()
  store:setPolicy("party", function(question) return question.options[2] or question.options[1] end)
  return store, function() return store:dispatch(Encounters.actions.playRound()) end
end

function WORKS.findingPaths()
  local grid, costs, space = talus.space.parse { "..#.", ".~#.", "...." }, { ["."] = 1, ["~"] = 9 }, talus.space
  return talus.createStore(),
    function()
      local _, cost = space.path(grid, { 1, 1 }, { 4, 1 }, costs, { avoid = { { 1, 3 } } })
      local seen, regions = space.sight(grid, 1, 1, 5, { ["#"] = true }), space.regions(grid, costs)
      return cost + #seen + regions:get(1, 1) + space.distances(grid, { { 1, 1 } }, costs):get(4, 3)
    end
end

-- The second function checks that a failure has left the index true.
function WORKS.movingOnAMap()
  local store, find = cave.playedDen():fork(), talus.world.selectors
  local hunt = talus.dsl.effects { B.move { target = "rat_2", to = B.toward("rat_2", "hero_1") } }
  local function work(dispatch, getState)
    dispatch(talus.dsl.actions.run(hunt, {}))
    dispatch(World.spawn { id = "new", from = "rat", position = { 2, 2, "den" } })
    dispatch(World.setTerrain({ 5, 2, "den" }, "floor"))
    return #find.with(getState(), "vermin") + #find.visibleFrom(getState(), "hero_1")
  end
  return store,
    function() return store:dispatch(work) end,
    function() return { find.within(store:getState(), "hero_1", 4), find.with(store:getState(), "loot") } end
end

local FIGHT_SAVE = fight.new():save()

function WORKS.restoringFight()
  local store = talus.createStore { content = fight.PACK, slices = Encounters.slices }
  return store, function() return #store:restore(FIGHT_SAVE) end
end

local function look(store, more) return talus.json.encode { store:hash(), #store:messages(), more and more() or false } end

local function isOutOfMemory(err)
  return err == "not enough memory" or talus.isError(err) and (err.code == "out_of_memory" or err.message:find "memory")
end

local function bytesInUse()
  for _ = 1, 4 do
    collectgarbage()
  end
  return native.heapBytes()
end

--- Gives how many tries had a failure.
local function check(prepare, failures)
  local model, work, more = prepare()
  local before, result, after = look(model, more), work(), look(model, more)
  for first = 1, NEVER do
    local store
    store, work, more = prepare()
    collectgarbage() -- A finalizer that fell due while allocations fail would be skipped.
    native.heapBytes() -- It empties the caches.
    local hasFailed, ok, given = starve(first, failures, work)
    local place = ("allocation %d: "):format(first)
    if not ok then
      assert(isOutOfMemory(given), place .. tostring(given))
      assert(look(store, more) == before, place .. "a failure changed the store")
      given = work()
    end
    assert(given == result and look(store, more) == after, place .. "the result is wrong")
    if not hasFailed then return first - 1 end
  end
end

local passed, failed, tries = 0, 0, 0
for name, prepare in talus.pairs(WORKS) do
  for _, failures in ipairs { 1, NEVER } do
    select(2, prepare())()
    local bytes = bytesInUse()
    local ok, result = pcall(check, prepare, failures)
    if ok and bytesInUse() > bytes then
      ok, result = false, "memory was leaked"
    end
    if not ok then
      io.stderr:write(("%s, with %s failing: %s\n"):format(name, failures == 1 and "one" or "all", result))
    end
    passed, failed, tries = passed + (ok and 1 or 0), failed + (ok and 0 or 1), tries + (ok and result or 0)
  end
end
print(("%d allocations were failed in turn\n%d passed, %d failed"):format(tries, passed, failed))
assert(failed == 0 and tries > 1000, "running out of memory went wrong")
