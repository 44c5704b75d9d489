local lu = require "luaunit"
local talus = require "talus"
local testing = require "talus.testing"

local function logged(options)
  local lines = {}
  options.middleware = { talus.logger { write = function(line) lines[#lines + 1] = line end } }
  return talus.createStore(options), lines
end

local d6, say = talus.dice "d6", talus.log.writer "{{text}}"

return {
  ["the last message before a failure is told"] = function()
    local store, lines = logged {}
    pcall(store.dispatch, store, function()
      say "going"
      error("gone", 0)
    end)
    lu.assertEquals(lines, { "(function)", "  says going", "  rolled back: gone" })
  end,

  ["dice, messages and failures are told in order, with the queue's work after"] = function()
    local slice = {
      name = "s",
      initial = { n = 0 },
      on = { add = function(state, action) state.n = state.n + action.n end },
      onEvent = {
        bell = function(dispatch)
          dispatch { type = "add", n = 2 }
          talus.random.chance(0.5)
        end,
      },
    }
    local store, lines = logged { slices = { slice } }
    testing.forceDice(store, { 4, 2, true })
    store:dispatch(talus.thunk("turn", function(dispatch)
      say "before"
      d6()
      pcall(dispatch, talus.thunk("slip", function() error("no\27", 0) end))
      talus.odds(function() return d6() end)
      talus.random.weighted { { weight = 1 }, { weight = 3 } }
      dispatch(talus.actions.emit "bell")
      say "after"
    end))
    lu.assertEquals(lines, {
      "turn",
      "  says before",
      "  rolls d6: 4",
      "  slip",
      "    rolled back: no\\x1B",
      "  rolls by weight: 2 of 2",
      '  talus/emit { name = "bell" }',
      "  says after",
      "then, reaction to event bell",
      "  add { n = 2 }",
      "  rolls 50% chance: yes",
      "  changes s.n: 0 → 2",
    })
  end,

  ["a fork is logged as its original is"] = function()
    local store, lines = logged {}
    store:fork():dispatch(talus.actions.tick())
    lu.assertEquals(lines, { "talus/tick", "  changes clock.turn: 0 → 1" })
  end,

  ["logging changes no result, no error and no hash"] = function()
    local function play(store)
      local results = { store:dispatch(function() return d6(), nil, "x" end) }
      results[4] = select(2, pcall(store.dispatch, store, talus.thunk("bad", function() talus.raise("mine", "so") end)))
      results[4] = { results[4].code, results[4].chain }
      store:undo()
      return results, store:fork():dispatch(function() return d6() end), store:hash()
    end
    local store, lines = logged { history = 1 }
    lu.assertEquals({ play(store) }, { play(talus.createStore { history = 1 }) })
    lu.assertEquals(lines[6], "undo")
  end,
}
