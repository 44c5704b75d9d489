-- The cost of a piece of work at ten times its usual size, over that of doing the usual one ten times.
-- Usage: lua5.4 growth.lua PACK WORKLOAD time|memory, with Talus on the search paths.
local Abilities = require "talus.rules.abilities"
local native = require "talus.native"
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local PACK = talus.content.load(arg[1])

local function crowd(size)
  local store = talus.createStore { content = PACK }
  for i = 1, size do
    store:dispatch(talus.world.actions.spawn { id = "e" .. i, from = "brine_crab" })
  end
  return store
end

-- Each has its usual size; and, given a size, makes the work, which returns what it has built.
local workloads = {}

workloads.entities = {
  2000,
  function(size)
    return function()
      local store = crowd(size)
      store:dispatch(talus.actions.tick())
      assert(#talus.keys(store:getState().world.entities) == size and store:hash())
      return store
    end
  end,
}

workloads.log = {
  10000,
  function(size)
    return function()
      local store = talus.createStore { logLimit = size }
      for i = 1, 2 * size do
        store:dispatch(talus.log.actions.add("Step {{n}}", { n = i }))
      end
      assert(store:messages()[1].text == "Step " .. size + 1)
      return store
    end
  end,
}

workloads.history = {
  10000,
  function(size)
    local slice = { name = "count", initial = { n = 0 }, on = { add = function(s) s.n = s.n + 1 end } }
    return function()
      local store = talus.createStore { slices = { slice }, history = size }
      for _ = 1, 2 * size do
        store:dispatch { type = "add" }
      end
      repeat
      until not store:undo()
      assert(store:getState().count.n == size)
      return store
    end
  end,
}

workloads.pack = {
  1000,
  function(size)
    local abilities = {}
    for i = 1, size do
      local amount = { add = { { roll = "1d6" }, i } }
      abilities[i] = { id = "a" .. i, onUse = { { adjustCurrency = { amount = amount } } } }
    end
    local text = talus.json.encode { content = { abilities = abilities } }
    return function()
      local pack = talus.content.parse { ["pack.json"] = text }
      assert(#pack:ids "abilities" == size)
      return pack
    end
  end,
}

workloads.save = {
  2000,
  function(size)
    local original = crowd(size)
    return function()
      local store, text = crowd(0), original:save()
      store:restore(text)
      assert(store:hash() == original:hash())
      return { store, text }
    end
  end,
}

workloads.listeners = {
  2000,
  function(size)
    return function()
      local store, removers, heard = talus.createStore(), {}, 0
      local function hear() heard = heard + 1 end
      for i = 1, size do
        removers[i], removers[size + i] = store:subscribe(hear), store:onEvent(i % 2 == 0 and "ping" or "e" .. i, hear)
      end
      store:dispatch(talus.actions.emit "ping")
      for i = 1, 2 * size do
        removers[i]()
      end
      store:dispatch(talus.actions.emit "ping")
      assert(heard == 1.5 * size)
    end
  end,
}

workloads.recursion = {
  2000,
  function(size)
    return function()
      local state, sum = talus.createStore():getState(), nil
      sum = talus.createSelector(function(_, n) return state.world.day + (n > 1 and sum(state, n - 1) or 0) end)
      for n = 1, size do
        assert(sum(state, n) == n)
      end
    end
  end,
}

workloads.folding = {
  1000,
  function(size)
    return function()
      local store = talus.createStore { logLimit = size }
      for i = 1, size do
        store:dispatch(talus.log.actions.add("You miss {{whom}}", { whom = "the crab" }))
        assert(store:messages({ last = 5, fold = true })[1].count == i)
      end
    end
  end,
}

workloads.length = {
  5000,
  function(size)
    local function toggle(list)
      for i = 1, size do
        list[i] = i
      end
      for _ = 1, size do
        list[1] = nil
        list[1] = 1
        assert(#list == size)
      end
    end
    return function()
      talus.createStore({ slices = { { name = "list", on = { go = toggle } } } }):dispatch { type = "go" }
    end
  end,
}

workloads.party = {
  400,
  function(size)
    return function()
      local store = talus.createStore()
      for i = 1, size do
        store:dispatch(talus.world.actions.spawn { id = "e" .. i, party = true })
      end
      for i = 1, size do
        store:dispatch(talus.world.actions.despawn("e" .. i))
      end
      assert(#store:getState().world.party == 0)
    end
  end,
}

workloads.mods = {
  500,
  function(size)
    local mods = {}
    for i = 1, size do
      mods[i] = { ["mod.json"] = ('{ "content": { "items": [{ "id": "shared" }, { "id": "i%d" }] } }'):format(i) }
    end
    return function() assert(#talus.content.parse(rawget(table, "unpack")(mods)):ids "items" == size + 1) end
  end,
}

workloads.behaviours = {
  50,
  function(size)
    local resources, costs, behaviour = {}, {}, {}
    for i = 1, size do
      resources[i], costs["r" .. i], behaviour[i] = { id = "r" .. i, max = 1 }, 0, { use = "a" }
    end
    local abilities = { { id = "a", targeting = "self", costs = costs } }
    local content = { abilities = abilities, monsters = { { id = "m", behaviour = behaviour } } }
    return function()
      local pack = talus.content.parse { ["pack.json"] = { rules = { resources = resources }, content = content } }
      assert(talus.dsl.link("effects", function(call) return { Abilities.link(pack, "m", call) } end))
    end
  end,
}

workloads.pick = {
  5000,
  function(size)
    return function()
      local list, pick = {}, talus.generator(1).pick
      for i = 1, size do
        list[i] = i
      end
      for _ = 1, size do
        assert(pick(list) <= size)
      end
    end
  end,
}

workloads.recording = {
  300,
  function(size)
    return function()
      local store = crowd(size)
      local recorder = store:record()
      for i = 1, size do
        store:dispatch(talus.dsl.actions.apply { { op = "damage", target = "e" .. i, amount = 1 } })
      end
      assert(crowd(0):replay(recorder:text()) == size)
    end
  end,
}

local function bytesInUse()
  collectgarbage()
  collectgarbage()
  return native.heapBytes() + collectgarbage "count" * 1024
end

local function bytesKept(work)
  local before = bytesInUse()
  local built = work()
  return bytesInUse() - before, built
end

local size, make = workloads[arg[2]][1], workloads[arg[2]][2]
local usual, large = make(size), make(10 * size)
local function tenUsual()
  for _ = 1, 10 do
    usual()
  end
end

-- The large work goes last, since a table that it has grown may shrink at any later time. The first run pays for what
-- is made only once.
local function memoryRatio()
  usual()
  local usualBytes = bytesKept(usual)
  return bytesKept(large) / (10 * usualBytes)
end

local ratio = arg[3] == "memory" and memoryRatio() or timing.ratio(large, tenUsual)
print(("%s %.3f"):format(arg[2], ratio))
