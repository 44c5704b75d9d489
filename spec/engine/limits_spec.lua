local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local edit, set, refuses, nested = support.edit, support.set, support.refuses, support.nested

local function passThrough()
  return function(next)
    return function(action) return next(action) end
  end
end

local function dive(levels)
  return talus.thunk("dive", function(dispatch)
    if levels == 1 then return end
    local ok, err = pcall(dispatch, dive(levels - 1))
    if not ok then error(err, 0) end
  end)
end

local function repeated(count, action)
  return function(dispatch)
    for _ = 1, count do
      dispatch(action)
    end
  end
end

local function rolls(count)
  return function() talus.dice(count .. "d6")() end
end

return {
  ["32 dispatches nest, with middleware too, and the 33rd shows the chain"] = function()
    for _, middleware in ipairs { {}, { passThrough, passThrough, passThrough } } do
      local store = talus.createStore { middleware = middleware }
      store:dispatch(dive(32))
      store:dispatch(talus.actions.later(dive(32)))
      local err = refuses(store, dive(33), "limit_exceeded", "32 nested dispatches")
      lu.assertEquals(#err.chain, 33)
      support.contains(err, "dive > dive > dive")
    end
  end,

  ["a slice is at most 100 deep, however it got there"] = function()
    local store, s = support.store { shallow = {} }
    store:dispatch(set("deep", nested(99)))
    refuses(store, set("deep", nested(100)), "limit_exceeded", "100 levels")
    refuses(store, edit(function() s.shallow.copy = s.deep end), "limit_exceeded", "state.s.shallow.copy")
    refuses(
      store,
      edit(function()
        s.shallow.moved, s.deep = s.deep, nil
      end),
      "limit_exceeded",
      "100 levels"
    )
    refuses(store, edit(function() s.deep = { s.deep } end), "limit_exceeded", "100 levels")
    refuses(support.store {}, set("foreign", s), "limit_exceeded", "100 levels")
    support.store(nested(100))
    support.raises("limit_exceeded", "100 levels", support.store, nested(101))
  end,

  ["a chain made by moves is refused, however long"] = function()
    local links = {}
    for i = 1, 20000 do
      links[i] = {}
    end
    local store, s = support.store(links)
    refuses(
      store,
      edit(function()
        local last = s[1]
        for i = 2, #links do
          last.next, s[i] = s[i], nil
          last = last.next
        end
        support.raises("limit_exceeded", "levels", talus.toTable, s)
      end),
      "limit_exceeded",
      "levels"
    )
  end,

  ["dispatches are limited for each transaction"] = function()
    local store = talus.createStore { limits = { dispatches = 10 } }
    store:dispatch(repeated(9, { type = "x" }))
    store:dispatch(repeated(9, { type = "x" }))
    refuses(store, repeated(10, { type = "x" }), "limit_exceeded", "limits.dispatches")
  end,

  ["a reaction that causes itself is stopped by default, with the chain"] = function()
    local store = support.store {}
    store:onEvent("echo", function(dispatch) dispatch(talus.actions.emit "echo") end)
    local err = refuses(store, talus.actions.emit "echo", "limit_exceeded", "1000000 dispatches")
    support.contains(err, "talus/emit > ... > reaction to event echo > reaction to event echo")
  end,

  ["a settle thunk that never settles is stopped"] = function()
    local function settle(dispatch, getState) dispatch(set("n", getState().s.n + 1)) end
    local store = support.store(
      {},
      { slices = { { name = "restless", settle = settle } }, limits = { dispatches = 50 } }
    )
    refuses(store, set("n", 0), "limit_exceeded", "settle of restless")
  end,

  ["each die is a step"] = function()
    local store = talus.createStore { limits = { steps = 100 } }
    store:dispatch(rolls(100))
    refuses(store, rolls(101), "limit_exceeded", "limits.steps")
    refuses(store, function() talus.dice "d1000000r<1000000"() end, "limit_exceeded", "limits.steps")
  end,

  ["a value that doubles sixty times is refused"] = function()
    local doubled = {}
    for _ = 1, 60 do
      doubled = { doubled, doubled }
    end
    local store, s = support.store({ chain = nested(60) }, { limits = { steps = 10000 } })
    refuses(store, set("x", doubled), "limit_exceeded", "limits.steps")
    refuses(
      store,
      edit(function()
        local link = s.chain
        while link[1] do
          link[2], link = link[1], link[1]
        end
      end),
      "limit_exceeded",
      "limits.steps"
    )
  end,

  ["a selector can't unfold a draft that doubles sixty times"] = function()
    local store, s = support.store(nested(60))
    refuses(
      store,
      edit(function()
        local link = s
        while link[1] do
          link[2], link = link[1], link[1]
        end
        talus.createSelector(talus.toTable)(s)
      end),
      "limit_exceeded",
      "steps"
    )
  end,

  ["a passed limit fails the outermost transaction even if it is caught"] = function()
    local store = support.store({}, { limits = { steps = 1000, dispatches = 100 }, onRuleError = function() end })
    for _, action in ipairs { rolls(1001), repeated(100, { type = "x" }), dive(33), set("x", nested(101)) } do
      refuses(store, function(dispatch) pcall(dispatch, action) end, "limit_exceeded", "more than")
    end
    store:dispatch(set("fine", true))
  end,

  ["whether a faulty value passes a limit follows key order alone"] = function()
    local numbers = {}
    for i = 1, 2000 do
      numbers[i] = i
    end
    for i = 1, 20 do
      for _, excess in ipairs { numbers, nested(120) } do
        local store, s = support.store({}, { limits = { steps = 1000 } })
        local function attempt(value)
          return edit(function()
            pcall(function() s.x = value end)
          end)
        end
        store:dispatch(attempt { ["a" .. i] = print, ["b" .. i] = excess })
        refuses(store, attempt { ["a" .. i] = excess, ["b" .. i] = print }, "limit_exceeded", "more than")
      end
    end
  end,

  ["work that was rolled back stays spent"] = function()
    local function wasteful(dispatch)
      pcall(dispatch, function()
        rolls(60)()
        error "no"
      end)
      rolls(60)()
    end
    refuses(talus.createStore { limits = { steps = 100 } }, wasteful, "limit_exceeded", "limits.steps")
  end,

  ["memory stops growth, and a transaction that shrinks the state still commits"] = function()
    local store, s = support.store({}, { limits = { memory = 100000 } })
    local kilobyte = ("x"):rep(1000)
    local grow = edit(function() talus.insert(s, kilobyte) end)
    repeat
    until not pcall(store.dispatch, store, grow)
    lu.assertTrue(#s >= 90 and #s < 100)
    refuses(store, grow, "limit_exceeded", "limits.memory")
    refuses(store, talus.log.actions.add(kilobyte:rep(2)), "limit_exceeded", "limits.memory")
    local count = #s
    store:dispatch(function(dispatch)
      dispatch(talus.log.actions.add "tidying")
      dispatch(edit(function()
        s[1] = { kilobyte }
        s[#s] = nil
        s[#s] = nil
      end))
    end)
    lu.assertEquals(#s, count - 2)
  end,

  ["what is queued and emitted counts as memory, whatever it holds"] = function()
    local store, numbers = talus.createStore { limits = { memory = 100000 } }, {}
    for i = 1, 1000 do
      numbers[i] = i
    end
    local text = ("x"):rep(30000)
    local heavy = {
      talus.actions.emit("e", text),
      talus.actions.emit(text),
      talus.actions.later { type = "x", callback = print, numbers = numbers },
    }
    for _, action in ipairs(heavy) do
      store:dispatch(action)
      refuses(store, repeated(4, action), "limit_exceeded", "limits.memory")
    end
  end,

  ["a program's copy of a grid is given back, as that of a table is"] = function()
    local slice = talus.slice { name = "level", scope = "root", initial = { map = talus.grid(30, 30) } }
    local store = talus.createStore { slices = { slice }, limits = { memory = 100000 } }
    local count = talus.dsl.expression { length = { list = { { ref = "level.map" } } } }
    store:dispatch(function()
      for _ = 1, 20 do
        lu.assertEquals(count:evaluate(), 1)
      end
    end)
  end,

  ["work on a whole grid costs steps"] = function()
    local store, s = support.store({ map = talus.grid(30, 30) }, { limits = { steps = 200 } })
    for _, work in ipairs { function() s.map:fill(0) end, function() s.map:read() end, function() talus.grid(30, 30) end } do
      refuses(store, edit(work), "limit_exceeded", "limits.steps")
    end
  end,

  ["a selector costs the same steps whether or not its result was kept"] = function()
    local store, s = support.store({ map = talus.grid(30, 30) }, { limits = { steps = 10 } })
    local copy = talus.createSelector(talus.toTable)
    for _ = 1, 2 do
      lu.assertEquals(store:dispatch(function() return copy(s).map.width end), 30)
    end
  end,

  ["a runaway is stopped before it commits, and a first state must fit"] = function()
    local store, s = support.store({}, { limits = { memory = 100000 } })
    local writes = 0
    refuses(
      store,
      edit(function()
        while true do
          writes = writes + 1
          s.text = ("x"):rep(1000) .. writes
        end
      end),
      "limit_exceeded",
      "limits.memory"
    )
    lu.assertTrue(writes < 200)
    support.raises(
      "limit_exceeded",
      "limits.memory",
      support.store,
      { ("x"):rep(2000) },
      { limits = { memory = 1000 } }
    )
  end,

  ["a store that has filled its memory with messages can restore its own save"] = function()
    local hit, name = talus.log.writer "{{who}} hits", ("x"):rep(3000)
    local pack = talus.content.parse { p = { content = { items = { { id = "i", name = name } } } } }
    local grant = talus.dsl.actions.apply { { op = "grantItem", target = "a", item = "i" } }
    for _, action in ipairs { function() hit "Ada" end, repeated(5, grant) } do
      local store = talus.createStore { content = pack, limits = { memory = 30000 } }
      store:dispatch(talus.world.actions.spawn { id = "a" })
      support.raises("limit_exceeded", "limits.memory", function()
        for _ = 1, 1000 do
          store:dispatch(action)
        end
      end)
      talus.createStore({ content = pack, limits = { memory = 30000 } }):restore(store:save())
    end
  end,

  ["a replay that fails puts back a store that is above its limit"] = function()
    local function new() return support.store({ a = ("x"):rep(100) }, { limits = { memory = 5000 } }) end
    local store, other = new(), new()
    store:dispatch(function(dispatch)
      dispatch(set("a", nil))
      dispatch(talus.log.actions.add(("x"):rep(4800)))
    end)
    local recorder, hash = other:record(), store:hash()
    other:dispatch(talus.actions.tick())
    support.raises("replay_mismatch", "step 1", store.replay, store, (recorder:text():gsub("talus/tick", "idle")))
    lu.assertEquals(store:hash(), hash)
  end,

  ["messages that render to too much together are refused, and a long name is explained by its id"] = function()
    local store = talus.createStore { limits = { memory = 100000 } }
    store:dispatch(repeated(3, talus.log.actions.add(("{{x}}"):rep(200), { x = ("x"):rep(200) })))
    lu.assertEquals(#store:messages { last = 2 }, 2)
    support.raises("limit_exceeded", "limits.memory", store.messages, store)
    local use = { { grantItem = { target = "a", item = "pin" } } }
    local pack =
      talus.content.parse { p = { content = { items = { { id = "pin", name = ("x"):rep(201), onUse = use } } } } }
    lu.assertEquals(talus.explain(pack:get("items", "pin").onUse), "Give 1 pin to a.")
  end,

  ["a message that renders to too much is refused when read"] = function()
    local store = talus.createStore { limits = { steps = 5000 } }
    store:dispatch(talus.log.actions.add(("{{x}}"):rep(1000), { x = ("x"):rep(1000) }))
    support.raises("limit_exceeded", "limits.steps", store.messages, store)
  end,

  ["work on every element costs steps"] = function()
    local plain, byName = {}, {}
    for i = 1, 2000 do
      plain[i], byName["k" .. i] = i, i
    end
    local store, view = support.store(plain, { limits = { steps = 50000 } })
    local text, cup, long = talus.json.encode(plain), talus.dice "100d6", ("1+"):rep(1000) .. "1"
    store:dispatch(talus.log.actions.add("{{all}}", { all = plain }))
    for name, walk in pairs {
      sum = function() return talus.sum(view) end,
      plainSum = function() return talus.sum(plain) end,
      keys = function() return talus.keys(view) end,
      plainPairs = function() return talus.pairs(byName) end,
      sort = function() return talus.sort(plain) end,
      encode = function() return talus.json.encode(view) end,
      decode = function() return talus.json.decode(text) end,
      render = function() return talus.log.render("{{all}}", { all = view }) end,
      messages = function() return store:messages() end,
      hash = function() return store:hash() end,
      odds = function() return cup:odds() end,
      parse = function() return talus.dice(long) end,
      compile = function() return talus.dsl.expression { add = plain } end,
    } do
      lu.assertTrue(pcall(store.dispatch, store, walk), name)
      local _, err = pcall(store.dispatch, store, function()
        for _ = 1, 100 do
          walk()
        end
      end)
      lu.assertEquals(err and err.code, "limit_exceeded", name)
    end
  end,

  ["a recording costs the rules no steps"] = function()
    local store = support.store({ map = talus.grid(100, 100) }, { limits = { steps = 100 } })
    local recorder = store:record()
    store:dispatch(talus.actions.tick())
    lu.assertEquals(support.store({ map = 0 }):replay(recorder:text()), 1)
  end,
}
