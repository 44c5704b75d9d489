local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local testing = require "talus.testing"

local add = talus.log.actions.add
local HIT = { type = "hit", payload = { n = 2 } }

local attack = talus.thunk("attack", function(dispatch)
  dispatch(talus.thunk("swing", function() end))
  dispatch { type = "hit", payload = { n = 2 } }
  pcall(dispatch, function()
    dispatch { type = "undone" }
    error "no"
  end)
  dispatch(talus.actions.later(HIT))
  dispatch(add("{{who}} hits", { who = "Ada" }, { audience = "gm" }))
  return "result"
end)

local function passes(name, ...) lu.assertEquals(lu[name](talus.createStore(), attack, ...), "result") end

local function fails(text, name, action, ...)
  local arguments, store = { ... }, support.store { hp = { 3 } }
  local line, ok, err = support.here(), pcall(function() testing[name](store, action, arguments[1], arguments[2]) end)
  lu.assertFalse(ok, name)
  lu.assertStrContains(err, line .. ": " .. lu.FAILURE_PREFIX)
  support.contains(err, text)
end

return {
  ["assertDispatches finds an equal action, or a list in order"] = function()
    passes("assertDispatches", HIT)
    passes("assertDispatches", { HIT, talus.actions.later(HIT), HIT })
    passes("assertNotDispatches", { type = "hit" })
    passes("assertNotDispatches", { type = "undone" })
    fails("but it dispatched:\n  thunk swing\n", "assertDispatches", attack, { type = "hit", payload = { n = 3 } })
    fails("expected a dispatch", "assertDispatches", attack, { HIT, HIT, HIT })
    fails("dispatched: nothing", "assertDispatches", HIT, HIT)
    fails("expected no dispatch", "assertNotDispatches", attack, HIT)
    support.raises("invalid_argument", "expected action", lu.assertDispatches, talus.createStore(), attack, {})
  end,

  ["assertDispatchesType counts actions and thunks"] = function()
    passes("assertDispatchesType", "swing")
    passes("assertDispatchesType", "hit", 2)
    passes("assertDispatchesType", "miss", 0)
    passes("assertNotDispatchesType", "miss")
    passes("assertNotDispatchesType", "hit", 1)
    fails('expected 1 of type "hit", but found 2', "assertDispatchesType", attack, "hit", 1)
    fails('expected an action of type "miss"', "assertDispatchesType", attack, "miss")
    fails('did not expect 2 of type "hit"', "assertNotDispatchesType", attack, "hit")
  end,

  ["assertLogs matches text, a template or fields, among the new messages"] = function()
    passes("assertLogs", "Ada hit")
    passes("assertLogs", "{{who}} hits")
    passes("assertLogs", { data = { who = "Ada" }, audience = "gm" })
    fails('but it logged:\n  "Ada hits"', "assertLogs", attack, "misses")
    fails("expected the message", "assertLogs", attack, { data = { who = "Bo" } })
    local store = talus.createStore()
    store:dispatch(add "old")
    lu.assertError(lu.assertLogs, store, nil, "old")
  end,

  ["assertUnchanged names what changed"] = function()
    lu.assertUnchanged(support.store { n = 1 }, support.set("n", 1))
    fails("state.s.hp[1] went from 3 to 2", "assertUnchanged", support.set("hp", { 2 }))
    fails("state.s.new went from nil to true", "assertUnchanged", support.set("new", true))
    fails("the dice were rolled", "assertUnchanged", function() talus.random.int(1, 6) end)
    fails('it logged "hello"', "assertUnchanged", add "hello")
  end,

  ["an error in the action passes through"] = function()
    support.raises("rule_error", "boom", lu.assertDispatches, talus.createStore(), function() error "boom" end, HIT)
  end,

  ["forced faces count as draws, roll back, and are for the main stream alone"] = function()
    local store, d100 = talus.createStore(), talus.dice "d100"
    testing.forceDice(store, { 9 })
    testing.forceDice(store, { 3, 4 })
    support.refuses(store, function()
      d100()
      error "no"
    end, "rule_error", "no")
    local rolls =
      { store:dispatch(function() return talus.dice("d100", { stream = "map" })(), d100(), d100(), d100() end) }
    lu.assertEquals({ rolls, store:draws() }, { { 50, 3, 4, 58 }, 4 })
  end,

  ["every kind of draw can be forced"] = function()
    local store, random = talus.createStore(), talus.random
    testing.forceDice(store, { -7, true, 2, 1 })
    local results = {
      store:dispatch(
        function()
          return random.int(-10, 10),
            random.chance(1e-9),
            random.pick { "a", "b" },
            random.weighted({ { weight = 1e-9 }, { weight = 1 } }).weight
        end
      ),
    }
    lu.assertEquals(results, { -7, true, "b", 1e-9 })
  end,

  ["a face that the die lacks is an error"] = function()
    local store = talus.createStore()
    testing.forceDice(store, { 7 })
    support.refuses(store, function() talus.dice "d6"() end, "invalid_face", "is 7, but this die shows 1 to 6")
    support.refuses(store, function() talus.random.chance(0.5) end, "invalid_face", "true or false")
    testing.forceDice(store, { 1 })
    support.refuses(
      store,
      function() talus.random.weighted { { weight = 0 }, { weight = 1 } } end,
      "invalid_face",
      "no weight"
    )
    support.raises("invalid_argument", "faces[2]", testing.forceDice, store, { 1, 2.5 })
  end,
}
