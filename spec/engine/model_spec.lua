-- Random writes, moves, nested failures and rollbacks, against the plain-Lua model.
-- SEEDS=2000 runs it for longer.
local lu = require "luaunit"
local model = require "spec.support.model"
local native = require "talus.native"
local support = require "spec.support"
local talus = require "talus"

local SEEDS = tonumber(os.getenv "SEEDS") or 30
local SLICES = { "a", "b" }
local KEYS = { 1, 2, 3, 4, 1, 2, 0, -7, 1000000, "1", "x", "y", "z", "", "k\0", "é", 5, 6, 7, 8, 9, 10, 11, 12 }
local SCALARS = { true, false, 0, 1, -2.5, 2 ^ 53, "", "text", "\255\0", talus.null }
local MOST_HANDLES, LARGEST_COPIED = 24, 25
local FAILURE = {}

local function newStore(state)
  local slices = {}
  for i, name in ipairs(SLICES) do
    slices[i] = { name = name, initial = state[name], on = { [name] = function(_, action) action.run() end } }
  end
  slices[#slices + 1] = { name = "churn", on = { churn = function(s, action) action.run(s) end } }
  return talus.createStore { slices = slices, logLimit = 3 }
end

local function size(value)
  local count = 1
  for _, item in pairs(type(value) == "table" and value or {}) do
    count = count + size(item)
  end
  return count
end

--- By iteration, look-up and length alike.
local function assertReads(view, expected)
  if type(expected) ~= "table" then return assert(view == expected, "a value differs") end
  local keys, position = talus.keys(expected), 0
  for key, value in talus.pairs(view) do
    position = position + 1
    assert(key == keys[position] and view[key] == value, "a key differs")
    assertReads(value, expected[key])
  end
  assert(position == #keys and #view == model.length(expected), "a size differs")
end

--- A view that is read often answers from a mirror, which each write and rollback must drop.
local function readOften(view)
  for _ = 1, 150 do
    local _ = view.x
  end
end

local function describe(value)
  if type(value) ~= "table" and not talus.isView(value) then return native.describe(value) end
  local parts = {}
  for key, item in talus.pairs(value) do
    parts[#parts + 1] = describe(key) .. "=" .. describe(item)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

local selectField = talus.createSelector(function(state, slice, key) return describe(state[slice][key]) end)

local Game = {}
Game.__index = Game

local function newGame(seed)
  local state = { a = { { 1, 2 }, x = { y = {} } }, b = {} }
  local world = { state = state, handles = {}, messages = 0, draws = 0 }
  return setmetatable({ random = talus.generator(seed), store = newStore(state), world = world, moves = 0 }, Game)
end

function Game:maybeCollect()
  if self.random.chance(0.01) then collectgarbage() end
  if self.random.chance(0.2) then collectgarbage "step" end
end

--- Walks down from a slice in both worlds at once.
function Game:findHandle(slice)
  local view, node = self.store:getState()[slice], self.world.state[slice]
  while self.random.chance(0.7) do
    local children = {}
    for key, item in talus.pairs(node) do
      if type(item) == "table" then children[#children + 1] = key end
    end
    if #children == 0 then break end
    local key = self.random.pick(children)
    view, node = view[key], node[key]
  end
  local handles, handle = self.world.handles, { view = view, table = node, isLive = true }
  handles[#handles < MOST_HANDLES and #handles + 1 or self.random.int(1, MOST_HANDLES)] = handle
  return handle
end

function Game:anyHandle(slice)
  if self.world.handles[1] and self.random.chance(0.35) then return self.random.pick(self.world.handles) end
  return self:findHandle(slice)
end

--- A value for the store, and the same for the model.
function Game:anyValue(slice, depth)
  local kind = self.random.int(1, 10)
  if kind <= 4 then
    local handle = self:anyHandle(slice)
    if size(handle.table) <= LARGEST_COPIED then return handle.view, handle.table end
  elseif kind <= 7 and depth < 3 then
    local real, modelled = {}, {}
    for _ = 1, self.random.int(0, self.random.chance(0.1) and 20 or 3) do
      local key = self.random.pick(KEYS)
      real[key], modelled[key] = self:anyValue(slice, depth + 2)
    end
    return real, modelled
  elseif kind == 8 then
    return nil, nil
  end
  local scalar = self.random.pick(SCALARS)
  return scalar, scalar
end

function Game:write(draft, target, key, real, modelled)
  if self.random.chance(0.3) then readOften(target.view) end
  local ok, err = pcall(function() target.view[key] = real end)
  if not draft:owns(target.table) then
    assert(not ok and err.code == "read_only", "a write outside the draft got through")
  elseif draft:set(target.table, key, modelled) then
    assert(ok, tostring(err))
    if talus.isView(real) then self.moves = self.moves + 1 end
  else
    assert(not ok and err.message:find "cycle", "a cycle got through")
  end
end

function Game:changeSomething(draft, slice)
  local target, kind = self:anyHandle(slice), self.random.int(1, 10)
  local keys = talus.keys(target.table)
  local key = keys[1] and self.random.chance(0.5) and self.random.pick(keys) or self.random.pick(KEYS)
  local view, node = target.view, target.table
  if kind <= 2 then
    local other = self.random.pick(KEYS)
    local first, second = { view[key], node[key] }, { view[other], node[other] }
    self:write(draft, target, key, second[1], second[2])
    self:write(draft, target, other, first[1], first[2])
  elseif kind == 3 and draft:owns(node) then
    local length = model.length(node)
    talus.remove(view, math.min(1, length))
    for i = 1, length do
      draft:set(node, i, node[i + 1])
    end
  elseif kind == 4 then
    assert(not pcall(function() view[key] = { self:anyHandle(slice).view, { print } } end))
  elseif kind == 5 or size(draft.root) > 150 then
    self:write(draft, target, key, nil, nil)
  else
    self:write(draft, target, key, self:anyValue(slice, 0))
  end
end

function Game:reduce(dispatch)
  local slice = self.random.pick(SLICES)
  local draft = model.openDraft(self.world, slice)
  local function run()
    for _ = 1, self.random.int(1, 6) do
      self:changeSomething(draft, slice)
      self:maybeCollect()
    end
    if self.random.chance(0.1) then error(FAILURE) end
  end
  dispatch { type = slice, run = run }
  draft:close()
end

--- Dispatches `body` as a thunk that may fail, and rolls the model back if it does.
function Game:attempt(dispatch, body)
  local before, hash, handles = model.snapshot(self.world), self.store:hash(), self.world.handles
  local ok, err = pcall(dispatch, body)
  if ok then return end
  assert(err == FAILURE, tostring(err))
  self.world = before
  assert(self.store:hash() == hash, "a rollback changed the hash")
  for _, handle in ipairs(handles) do
    talus.toTable(handle.view) -- Views of what never came to be are still safe to read.
  end
end

function Game:transact(dispatch, depth)
  self:attempt(dispatch, function()
    for _ = 1, self.random.int(1, 3) do
      local kind = self.random.int(1, 6)
      if kind == 1 and depth < 4 then
        self:transact(dispatch, depth + 1)
      elseif kind == 2 then
        talus.random.stream(self.random.pick { "loot", "map" }).int(1, 6)
        talus.random.int(1, 6)
        dispatch(talus.log.actions.add("{{n}}", { n = self.world.messages + 1 }))
        self.world.draws, self.world.messages = self.world.draws + 2, self.world.messages + 1
      else
        self:reduce(dispatch)
      end
      self:compare()
    end
    if self.random.chance(0.2) then error(FAILURE) end
  end)
end

function Game:compare()
  local state, world = self.store:getState(), self.world
  local places = model.places(world.state)
  local function viewOf(node)
    local place = places[node]
    return place.parent and viewOf(place.parent)[place.key] or state
  end
  for _, handle in ipairs(world.handles) do
    if self.random.chance(0.3) then readOften(handle.view) end
    assertReads(handle.view, handle.table)
    assert(handle.isLive == not tostring(handle.view):find "removed", "a view is live in only one world")
    assert(not handle.isLive or viewOf(handle.table) == handle.view, "a view did not follow its node")
  end
  for _, slice in ipairs(SLICES) do
    readOften(state)
    readOften(state[slice])
    assertReads(state[slice], world.state[slice])
    local key = self.random.pick(KEYS)
    assert(selectField(state, slice, key) == describe(world.state[slice][key]), "a selector is stale")
  end
  local messages = self.store:messages()
  assert(#messages == math.min(world.messages, 3), "the log has the wrong length")
  assert(#messages == 0 or messages[#messages].data.n == world.messages, "the log has the wrong end")
  assert(self.store:draws() == world.draws, "the draws differ")
end

function Game:play(transactions)
  for _ = 1, transactions do
    self:transact(self.store.dispatch, 1)
    self:compare()
  end
end

--- A store made afresh from the model weighs and hashes as the one that was played.
function Game:compareWithFresh()
  local fresh = newStore(self.world.state)
  lu.assertEquals(native.weight(self.store), native.weight(fresh))
  self.store:dispatch(talus.actions.reseed(1))
  self.world.draws = 0
  lu.assertEquals(self.store:hash(), fresh:hash())
end

local function forEachSeed(play)
  support.collect()
  local bytes = native.heapBytes()
  for seed = 1, SEEDS do
    local ok, err = pcall(play, seed)
    if not ok then error(("seed %d: %s"):format(seed, tostring(err)), 0) end
  end
  support.collect()
  lu.assertEquals(native.heapBytes(), bytes, "memory was leaked")
end

--- Enough writes for a trial's journal to be thinned.
local function churn(s)
  for i = 1, 5000 do
    s[i % 50] = i
    s[i % 50] = nil
  end
end

return {
  ["random transactions agree with the model, and leak nothing"] = function()
    local moves = 0
    forEachSeed(function(seed)
      local game = newGame(seed)
      game:play(30)
      game:compareWithFresh()
      moves = moves + game.moves
    end)
    lu.assertTrue(moves > SEEDS * 20)
  end,

  ["a view that is read often still follows the world, undo, selectors and the clock in odds"] = function()
    local store = talus.createStore { content = talus.content.load "content/starter", history = 2 }
    store:dispatch(talus.world.actions.spawn { id = "ada" })
    local state = store:getState()
    local levels, clock = state.world.entities.ada.res, state.clock
    local health = talus.createSelector(function() return levels.health end)
    local function seen()
      readOften(levels)
      return { levels.health, health(state) }
    end
    lu.assertEquals(seen(), { 8, 8 })
    store:dispatch(talus.dsl.actions.apply { { op = "damage", target = "ada", amount = 3 } })
    lu.assertEquals(seen(), { 5, 5 })
    store:undo()
    lu.assertEquals(seen(), { 8, 8 })
    local function wait(dispatch)
      if clock.turn == 3 then dispatch(talus.world.actions.remember("done", true)) end
      dispatch(talus.actions.tick())
    end
    local function isDone() return state.world.memory.done == true end
    readOften(clock)
    lu.assertEquals(store:odds(wait, isDone, { repeatUntil = isDone }).p, { [true] = 1 })
  end,

  ["a node moved into a table of a long trial's own goes home again"] = function()
    local store, s = support.store { gem = {} }
    local gem = s.gem
    native.checkpoint(store)
    native.startTrial(store, 1, 1)
    store:dispatch(support.edit(function()
      s.box, s.gem = { gem }, nil
    end))
    store:dispatch(support.edit(churn))
    store:dispatch(support.edit(function() s.box[1] = nil end))
    native.startTrial(store, 1, 2)
    lu.assertEquals(tostring(gem), "view of state.s.gem")
  end,

  ["a long trial holds little more than its world"] = function()
    local store, s = support.store { map = talus.grid(100, 100) }
    native.checkpoint(store)
    native.startTrial(store, 1, 1)
    support.collect()
    local bytes, most = native.heapBytes(), 0
    for turn = 1, 20000 do
      store:dispatch(support.edit(function()
        s[turn], s[turn - 1] = { turn }, nil
        if turn % 100 == 0 then s.map = talus.grid(100, 100, turn) end
      end))
      if turn % 5000 == 0 then
        support.collect()
        most = math.max(most, native.heapBytes() - bytes)
      end
    end
    lu.assertTrue(most < 1500000, most)
  end,

  ["each trial starts from the checkpoint, views included"] = function()
    forEachSeed(function(seed)
      local game = newGame(seed)
      game:play(5)
      game:compareWithFresh()
      native.checkpoint(game.store)
      native.startTrial(game.store, 1, 1)
      local start, hash = game.world, game.store:hash()
      for _ = 1, 2 do
        game.world = model.snapshot(start)
        for _ = 1, 4 do
          game:play(2)
          if game.random.chance(0.5) then game.store:dispatch { type = "churn", run = churn } end
        end
        native.startTrial(game.store, 1, 1)
        game.world = start
        game:compare()
        lu.assertEquals(game.store:hash(), hash)
        lu.assertEquals(native.weight(game.store), native.weight(newStore(start.state)))
      end
    end)
  end,

  ["the hash that is kept up to date is that of a fresh copy"] = function()
    for seed = 1, 12 do
      local random, units = talus.generator(seed), {}
      for i = 1, 60 do
        units[i] = { hp = i, bag = { a = { 1, 2 }, b = i % 20 == 0 and talus.grid(8, 8) or {} } }
      end
      local store, s = support.store({ units = units, map = talus.grid(12, 12), spare = {} }, { history = 5 })
      local function change(i, j, n)
        local unit, other = s.units[i], s.units[j]
        local changes = {
          function() s.units[i] = { hp = n, bag = { a = {}, b = talus.grid(8, 8, n) } } end,
          function()
            s.units[i], s.units[j] = other, unit
          end,
          function() s.units[i] = nil end,
          function()
            s.spare[n], s.units[j] = unit, unit
          end,
          function() s.units[j] = s.spare[n] end,
          function() s.map:fill(n, 1, 1, n, n) end,
          function()
            unit.bag.a[n], unit.hp = j, n
          end,
          function()
            unit.bag, other.bag = other.bag, unit.bag
          end,
          function() return talus.isGrid(unit.bag.b) and unit.bag.b:set(1, 2, j) end,
        }
        changes[random.int(1, unit and other and #changes or 6)]()
      end
      local function edit()
        for _ = 1, random.int(1, 4) do
          change(random.int(1, 60), random.int(1, 60), random.int(1, 12))
        end
      end
      for _ = 1, 120 do
        pcall(store.dispatch, store, function(dispatch)
          dispatch(support.edit(edit))
          if random.chance(0.3) then store:hash() end
          dispatch(support.edit(edit))
          assert(random.chance(0.8))
        end)
        if random.chance(0.2) then store[random.pick { "undo", "undo", "redo" }](store) end
        if random.chance(0.7) then lu.assertEquals(store:hash(), store:fork():hash(), seed) end
      end
    end
  end,

  ["the length of a list follows any clearing and setting"] = function()
    local random, plain = talus.generator "gaps", {}
    for i = 1, 40 do
      plain[i] = i
    end
    local store, list = support.store(plain)
    store:dispatch(support.edit(function()
      local cleared = {}
      for _ = 1, 20000 do
        local clears = random.chance(1 - #cleared / 9)
        local key = clears and random.int(1, 42) or table.remove(cleared, random.int(1, #cleared))
        if clears then cleared[#cleared + 1] = key end
        list[key], plain[key] = not clears and key or nil, not clears and key or nil
        if random.chance(0.5) then lu.assertEquals(#list, model.length(plain)) end
      end
    end))
  end,

  ["the party keeps its order through despawns, undo, odds and trials"] = function()
    local World, random = talus.world.actions, talus.generator "party"
    local store, ids = talus.createStore { history = 3 }, {}
    local party = store:getState().world.party
    local function join(id)
      store:dispatch(World.spawn { id = id, party = true })
      return id
    end
    for i = 1, 50 do
      ids[i] = join("m" .. i)
    end
    local function leave(dispatch) dispatch(World.despawn(party[talus.random.int(1, 3)])) end
    local first = store:odds(
      leave,
      function() return party[1] end,
      { repeatUntil = function() return #party == 47 end }
    )
    lu.assertAlmostEquals(first.p.m1, 8 / 27, 1e-12)
    lu.assertEquals(first.runs, 3 * (1 + 3 + 6))

    native.checkpoint(store)
    native.startTrial(store, 1, 1)
    local hash, weight, left = store:hash(), native.weight(store), talus.toTable(ids)
    for turn = 1, 1500 do
      store:dispatch(World.despawn(table.remove(left, random.int(1, #left))))
      if random.chance(0.2) then lu.assertTrue(store:undo() and store:hash() and store:redo()) end
      left[#left + 1] = join("n" .. turn)
      if turn % 100 == 0 then lu.assertEquals({ talus.toTable(party), store:hash() }, { left, store:fork():hash() }) end
    end
    native.startTrial(store, 1, 1)
    lu.assertEquals({ talus.toTable(party), store:hash(), native.weight(store) }, { ids, hash, weight })
  end,
}
