local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local native = require "talus.native"

--- Calls `finalize` when it is collected, on either VM.
local function finalizer(finalize)
  local newproxy = rawget(_G, "newproxy")
  if not newproxy then return setmetatable({}, { __gc = finalize }) end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = finalize
  return proxy
end

return {
  ["a store whose rules refer to it is collected, with all that it held"] = function()
    talus.createStore() -- The first makes the empty pack, which is kept.
    support.collect()
    local bytes, alive = native.heapBytes(), setmetatable({}, { __mode = "v" })
    local function play()
      local store = support.store { map = talus.grid(9, 9, "wall") }
      local selector = talus.createSelector(function() return store, store:getState().s.map end)
      store:subscribe(function() selector(store:getState()) end)
      store:onEvent("e", function() store:dispatch(talus.log.actions.add("{{x}}", { x = { 1 } })) end)
      store:dispatch(talus.actions.emit("e", { 1 }))
      store:dispatch(talus.actions.after(5, { type = "x" }))
      alive.store = store
    end
    play()
    support.collect()
    lu.assertEquals({ alive.store, native.heapBytes() }, { nil, bytes })
  end,

  ["views outlive their store"] = function()
    local alive = setmetatable({}, { __mode = "v" })
    local function make()
      local store, s = support.store { hero = { bag = { "rope" } } }
      alive.store = store
      return s.hero.bag
    end
    local bag = make()
    support.collect()
    lu.assertEquals({ alive.store, bag[1], talus.createSelector(talus.toTable)(bag) }, { nil, "rope", { "rope" } })
    support.raises("read_only", "no longer in the state", function() bag[1] = nil end)
  end,

  ["what a finalizer brings back raises"] = function()
    local kept
    local function make()
      local held = {}
      finalizer(function() kept = held end)
      held.store, held.view = support.store { n = 1 }
      held.cup, held.grid = talus.generator(1).dice "d6", talus.grid(1, 1)
    end
    make()
    support.collect()
    support.raises("not_allowed", "collected", kept.store.dispatch, kept.store, { type = "x" })
    support.raises("invalid_argument", "collected", kept.store.hash, kept.store)
    support.raises("invalid_argument", "collected", function() return kept.view.n end)
    support.raises("invalid_argument", "collected", kept.grid.get, kept.grid, 1, 1)
    support.raises("invalid_argument", "collected", kept.cup)
  end,

  ["a view that was read often is still live in a finalizer"] = function()
    for _, isReadAfresh in ipairs { false, true } do
      local store, s = support.store { inner = { n = 1 } }
      local seen
      local function leaveToFinalizer()
        local view = s.inner
        for _ = 1, 500 do
          assert(view.n == 1)
        end
        finalizer(function()
          store:dispatch(support.edit(function() (isReadAfresh and s.inner or view).n = 2 end))
          seen = view.n
        end)
      end
      leaveToFinalizer()
      support.collect()
      lu.assertEquals(seen, 2)
    end
  end,

  ["a finalizer may change the store while it is being read"] = function()
    local function big(mark)
      local rows = {}
      for i = 1, 50 do
        rows["row" .. i .. mark] = { "text" .. i .. mark }
      end
      return rows
    end
    local store, s = support.store({ rows = big(0) }, { logLimit = 2 })
    local changes, isOver = 0, false
    local function change()
      if isOver then return end
      changes = changes + 1
      pcall(store.dispatch, store, support.set("rows", big(changes)))
      pcall(store.dispatch, store, talus.log.actions.add("{{rows}}", s))
      finalizer(change)
    end
    finalizer(change)
    while changes < 20 do
      lu.assertEquals(#talus.keys(talus.toTable(s).rows), 50)
      store:messages()
    end
    isOver = true
    support.collect()
  end,

  ["running out of Lua stack at any point leaves the store usable"] = function()
    local store, s = support.store { n = 0 }
    local deep = support.set("deep", support.nested(50))
    local function recurse(depth)
      if depth > 0 then return recurse(depth - 1) + 1 end
      store:dispatch(deep)
      return 0
    end
    local low, high = 1, 1000000
    while high - low > 1 do
      local middle = math.floor((low + high) / 2)
      if support.withoutCollector(pcall, recurse, middle) then
        low = middle
      else
        high = middle
      end
    end
    store:dispatch(support.set("n", 1))
    lu.assertEquals(s.n, 1)
  end,

  ["a host may reload the modules"] = function()
    local store, s = support.store { n = 1 }
    local loaded = package.loaded["talus.native"]
    package.loaded["talus.native"] = nil
    lu.assertIs(require "talus.native", loaded)
    store:dispatch(support.set("n", 2))
    lu.assertEquals(s.n, 2)
  end,

  ["an emptied table gives its room back, and undo fills it again"] = function()
    local store, s = support.store({ list = {} }, { history = 1 })
    local function fill(value)
      return support.edit(function()
        for i = 1, 20000 do
          s.list["key " .. i] = value
        end
      end)
    end
    support.collect()
    local bytes = native.heapBytes()
    local function assertSmall()
      support.collect()
      lu.assertTrue(native.heapBytes() - bytes < 20000, native.heapBytes() - bytes)
    end
    pcall(store.dispatch, store, function(dispatch) error(dispatch(fill(1))) end)
    assertSmall()
    store:dispatch(fill(1))
    store:dispatch(fill(nil))
    store:undo()
    lu.assertEquals(#talus.keys(s.list), 20000)
    store:dispatch(fill(nil))
    store:dispatch(support.set("done", true))
    assertSmall()
  end,

  ["a finalizer may read the state as the process exits"] = function()
    local source = [[
      local function onExit(fn)
        if not newproxy then return setmetatable({}, { __gc = fn }) end
        local proxy = newproxy(true)
        getmetatable(proxy).__gc = fn
        return proxy
      end
      local state
      before = onExit(function() print((pcall(function() return state.world.entities end))) end)
      state = require("talus").createStore():getState()
      after = onExit(function() print(state.world.day, #state.world.party) end)]]
    local result = shell.runLua(source)
    lu.assertEquals({ result.code, result.out }, { 0, "1\t0\nfalse\n" }, result.err)
  end,
}
