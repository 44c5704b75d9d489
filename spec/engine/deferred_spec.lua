local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local set, refuses = support.set, support.refuses
local actions = talus.actions

--- A store that lists each `note` action.
local function diary(options)
  options = options or {}
  options.slices = options.slices or {}
  table.insert(options.slices, {
    name = "notes",
    on = {
      note = function(notes, action) talus.insert(notes, action.text) end,
      fail = function() error "broken rule" end,
    },
  })
  local store = support.store({}, options)
  return store, function() return talus.toTable(store:getState().notes) end
end

local function note(text) return { type = "note", text = text } end

return {
  ["the queue drains first in, first out, before the outermost dispatch returns"] = function()
    local store, notes = diary()
    local result = store:dispatch(function(dispatch)
      dispatch(actions.later(function()
        dispatch(actions.later(note "fourth"))
        dispatch(note "second")
      end))
      dispatch(actions.later(talus.thunk("t", function() dispatch(note "third") end)))
      dispatch(actions.later(nil))
      dispatch(note "first")
      return "done"
    end)
    lu.assertEquals({ result, notes() }, { "done", { "first", "second", "third", "fourth" } })
  end,

  ["data for later, after, emit and reactions is copied at that moment"] = function()
    local store, notes = diary()
    store:onEvent("said", function(dispatch, _, event) dispatch(note(event.name .. " " .. event.data.text)) end)
    store:onAction("say", function(dispatch, _, action) dispatch(note("say " .. action.text)) end)
    store:dispatch(function(dispatch)
      local action, say = note "then", { type = "say", text = "then" }
      dispatch(actions.later(action))
      dispatch(actions.after(1, action))
      dispatch(actions.emit("said", action))
      dispatch(say)
      action.text, say.text = "now", "now"
    end)
    store:dispatch(actions.tick())
    lu.assertEquals(notes(), { "then", "said then", "say then", "then" })
  end,

  ["whatever can be dispatched can be queued"] = function()
    local store, notes = diary()
    local object = setmetatable({}, {})
    store:onAction(
      "carry",
      function(dispatch, _, action) dispatch(note(action.list[1] .. tostring(action.object == object))) end
    )
    store:dispatch(function(dispatch)
      local carry = { type = "carry", object = object, list = { "then " } }
      dispatch(actions.later(actions.later(talus.thunk("t", function() dispatch(note "thunk") end))))
      dispatch(actions.later(carry))
      carry.list[1] = "now "
    end)
    lu.assertEquals(notes(), { "thunk", "then true" })
  end,

  ["a failure in the queue fails the whole transaction, and names its causes"] = function()
    local store = diary()
    store:onAction("note", function(dispatch) dispatch(actions.emit "noted") end)
    store:onEvent("noted", function(dispatch) dispatch(actions.later { type = "fail" }) end)
    local err = refuses(store, note "lost", "rule_error", "broken rule")
    lu.assertEquals(err.chain, { "note", "reaction to note", "reaction to event noted", "later fail" })
  end,

  ["reactions run in the order they were added, slices' first, until removed"] = function()
    local function noting(text)
      return function(dispatch) dispatch(note(text)) end
    end
    local store, notes = diary { slices = { { name = "ears", onEvent = { bell = noting "slice" } } } }
    local twice = noting "twice"
    local remove = store:onEvent("bell", twice)
    store:onEvent("bell", twice)
    store:dispatch(actions.emit "bell")
    remove()
    remove()
    store:dispatch(actions.emit "bell")
    store:dispatch(actions.emit "other")
    lu.assertEquals(notes(), { "slice", "twice", "twice", "slice", "twice" })
  end,

  ["a reaction hears thunks by type, and actions that hold functions"] = function()
    local store, notes = diary()
    local function react(dispatch, _, action) dispatch(note(action.type)) end
    store:onAction("attack", react)
    store:onAction("edit", react)
    store:dispatch(talus.thunk("attack", function(dispatch) dispatch(set("n", 1)) end))
    lu.assertEquals(notes(), { "attack", "edit" })
  end,

  ["settle runs when the queue has emptied after a change, until nothing changes"] = function()
    local runs = 0
    local function settle(dispatch, getState)
      runs = runs + 1
      local n = getState().s.n
      if n and n < 3 then dispatch(actions.later(set("n", n + 1))) end
    end
    local store, s = support.store({}, { slices = { { name = "quests", settle = settle } } })
    store:dispatch(talus.log.actions.add "no change")
    lu.assertEquals(runs, 0)
    store:dispatch(set("n", 1))
    lu.assertEquals({ runs, s.n }, { 3, 3 })
    store:dispatch(set("n", 3))
    store:dispatch(function(dispatch)
      pcall(dispatch, function()
        dispatch(set("n", 9))
        error "no"
      end)
    end)
    lu.assertEquals(runs, 3)
    lu.assertEquals(refuses(store, set("n", "x"), "rule_error", "compare").chain, { "edit", "settle of quests" })
  end,

  ["a tick raises the turn, lets slices react, then runs what is scheduled"] = function()
    local function onTick(dispatch, getState) dispatch(note("turn " .. getState().clock.turn)) end
    local store, notes = diary { slices = { { name = "ticker", thunks = { ["talus/tick"] = onTick } } } }
    lu.assertEquals(store:getState().clock.turn, 0)
    store:dispatch(actions.after(2, note "a"))
    store:dispatch(actions.after(1, actions.after(1, note "b")))
    for _ = 1, 3 do
      store:dispatch(actions.tick())
    end
    lu.assertEquals(notes(), { "turn 1", "turn 2", "a", "b", "turn 3" })
    lu.assertEquals(talus.toTable(store:getState().clock), { turn = 3, scheduled = {} })
  end,

  ["what can't be deferred is refused"] = function()
    local store = diary()
    refuses(store, actions.after(0, note "x"), "invalid_argument", "from 1")
    refuses(store, actions.after(1.5, note "x"), "invalid_argument", "not 1.5")
    refuses(store, actions.after(1, function() end), "invalid_action", "plain action")
    refuses(store, actions.after(1, { text = "x" }), "invalid_action", "type")
    refuses(store, actions.later "note", "invalid_action", 'not "note"')
    lu.assertEquals(refuses(store, actions.after(1, note(print)), "invalid_value", "function").path, "action.text")
    lu.assertEquals(refuses(store, actions.emit("e", { 0 / 0 }), "invalid_value", "NaN").path, "data[1]")
    refuses(store, actions.tick, "invalid_action", "brackets")
    refuses(store, actions.emit(nil), "invalid_action", "an event's name")
  end,

  ["a failing scheduled action fails the tick, or with onRuleError is rolled back alone"] = function()
    local function schedule(store)
      for _, action in ipairs { note "a", { type = "fail" }, note "b" } do
        store:dispatch(actions.after(1, action))
      end
      return store
    end
    refuses(schedule((diary())), actions.tick(), "rule_error", "talus/tick > fail")

    local errors = {}
    local store, notes = diary { onRuleError = function(err) table.insert(errors, err.chain) end }
    schedule(store):dispatch(actions.tick())
    lu.assertEquals({ notes(), errors }, { { "a", "b" }, { { "talus/tick", "fail" } } })
  end,

  ["onRuleError covers what a scheduled action queues, and nothing else"] = function()
    local errors = {}
    local store, notes = diary { onRuleError = function(err) table.insert(errors, err.chain[#err.chain]) end }
    store:onEvent("fuse", function(dispatch)
      dispatch(actions.later(actions.emit "bomb"))
      dispatch(actions.later { type = "fail" })
      dispatch(actions.later(note "kept"))
    end)
    store:onEvent("bomb", function(dispatch)
      dispatch(note "lost")
      dispatch(actions.later(note "lost too"))
      error "boom"
    end)
    store:dispatch(actions.after(1, actions.emit "fuse"))
    store:dispatch(actions.tick())
    lu.assertEquals({ notes(), errors }, { { "kept" }, { "later fail", "reaction to event bomb" } })
    refuses(store, actions.emit "bomb", "rule_error", "boom")
  end,

  ["code that runs as an error leaves a reaction sees a true chain"] = function()
    -- Only Lua 5.4 and later have such code.
    local source = 'local _ <close> = setmetatable({}, { __close = function() error "second" end }) error "first"'
    local reaction = _VERSION >= "Lua 5.4" and support.compile(source)
    local store = diary()
    store:onEvent("e", reaction or function() error "second" end)
    lu.assertEquals(
      refuses(store, actions.emit "e", "rule_error", "second").chain,
      { "talus/emit", "reaction to event e" }
    )
  end,

  ["a subscriber hears each commit once, with the events that were not rolled back"] = function()
    local store, heard = diary(), {}
    local unsubscribe = store:subscribe(function(events, cause) table.insert(heard, { cause, events }) end)
    store:dispatch(function(dispatch)
      dispatch(actions.later(actions.emit "last"))
      dispatch(actions.emit("first", { n = 1 }))
      pcall(dispatch, function()
        dispatch(actions.emit "lost")
        error "no"
      end)
    end)
    store:dispatch(note "quiet")
    unsubscribe()
    store:dispatch(note "unheard")
    lu.assertEquals(
      heard,
      { { "commit", { { name = "first", data = { n = 1 } }, { name = "last" } } }, { "commit", {} } }
    )
  end,

  ["a subscriber that dispatches is pointed to reactions, and one can't roll"] = function()
    local store, notes = diary()
    local remove = store:subscribe(function() store:dispatch(note "no") end)
    support.raises("subscriber_error", "store:onAction", store.dispatch, store, note "one")
    remove()
    store:subscribe(function() talus.random.int(1, 6) end)
    support.raises("subscriber_error", "in a thunk", store.dispatch, store, note "two")
    lu.assertEquals(notes(), { "one", "two" })
  end,

  ["a subscriber that raises neither undoes the commit nor starves the others"] = function()
    local store, notes = diary()
    local heard, own = 0, {}
    store:subscribe(function() error(own) end)
    store:subscribe(function() heard = heard + 1 end)
    lu.assertIs(select(2, pcall(store.dispatch, store, note "one")), own)
    store:subscribe(function() error "speaker unplugged" end)
    local err = support.raises("subscriber_error", "speaker unplugged", store.dispatch, store, note "two")
    lu.assertEquals({ notes(), heard, #err.errors }, { { "one", "two" }, 2, 2 })
  end,

  ["listeners are called in the order they were added, whichever have been removed"] = function()
    local random, store, live, heard = talus.generator "listeners", talus.createStore(), {}, nil
    for n = 1, 400 do
      if live[1] and random.chance(0.48) then
        local gone = table.remove(live, random.int(1, #live))
        for _, remove in ipairs { gone.unsubscribe, gone.remove, gone.remove } do
          remove()
        end
      else
        live[#live + 1] = {
          n = n,
          remove = store:onEvent("ping", function() table.insert(heard.reactions, n) end),
          unsubscribe = store:subscribe(function() table.insert(heard.subscribers, n) end),
        }
      end
      local expected = {}
      for i, listener in ipairs(live) do
        expected[i] = listener.n
      end
      heard = { reactions = {}, subscribers = {} }
      store:dispatch(talus.actions.emit "ping")
      lu.assertEquals(heard, { reactions = expected, subscribers = expected })
    end
  end,
}
