local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local function refused(text, options) return support.raises("invalid_argument", text, talus.createStore, options) end

return {
  ["a store needs no options, and a slice only a name"] = function()
    local store = talus.createStore { slices = { talus.slice { name = "empty" } } }
    local state = talus.toTable(store:getState())
    lu.assertEquals(talus.keys(state), { "clock", "empty", "world" })
    lu.assertEquals({ state.empty, state.clock, state.world.entities }, { {}, { turn = 0, scheduled = {} }, {} })
    lu.assertEquals(talus.createStore():hash(), talus.createStore({ seed = 1 }):hash())
  end,

  ["one slice serves any number of stores"] = function()
    local slice = talus.slice { name = "s", initial = { n = 0 }, on = { add = function(s) s.n = s.n + 1 end } }
    local first, second = talus.createStore { slices = { slice } }, talus.createStore { slices = { slice } }
    first:dispatch { type = "add" }
    lu.assertEquals({ first:getState().s.n, second:getState().s.n, slice.initial.n }, { 1, 0, 0 })
  end,

  ["bad options are refused at the caller's line, with a suggestion"] = function()
    local line, ok, err = support.here(), pcall(function() talus.createStore { slice = {} } end)
    lu.assertEquals({ ok, err.where }, { false, line })
    support.contains(err, 'did you mean "slices"?')
    refused("the choices are dispatches, steps, memory", { limits = { time = 1 } })
    refused("limits.steps must be a whole number from 1", { limits = { steps = 0 } })
    refused("logLimit must be", { logLimit = "10" })
    refused("must be a list", { slices = { score = { name = "score" } } })
    refused("must be a list", { slices = { { name = "a" }, nil, { name = "b" } } })
    refused("put the slice in braces", { slices = talus.slice { name = "a" } })
    refused('two slices are named "a"', { slices = { { name = "a" }, { name = "a" } } })
    refused("middleware[1]", { middleware = { function() end } })
    refused("onRuleError must be a function", { onRuleError = true })
  end,

  ["middleware of another form is refused, with its own error and the right form"] = function()
    local function rodux(nextDispatch)
      return function(action) return action.type and nextDispatch(action) end
    end
    local function flat(_, nextDispatch, action) return nextDispatch(action) end
    for _, layer in ipairs { rodux, flat } do
      local options = { middleware = { talus.logger(), layer } }
      local err = support.raises("invalid_argument", "function(api) return function(next)", talus.createStore, options)
      support.contains(err.message, "store_spec.lua:")
      lu.assertEquals(err.path, "middleware[2]")
    end
    for _, own in ipairs { {}, "no config" } do
      lu.assertIs(select(2, pcall(talus.createStore, { middleware = { function() error(own, 0) end } })), own)
    end
  end,

  ["bad slices are refused"] = function()
    local cases = {
      { {}, "a slice's name" },
      { { name = "world" }, "reserved" },
      { { name = "clock" }, "reserved" },
      { { name = "s", inital = {} }, 'did you mean "initial"?' },
      { { name = "s", reducers = {} }, 'go in "on"' },
      { require "talus.rules.skills", "use its `slice`" },
      { { name = "s", on = {}, reducer = print }, "not both" },
      { { name = "s", handles = { "go" } }, "only for a classic `reducer`" },
      { { name = "s", reducer = print, handles = { 1 } }, "s.handles" },
      { { name = "s", on = { go = 1 } }, 's.on["go"]' },
      { { name = "s", thunks = { print } }, "s.thunks" },
      { { name = "s", initial = 0, on = {} }, "s.initial" },
    }
    for _, case in ipairs(cases) do
      support.raises("invalid_argument", case[2], talus.slice, case[1])
    end
  end,

  ["a rule can raise an error of Talus's form"] = function()
    local action = talus.thunk("open", function() talus.raise("locked", "the door is locked", "doors.north") end)
    local err = support.refuses(talus.createStore(), action, "locked", "the door is locked (at doors.north) [locked]")
    lu.assertEquals(err.chain, { "open" })
    lu.assertFalse(talus.isError {})
  end,
}
