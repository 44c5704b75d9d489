-- Each kind of function that a game hands to Talus goes wrong in each way.
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local GO, actions = { type = "go" }, talus.actions

local function recurse() return 1 + recurse() end

local MISHAPS = {
  ["raises a string"] = function() error "no" end,
  ["raises nil"] = function() error() end,
  ["raises a table that can't be shown"] = function() error(setmetatable({}, { __tostring = error })) end,
  yields = function() coroutine.yield "yielded" end,
  ["overflows the stack"] = recurse,
  ["collects, then raises"] = function()
    collectgarbage()
    error "no"
  end,
}

local function counting(slice, options)
  options = options or {}
  slice.name, slice.initial = "other", slice.reducer == nil and {} or nil
  options.slices = { slice, { name = "count", initial = { n = 0 }, on = { go = function(s) s.n = s.n + 1 end } } }
  return talus.createStore(options)
end

local function dispatching(store, action)
  return store, function() store:dispatch(action or GO) end
end

local function after(action)
  return function(dispatch)
    dispatch(GO)
    dispatch(action)
  end
end

local function once(fn)
  return function(...)
    local due = fn
    fn = nil
    if due then return due(...) end
  end
end

local function saveOfVersion1()
  local store = counting {}
  store:dispatch(GO)
  return store:save()
end

-- Each gives a store, and a call that reaches the function.
local KINDS = {
  thunk = function(fn) return dispatching(counting {}, after(fn)) end,
  ["typed thunk"] = function(fn) return dispatching(counting {}, after(talus.thunk("t", fn))) end,
  ["later work"] = function(fn) return dispatching(counting {}, after(actions.later(fn))) end,
  ["case reducer"] = function(fn) return dispatching(counting { on = { go = fn } }) end,
  ["classic reducer"] = function(fn)
    return dispatching(counting { reducer = function(_, action) return action.type == "go" and fn() or {} end })
  end,
  ["slice's thunk"] = function(fn) return dispatching(counting { thunks = { go = fn } }) end,
  settle = function(fn) return dispatching(counting { settle = fn }) end,
  ["reaction to an action"] = function(fn)
    local store = counting {}
    store:onAction("go", fn)
    return dispatching(store)
  end,
  ["reaction to an event"] = function(fn)
    return dispatching(counting { onEvent = { e = fn } }, after(actions.emit "e"))
  end,
  middleware = function(fn)
    local function layer(next)
      return function(action) return next(action), fn() end
    end
    return dispatching(counting({}, { middleware = { function() return layer end } }))
  end,
  selector = function(fn)
    local select = talus.createSelector(fn)
    return dispatching(counting {}, after(function(_, getState) select(getState()) end))
  end,
  observer = function(fn)
    return dispatching(counting {}, after(function() talus.observe(fn) end))
  end,
  ["custom effect"] = function(fn)
    local program = talus.dsl.extend({ effects = { own = { intents = fn } } }).effects { { own = {} } }
    return dispatching(counting {}, after(talus.dsl.actions.run(program)))
  end,
  onRuleError = function(fn)
    local store = counting({ on = { bad = function() error "bad" end } }, { onRuleError = fn })
    store:dispatch(actions.after(1, { type = "bad" }))
    return dispatching(store, after(actions.tick()))
  end,
  ["preview's observer"] = function(fn)
    local store = counting {}
    return store, function() store:preview(GO, fn) end
  end,
  ["measure of odds"] = function(fn)
    local store = counting {}
    return store, function() store:odds(GO, fn) end
  end,
  repeatUntil = function(fn)
    local store = counting {}
    return store, function()
      store:odds(GO, function() return 1 end, { repeatUntil = fn })
    end
  end,
  migrate = function(fn)
    local store = counting { version = 2, migrate = fn }
    return store, function() store:restore(saveOfVersion1()) end
  end,
  contentIds = function(fn)
    local store = counting { contentIds = fn }
    return store, function() store:restore(saveOfVersion1()) end
  end,
  ["section's check"] = function(fn)
    local dialect = talus.dsl.extend { sections = { ["content.own"] = { fields = {}, check = fn } } }
    return counting {}, function() dialect.content.parse {} end
  end,
  subscriber = function(fn)
    local store = counting {}
    store:subscribe(fn)
    return dispatching(store, { type = "idle" })
  end,
}

return {
  ["whatever goes wrong in a callback is an error that changes nothing, and the store plays on"] = function()
    for kind, prepare in talus.pairs(KINDS) do
      for mishap, fn in talus.pairs(MISHAPS) do
        local what, hasRun = kind .. " " .. mishap, false
        local store, call = prepare(once(function()
          hasRun = true
          fn()
        end))
        local hash, routine = store:hash(), coroutine.create(call)
        lu.assertFalse(support.withoutCollector(coroutine.resume, routine), what)
        lu.assertEquals({ hasRun, coroutine.status(routine), store:hash() }, { true, "dead", hash }, what)
        store:dispatch(GO)
        lu.assertEquals(store:getState().count.n, 1, what)
        support.raises("not_allowed", "in a thunk", talus.dice "d6")
      end
    end
  end,

  ["a coroutine within a thunk may roll and dispatch, and one that is left waiting holds nothing open"] = function()
    local store, waiting = counting {}, nil
    store:dispatch(function(dispatch)
      waiting = coroutine.wrap(function()
        dispatch(GO)
        coroutine.yield(talus.dice "d6"())
        dispatch(GO)
      end)
      lu.assertTrue(waiting() <= 6)
    end)
    waiting()
    lu.assertEquals({ store:getState().count.n, store:draws() }, { 2, 1 })
  end,
}
