local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local edit, set = support.edit, support.set

--- The selector, and a function that says how often its body has run.
local function counted(body)
  local runs = 0
  local selector = talus.createSelector(function(...)
    runs = runs + 1
    return body(...)
  end)
  return selector, function() return runs end
end

return {
  ["a result is kept until what it read changes"] = function()
    local store = support.store { hp = 3, gold = 0 }
    local state = store:getState()
    local selector, runs = counted(function(from) return { from.s.hp }, nil, "more" end)
    local first = selector(state)
    store:dispatch(set("gold", 5))
    lu.assertIs(selector(state), first)
    lu.assertEquals({ selector(state) }, { { 3 }, nil, "more" })
    store:dispatch(set("hp", 2))
    lu.assertEquals({ selector(state)[1], runs() }, { 2, 2 })
  end,

  ["a rollback brings the old result back"] = function()
    local store = support.store { hp = 3 }
    local selector = talus.createSelector(function(state) return state.s.hp end)
    pcall(store.dispatch, store, function(dispatch, getState)
      dispatch(set("hp", 1))
      lu.assertEquals(selector(getState()), 1)
      error "no"
    end)
    lu.assertEquals(selector(store:getState()), 3)
  end,

  ["every way of reading is noticed"] = function()
    local long = ("k"):rep(300)
    local cases = {
      { function(s) return s.neverSeenBefore end, function(s) s["never" .. "SeenBefore"] = 1 end },
      { function(s) return s[long] end, function(s) s[long] = 1 end },
      { function(s) return #s.list end, function(s) s.list[3] = 1 end },
      { function(s) return #talus.keys(s.list) end, function(s) s.list.x = 1 end },
      { function(s) return talus.toTable(s).list[2] end, function(s) s.list[2] = 9 end },
      { function(s) return talus.sum(s.list) end, function(s) s.list[3] = 9 end },
      { function(s) return talus.log.render("{{list}}", s) end, function(s) s.list[1] = 9 end },
      { function(s) return s.list[1] end, function(s) s.list = { 9 } end },
      { function(s) return s.map:get(1, 1) end, function(s) s.map:set(1, 1, 9) end },
      { function(s) return s.map:read()[1] end, function(s) s.map:fill(9) end },
    }
    for i, case in ipairs(cases) do
      local store, s = support.store { list = { 1, 2 }, map = talus.grid(1, 1) }
      local selector = talus.createSelector(case[1])
      local before = selector(s)
      store:dispatch(edit(case[2]))
      lu.assertNotEquals(selector(s), before, "case " .. i)
      lu.assertEquals(selector(s), case[1](s), "case " .. i)
    end
  end,

  ["the log and the dice are noticed too"] = function()
    local store = talus.createStore()
    local selector = talus.createSelector(function() return #store:messages() + store:draws() end)
    lu.assertEquals(selector(store:getState()), 0)
    store:dispatch(talus.log.actions.add "one")
    lu.assertEquals(selector(store:getState()), 1)
    store:dispatch(function() talus.random.int(1, 6) end)
    lu.assertEquals(selector(store:getState()), 2)
  end,

  ["a selector that reads a great deal is still right"] = function()
    local ones = {}
    for i = 1, 20000 do
      ones[i] = 1
    end
    local store, s = support.store(ones)
    local inner, runs = counted(talus.sum)
    local outer = talus.createSelector(function(state) return inner(state.s) end)
    lu.assertEquals({ inner(s), outer(store:getState()), runs() }, { 20000, 20000, 1 })
    store:dispatch(set(20000, 2))
    lu.assertEquals(outer(store:getState()), 20001)
  end,

  ["a selector depends on what the selectors that it calls have read"] = function()
    local store = support.store { hp = 3 }
    local inner, runs = counted(function(state) return state.s.hp end)
    local outer = talus.createSelector(function(state) return inner(state) * 2 end)
    lu.assertEquals({ inner(store:getState()), outer(store:getState()), runs() }, { 3, 6, 1 })
    store:dispatch(set("hp", 4))
    lu.assertEquals(outer(store:getState()), 8)
  end,

  ["results are kept for each store and each list of arguments"] = function()
    local stores = { support.store { a = 1 }, (support.store { a = 2 }) } -- Each keeps its own results.
    local first, second = stores[1]:getState(), stores[2]:getState()
    local selector, runs = counted(function(state, key, extra) return state.s[key], extra end)
    for _ = 1, 2 do
      lu.assertEquals({ selector(first, "a"), (selector(second, "a")) }, { 1, 2 })
      for _, extra in ipairs { 1, "1", true, false, first.s, talus.null } do
        lu.assertIs(select(2, selector(first, "a", extra)), extra)
      end
    end
    lu.assertEquals(runs(), 8)
  end,

  ["input selectors are refused, not ignored"] = function()
    support.raises("invalid_argument", "takes one function", talus.createSelector, print, print)
  end,

  ["nothing is kept for a plain table"] = function()
    local state, plain = talus.createStore():getState(), { n = 1 }
    local selector = talus.createSelector(function(a, b) return (b or a).n end)
    lu.assertEquals({ selector(plain), selector(state, plain) }, { 1, 1 })
    plain.n = 2
    lu.assertEquals({ selector(plain), selector(state, plain) }, { 2, 2 })
  end,

  ["the cache is bounded, and keeps what is in use"] = function()
    local state = talus.createStore():getState()
    local hot, hotRuns = counted(function() end)
    local cold, coldRuns = counted(function() end)
    for i = 1, 5000 do
      hot(state)
      cold(state, i)
    end
    cold(state, 1)
    lu.assertEquals({ hotRuns(), coldRuns() }, { 1, 5001 })
  end,

  ["a selector or observer can't roll, dispatch or write"] = function()
    local store, s = support.store {}
    local misdeeds = {
      not_allowed = { function() talus.random.int(1, 6) end, function() store:dispatch(set("n", 1)) end },
      read_only = { function() s.n = 1 end },
    }
    for code, list in pairs(misdeeds) do
      for _, misdeed in ipairs(list) do
        local selector = talus.createSelector(misdeed)
        support.raises(code, "selector or observer", selector, s)
        support.refuses(store, function() selector(s) end, code, "selector or observer")
        support.refuses(store, edit(function() talus.observe(misdeed) end), code, "selector or observer")
      end
    end
  end,

  ["the guard is lifted after an error"] = function()
    local store = talus.createStore()
    local roll = store:dispatch(function()
      lu.assertFalse((pcall(talus.observe, error, "no")))
      lu.assertEquals({ talus.observe(select, 2, "a", "b", "c") }, { "b", "c" })
      return talus.random.int(4, 4)
    end)
    lu.assertEquals(roll, 4)
  end,

  ["a selector that reads much is still kept"] = function()
    local units = {}
    for i = 1, 20000 do
      units[i] = { x = 1 }
    end
    local store, s = support.store(units)
    local total, runs = counted(function(state) return talus.sum(state.s, "x") + talus.sum(state.s, "x") end)
    for _ = 1, 3 do
      store:dispatch(talus.actions.tick())
      lu.assertEquals({ total(store:getState()), runs() }, { 40000, 1 })
    end
    store:dispatch(edit(function() s[12345].x = 2 end))
    lu.assertEquals(total(store:getState()), 40002)
  end,

  ["a long chain of selectors is kept, and follows a change at its far end"] = function()
    local store, s = support.store { first = 1 }
    local runs, sum = 0, nil
    sum = talus.createSelector(function(state, n)
      runs = runs + 1
      return n == 0 and state.first or sum(state, n - 1) + 1
    end, { keep = 100001 })
    local function climb()
      for n = 0, 100000 do
        sum(s, n)
      end
      return sum(s, 100000)
    end
    lu.assertEquals(climb(), 100001)
    store:dispatch(set("other", 1))
    lu.assertEquals({ sum(s, 100000), runs }, { 100001, 100001 })
    store:dispatch(set("first", 5))
    lu.assertEquals(climb(), 100005)
  end,

  ["keep bounds the results of one selector, by their last use"] = function()
    local state, ran = talus.createStore():getState(), {}
    local selector = talus.createSelector(function(_, n) ran[#ran + 1] = n end, { keep = 3 })
    for _, n in ipairs { 1, 2, 3, 1, 4, 3, 1, 2 } do
      selector(state, n)
    end
    lu.assertEquals(ran, { 1, 2, 3, 4, 2 })
    support.raises("invalid_argument", "keep must be a whole number", talus.createSelector, print, { keep = 0 })
    support.raises("invalid_argument", 'did you mean "keep"', talus.createSelector, print, { keeps = 1 })
  end,

  ["stale results, and the state that they read, are freed"] = function()
    local store, s = support.store { levels = {} }
    local results = setmetatable({}, { __mode = "v" })
    local byNumber = talus.createSelector(function(state, n) return { state.levels[n].map:get(1, 1) } end)
    local byView = talus.createSelector(function(_, level) return { level.map:get(1, 1) } end)
    support.collect()
    local bytes = require("talus.native").heapBytes()
    for n = 1, 20 do
      store:dispatch(edit(function()
        s.levels[n - 1], s.levels[n] = nil, { map = talus.grid(100, 100) }
      end))
      results[n], results[-n] = byNumber(s, n), byView(s, s.levels[n])
    end
    support.collect()
    lu.assertEquals(talus.keys(results), { -20, 20 })
    lu.assertTrue(require("talus.native").heapBytes() - bytes < 2 * 100 * 100 * 16)
  end,
}
