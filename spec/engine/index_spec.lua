local cave = require "spec.support.cave"
local lu = require "luaunit"
local native = require "talus.native"
local support = require "spec.support"
local talus = require "talus"

local S, World = talus.world.selectors, talus.world.actions

local COMPONENTS = { "hot", "wet", "blocks" }

--- Only a world with no maps has places that are fractions, or below 1.
local function randomPlace(state, random)
  local map = random.pick { "cave", "cave", 2 }
  return {
    random.int(1, 6) - (map == 2 and not state.world.maps and random.pick { 0, 4, 0.5 } or 0),
    random.int(1, 5),
    map,
  }
end

local function scan(state, accepts)
  local ids = {}
  for id, entity in talus.pairs(state.world.entities) do
    if accepts(entity) then ids[#ids + 1] = id end
  end
  return ids
end

local cachedWithin = talus.createSelector(function(state, x, y) return S.within(state, { x, y, "cave" }, 1) end)
local cachedWith = talus.createSelector(function(state, name) return S.with(state, name) end)

local function compare(state, random)
  local function near(centre, radius)
    return scan(state, function(entity)
      local at = entity.position
      return talus.isView(at)
        and at[3] == centre[3]
        and math.max(math.abs(at[1] - centre[1]), math.abs(at[2] - centre[2])) <= radius
    end)
  end
  local function holders(first, second)
    return scan(
      state,
      function(entity) return entity.components and entity.components[first] and entity.components[second] end
    )
  end
  local place, radius, first, second =
    randomPlace(state, random), random.pick { 1, 1.5, 2, 50 }, random.pick(COMPONENTS), random.pick(COMPONENTS)
  lu.assertEquals(S.at(state, place), near(place, 0))
  lu.assertEquals(S.within(state, place, radius), near(place, radius))
  lu.assertEquals(S.with(state, first, second), holders(first, second))
  lu.assertEquals(
    { cachedWithin(state, 3, 3), cachedWith(state, "hot") },
    { near({ 3, 3, "cave" }, 1), holders("hot", "hot") }
  )
end

local function randomAction(state, random)
  local id, kind = "e" .. random.int(1, 25), random.int(1, 10)
  if not state.world.entities[id] then
    return World.spawn {
      id = id,
      position = kind > 1 and randomPlace(state, random) or nil,
      components = { random.pick(COMPONENTS) },
    }
  end
  if kind == 1 then return World.despawn(id) end
  if kind == 2 then return World.move(id, "inn") end
  if kind == 3 then return World.removeComponent(id, random.pick(COMPONENTS)) end
  return kind <= 5 and World.setComponent(id, random.pick(COMPONENTS), random.chance(0.7))
    or World.move(id, randomPlace(state, random))
end

local function newStore(hasMaps)
  local rows = { "......", "..#...", "......", "......", "......" }
  local store = cave.new(rows, { history = 20 })
  store:dispatch(hasMaps and World.setMap(2, rows) or World.setMap "cave")
  store:clearHistory()
  return store
end

--- Some actions, with others among them that fail and are rolled back. It looks only now and then.
local function play(dispatch, state, random, depth)
  for _ = 1, random.pick { 1, 3, 40 / depth ^ 2 } do
    dispatch(randomAction(state, random))
    if depth < 3 and random.chance(0.1) then
      local _, err = pcall(dispatch, function()
        play(dispatch, state, random, depth + 1)
        error { code = "planned" }
      end)
      lu.assertEquals(err, { code = "planned" })
    end
    if random.chance(0.1) then compare(state, random) end
  end
end

return {
  ["the index equals a scan after any run of moves, spawns, rollbacks, undos and restores"] = function()
    for seed = 1, 12 do
      local random, store = talus.generator(seed), newStore(seed % 2 == 0)
      local saved = store:save()
      for _ = 1, 80 do
        local state, kind = store:getState(), random.int(1, 12)
        local function work(dispatch) play(dispatch, state, random, 1) end
        if kind <= 5 then store:dispatch(work) end
        if kind == 6 or kind == 7 then store:undo() end
        if kind == 8 then store:redo() end
        if kind == 9 then store:preview(work, function() end) end
        if kind == 10 then saved = store:save() end
        if kind == 11 then store:restore(saved) end
        if kind == 12 and random.chance(0.5) then store:setContent(cave.PACK) end
        if kind == 12 and random.chance(0.3) then store = store:fork() end
        if random.chance(0.7) then compare(store:getState(), random) end
      end
    end
  end,

  ["it does after the reset between trials too, and for each of several stores"] = function()
    local random, stores = talus.generator "trials", { newStore(true), newStore(true), newStore(false) }
    for _, store in ipairs(stores) do
      store:dispatch(function(dispatch) play(dispatch, store:getState(), random, 0.7) end)
      native.checkpoint(store)
    end
    for trial = 1, 90 do
      local store = random.pick(stores)
      native.startTrial(store, 1, trial)
      compare(store:getState(), random)
      store:dispatch(function(dispatch) play(dispatch, store:getState(), random, 1) end)
    end
  end,

  ["asking changes neither the hash nor the steps that a rule takes"] = function()
    local function stepsNeeded(asksFirst)
      for steps = 1, 2000 do
        local store = talus.createStore { content = cave.PACK, limits = { steps = steps } }
        store:restore(cave.new({ "r...", "...H" }):save())
        local toward = talus.dsl.expression { toward = { "r1", "hero" } }
        local function ask() return S.within(store:getState(), "hero", 2), toward:evaluate(nil, store:getState()) end
        local hash = store:hash()
        if asksFirst then pcall(ask) end
        lu.assertEquals(store:hash(), hash)
        if pcall(store.dispatch, store, ask) then return steps end
      end
    end
    lu.assertEquals(stepsNeeded(true), assert(stepsNeeded(false)))
  end,

  ["an index can be read after its store has gone, and is freed with the state"] = function()
    local function use()
      local _, state = cave.new { "Hr" }
      lu.assertEquals(S.with(state, "vermin"), { "r1" })
      support.collect()
      lu.assertEquals(S.within(state, "hero", 1), { "r1" })
    end
    use()
    support.collect()
    local bytes = native.heapBytes()
    use()
    support.collect()
    lu.assertEquals(native.heapBytes(), bytes)
  end,
}
