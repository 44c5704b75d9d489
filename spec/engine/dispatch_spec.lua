local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local edit, set, refuses = support.edit, support.set, support.refuses
local d6 = talus.dice "1d6"

local function counter(state, action)
  state = state or 0
  return action.type == "add" and state + action.n or state
end

local function watching(seen)
  return function()
    return function(next)
      return function(action)
        seen[#seen + 1] = type(action) == "function" and "function" or action.type
        return next(action)
      end
    end
  end
end

return {
  ["nil and an empty table do nothing"] = function()
    local seen = {}
    local store = talus.createStore { middleware = { watching(seen) } }
    store:subscribe(function() seen[#seen + 1] = "commit" end)
    lu.assertEquals({ tostring(store:dispatch(nil)), store:dispatch {}, store:dispatch() }, { "nil" })
    lu.assertEquals(seen, {})
  end,

  ["a bad action is refused, naming the line and the chain"] = function()
    local store = support.store {}
    lu.assertEquals(refuses(store, { payload = 1 }, "invalid_action", "not nil").path, "action.type")
    refuses(store, { type = 5 }, "invalid_action", "not 5")
    refuses(store, "score/add", "invalid_action", 'not "score/add"')
    refuses(store, false, "invalid_action", "not false")
    local line = support.here(3)
    local bad = talus.thunk("outer", function(dispatch)
      dispatch(set("n", 1))
      dispatch(42)
    end)
    local err = refuses(store, bad, "invalid_action", "not 42")
    lu.assertEquals({ err.where, err.chain }, { line, { "outer", "(invalid action)" } })
  end,

  ["reducers run in slice order, and then thunks"] = function()
    local order, slices = {}, {}
    for i, name in ipairs { "z", "a" } do
      slices[i] = talus.slice {
        name = name,
        on = { go = function() table.insert(order, "reduce " .. name) end, other = error },
        thunks = { go = function(_, _, action) table.insert(order, action.word .. name) end },
      }
    end
    talus.createStore({ slices = slices }):dispatch { type = "go", word = "thunk " }
    lu.assertEquals(order, { "reduce z", "reduce a", "thunk z", "thunk a" })
  end,

  ["dispatch returns what the thunk returns"] = function()
    local function slice(name, thunk) return { name = name, thunks = { ask = thunk } } end
    local first, second = slice("a", function() return 1, 2, 3 end), slice("b", function() return false, "why" end)
    local store = talus.createStore { slices = { first, second, slice("c", function() end) } }
    store:subscribe(function() end)
    lu.assertEquals({ store:dispatch { type = "ask" } }, { false, "why" })
    lu.assertEquals(select("#", store:dispatch(function() return nil, nil, nil end)), 3)
    lu.assertNil(store:dispatch { type = "unheard" })
  end,

  ["a nested dispatch has run by the next line"] = function()
    local store = support.store { n = 0 }
    local n = store:dispatch(function(dispatch, getState)
      dispatch(set("n", 4))
      return getState().s.n
    end)
    lu.assertEquals(n, 4)
  end,

  ["a talus thunk has a type and arguments, and can be called"] = function()
    local thunk = talus.thunk("sum", function(dispatch, _, a, b, c) return type(dispatch), a, b, c end, 1, nil, 3)
    lu.assertEquals({ thunk.type, tostring(thunk) }, { "sum", "thunk sum" })
    lu.assertEquals({ talus.createStore():dispatch(thunk) }, { "function", 1, nil, 3 })
    lu.assertEquals({ thunk "mock" }, { "string", 1, nil, 3 })
    support.raises("invalid_argument", "type", talus.thunk, print)
    support.raises("invalid_argument", "at most 8", talus.thunk, "t", print, 1, 2, 3, 4, 5, 6, 7, 8, 9)
  end,

  ["an action may be kept in the state, or inherit its type"] = function()
    local store, s = support.store(
      { kept = { type = "add", n = 2 } },
      { slices = { { name = "n", reducer = counter } } }
    )
    store:dispatch(s.kept)
    store.dispatch(setmetatable({ n = 3 }, { __index = { type = "add" } }))
    lu.assertEquals(store.getState().n, 5)
  end,

  ["an error three dispatches deep names the chain and the line, and changes nothing"] = function()
    local store = support.store { n = 0 }
    local heard = 0
    store:subscribe(function() heard = heard + 1 end)
    local line, inner = support.here(), talus.thunk("inner", function() error("boom", 0) end)
    local outer = talus.thunk("outer", function(dispatch)
      dispatch(set("n", d6()))
      dispatch(talus.log.actions.add "lost")
      dispatch(talus.actions.emit "lost")
      dispatch(talus.actions.later(set("late", true)))
      dispatch(function() dispatch(inner) end)
    end)
    local err = refuses(store, outer, "rule_error", "boom")
    lu.assertEquals(tostring(err), line .. ": boom [rule_error]\n  while dispatching outer > (function) > inner")
    lu.assertEquals("failed: " .. err, "failed: " .. tostring(err))
    lu.assertEquals({ heard, store:draws(), talus.isError(err) }, { 0, 0, true })
    store:dispatch(set("n", 1))
    lu.assertEquals(talus.toTable(store:getState().s), { n = 1 })
  end,

  ["the game's own error table passes through unchanged"] = function()
    local store, denied = support.store {}, { reason = "locked" }
    local _, err = pcall(store.dispatch, store, function(dispatch)
      dispatch(edit(function() error(denied) end))
    end)
    lu.assertIs(err, denied)
    lu.assertEquals(denied, { reason = "locked" })
    refuses(store, function() error() end, "rule_error", "a nil value")
  end,

  ["a nested dispatch that fails under pcall rolls back only itself"] = function()
    local store, s = support.store {}
    store:dispatch(function(dispatch)
      dispatch(set("before", true))
      local lost
      pcall(dispatch, function()
        lost = talus.random.int(1, 1e9)
        dispatch(set("inside", true))
        dispatch(talus.actions.later(set("late", true)))
        error "no"
      end)
      dispatch(set("sameRoll", talus.random.int(1, 1e9) == lost))
    end)
    lu.assertEquals({ talus.toTable(s), store:draws() }, { { before = true, sameRoll = true }, 1 })
  end,

  ["dice rolled after a nested rollback still roll back"] = function()
    refuses(talus.createStore(), function(dispatch)
      pcall(dispatch, function() error(d6()) end)
      error("rolled " .. d6())
    end, "rule_error", "rolled")
  end,

  ["a reducer can't dispatch, roll or hash"] = function()
    local store = support.store {}
    refuses(store, edit(function() store:dispatch(set("n", 1)) end), "not_allowed", "a reducer can't dispatch")
    refuses(store, edit(function() d6() end), "not_allowed", "a reducer can't roll")
    refuses(store, edit(function() store:hash() end), "not_allowed", "while a reducer")
  end,

  ["a case reducer that returns new state is told to write in place"] = function()
    local store = talus.createStore { slices = { { name = "s", on = { go = function() return { n = 1 } end } } } }
    refuses(store, { type = "go" }, "invalid_value", "in place")
  end,

  ["yielding across a dispatch raises, and a coroutine within one is fine"] = function()
    local store, s = support.store {}
    coroutine.wrap(function()
      refuses(store, function(dispatch)
        dispatch(set("n", 1))
        coroutine.yield()
      end, "rule_error", "yield")
    end)()
    store:dispatch(function(dispatch)
      coroutine.wrap(function() dispatch(set("n", d6() * 0)) end)()
    end)
    lu.assertEquals(s.n, 0)
  end,

  ["stores share nothing, even when one's thunk uses another"] = function()
    local first, second = support.store {}, support.store {}
    refuses(first, function()
      second:dispatch(function(dispatch) dispatch(set("n", d6() * 0)) end)
      d6()
      error "no"
    end, "rule_error", "no")
    lu.assertEquals({ first:draws(), second:draws(), second:getState().s.n }, { 0, 1, 0 })
  end,

  ["a classic reducer gets every plain action and a plain copy, and keeps views live"] = function()
    local seen = {}
    local function reducer(state, action)
      seen[#seen + 1] = action.type .. " " .. type(state)
      if action.type ~= "add" then return state end
      state.map:set(1, 1, 1)
      return { hero = { hp = state.hero.hp + action.n }, map = state.map, new = { 1 } }
    end
    local initial = { hero = { hp = 1 }, old = { true }, map = talus.grid(1, 1) }
    local store = talus.createStore { slices = { { name = "c", initial = initial, reducer = reducer } } }
    local c = store:getState().c
    local hero, map = c.hero, c.map
    store:dispatch(talus.actions.tick())
    store:dispatch { type = "add", n = 2 }
    lu.assertEquals(seen, { "talus/tick table", "add table" })
    lu.assertEquals({ hero.hp, map:get(1, 1), c.new[1], c.old }, { 3, 1, 1 })
  end,

  ["a classic reducer's faults are named, and roll back"] = function()
    local function reducer(state, action) return action.run(state) end
    local store = talus.createStore { slices = { { name = "c", initial = { n = 1 }, reducer = reducer } } }
    refuses(store, edit(function() end), "invalid_value", "returned nil")
    lu.assertEquals(
      refuses(store, edit(function() return { f = print } end), "invalid_value", "function").path,
      "state.c.f"
    )
    refuses(store, edit(function() return d6() end), "not_allowed", "can't roll")
    refuses(store, edit(function() store:getState().c.n = 2 end), "read_only", "state.c.n")
  end,

  ["middleware sees nested and queued dispatches, first to last"] = function()
    local seen = {}
    local function doubling(api)
      return function(next)
        return function(action)
          if type(action) == "table" and action.type == "add" then action = { type = "add", n = action.n * 2 } end
          if action == "ask" then return api.getState().n end
          return next(action)
        end
      end
    end
    local store =
      talus.createStore { slices = { { name = "n", reducer = counter } }, middleware = { doubling, watching(seen) } }
    local result = store:dispatch(talus.thunk("outer", function(dispatch)
      dispatch(talus.actions.later { type = "add", n = 1 })
      return dispatch(function() return "result" end)
    end))
    lu.assertEquals({ result, store:dispatch "ask" }, { "result", 2 })
    lu.assertEquals(seen, { "outer", "talus/later", "function", "add" })
  end,

  ["middleware is inside the transaction, and what it catches is rolled back"] = function()
    local function guard()
      return function(next)
        return function(action)
          pcall(next, action)
          if action.veto then error "vetoed" end
        end
      end
    end
    local store, s = support.store({}, { middleware = { guard } })
    store:dispatch(edit(function()
      s.half = true
      error "no"
    end))
    lu.assertNil(s.half)
    local err = refuses(store, { type = "edit", veto = true, run = function() s.n = 1 end }, "rule_error", "vetoed")
    lu.assertEquals(err.chain, { "edit" })
  end,

  ["a callable table is a thunk"] = function()
    local store, s = support.store {}
    local Command = {
      __call = function(self, dispatch, getState)
        dispatch(support.set(self.key, true))
        return getState().s[self.key]
      end,
    }
    local heard = {}
    store:onAction("move", function(_, _, action) heard[#heard + 1] = action.key end)
    lu.assertTrue(store:dispatch(setmetatable({ type = "move", key = "a" }, Command)))
    lu.assertTrue(store:dispatch(setmetatable({ key = "b" }, Command)))
    store:dispatch(talus.actions.later(setmetatable({ type = "move", key = "c" }, Command)))
    lu.assertEquals({ talus.toTable(s), heard }, { { a = true, b = true, c = true }, { "a", "c" } })
    lu.assertEquals(store:dispatch(setmetatable({}, { __call = function() return 7 end })), 7)
    support.refuses(
      store,
      talus.actions.after(1, setmetatable({ type = "move" }, Command)),
      "invalid_action",
      "a thunk"
    )
  end,

  ["an instance of a callable class is a plain action if a slice handles its type"] = function()
    local store, s = support.store {}
    store:dispatch(setmetatable(support.set("a", 1), { __call = function() error "a constructor" end }))
    lu.assertEquals(s.a, 1)
  end,
}
