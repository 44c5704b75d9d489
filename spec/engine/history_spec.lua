local game = require "spec.support.game"
local lu = require "luaunit"
local native = require "talus.native"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"

local d6 = talus.dice "d6"
local function roll() return d6() end

return {
  ["any run of actions, undone and redone, restores each hash, log and weight"] = function()
    for seed = 1, 40 do
      local random, store = talus.generator(seed), game.new { history = 1000, logLimit = 7 }
      local function look() return { game.look(store), native.weight(store) } end
      local past, at = { look() }, 1
      for _ = 1, 80 do
        local move = random.int(1, 6)
        if move <= 2 then
          lu.assertEquals(store:undo(), at > 1)
          at = math.max(1, at - 1)
        elseif move == 3 then
          lu.assertEquals(store:redo(), at < #past)
          at = math.min(#past, at + 1)
        elseif move == 4 then
          store:preview { type = "turn", stream = random.int(5, 9) }
        else
          store:dispatch(game.randomAction(random, store))
          if store:history() == at then
            at = at + 1
            for i = #past, at, -1 do
              past[i] = nil
            end
            past[at] = look()
          end
        end
        lu.assertEquals(look(), past[at])
        lu.assertEquals({ store:history() }, { at - 1, #past - at })
      end
      -- Streams that were named again must still follow their names.
      local twin = game.new()
      twin:restore(store:save())
      for _, each in ipairs { store, twin } do
        each:dispatch(talus.actions.reseed(9))
        game.play(each, talus.generator(seed), 8)
      end
      lu.assertEquals(store:hash(), twin:hash())
    end
  end,

  ["the same action after an undo rolls the same, forced or not"] = function()
    local store = talus.createStore { history = 5 }
    local first = store:dispatch(roll)
    store:undo()
    lu.assertEquals(store:dispatch(roll), first)
    testing.forceDice(store, { 6, 1 })
    store:undo()
    lu.assertEquals(
      { store:dispatch(roll), store:undo(), store:dispatch(roll), store:dispatch(roll) },
      { 6, true, 6, 1 }
    )
  end,

  ["what changes nothing, or fails, is no step and keeps the redo"] = function()
    local store = support.store({ a = 1 }, { history = 5 })
    store:dispatch(support.set("a", 2))
    store:undo()
    store:dispatch(support.set("a", 1))
    store:dispatch(talus.actions.emit "e")
    store:dispatch(function() return talus.random.stream("new").chance(0) end)
    pcall(store.dispatch, store, error)
    lu.assertEquals({ store:history() }, { 0, 1 })
  end,

  ["only so many steps are kept, and they go first when memory is short"] = function()
    local store, s = support.store({}, { history = 3 })
    for i = 1, 10 do
      store:dispatch(support.set("n", i))
    end
    lu.assertEquals({ store:undo(), store:undo(), store:undo(), store:undo(), s.n }, { true, true, true, false, 7 })
    lu.assertFalse(talus.createStore():undo())
    store = support.store({}, { history = 100, limits = { memory = 50000 } })
    for i = 1, 100 do
      store:dispatch(support.set("text", ("x"):rep(9000) .. i))
    end
    lu.assertTrue(store:history() >= 1 and store:history() <= 4)
    support.raises("invalid_argument", "history", talus.createStore, { history = -1 })
  end,

  ["views and selectors follow an undo, and subscribers hear its cause"] = function()
    local store, s = support.store({ hero = { hp = 5 } }, { history = 5 })
    local hero, hp, heard =
      s.hero, talus.createSelector(function(state) return state.s.hero and state.s.hero.hp end), {}
    store:subscribe(function(events, cause) heard[#heard + 1] = cause .. #events end)
    store:dispatch(support.set("hero", nil))
    lu.assertNil(hp(store:getState()))
    store:undo()
    lu.assertEquals({ s.hero == hero, hp(store:getState()) }, { true, 5 })
    store:redo()
    store:redo()
    store:restore(store:save())
    lu.assertEquals(heard, { "commit0", "undo0", "redo0", "restore0" })
  end,

  ["none of it can be called during a dispatch, and a subscriber can only look"] = function()
    local store = talus.createStore { history = 1 }
    for _, method in ipairs {
      "undo",
      "redo",
      "fork",
      "preview",
      "odds",
      "save",
      "restore",
      "restoreFile",
      "record",
      "replay",
    } do
      support.refuses(store, function() store[method](store) end, "not_allowed", "store:" .. method)
    end
    local seen
    store:subscribe(
      function() seen = { store:save() == store:fork():save(), store:odds(roll).runs, (pcall(store.undo, store)) } end
    )
    store:dispatch(talus.actions.tick())
    lu.assertEquals(seen, { true, 6, false })
  end,

  ["a trial starts as setup left it, whatever was undone or restored in the last"] = function()
    local random, store = talus.generator "trials", game.new { history = 50 }
    game.play(store, random, 10)
    local other = game.play(game.new(), random, 10):save()
    native.checkpoint(store)
    native.startTrial(store, 1, 1)
    local start = game.look(store)
    for _ = 1, 10 do
      for _ = 1, 300 do
        local move = random.int(1, 40)
        if move == 1 then store:restore(other) end
        if move <= 14 then store[move <= 9 and "undo" or "redo"](store) end
        game.play(store, random, move > 14 and 1 or 0)
      end
      native.startTrial(store, 1, 1)
      lu.assertEquals({ game.look(store), store:history() }, { start, 0, 0 })
    end
  end,

  ["a fork goes on exactly as the original, and apart from it"] = function()
    for seed = 1, 15 do
      local store = game.play(game.new { history = 2, logLimit = 9 }, talus.generator(seed), 25)
      local fork, before = store:fork(), game.look(store)
      lu.assertFalse(fork:undo())
      game.play(fork, talus.generator(seed), 25)
      lu.assertEquals(game.look(store), before)
      lu.assertEquals(game.look(game.play(store, talus.generator(seed), 25)), game.look(fork))
    end
  end,

  ["a fork has the reactions and middleware, and not the subscribers"] = function()
    local heard = {}
    local function middleware(api)
      return function(next)
        return function(action)
          heard[#heard + 1] = action.type .. api.getState().clock.turn
          return next(action)
        end
      end
    end
    local store = talus.createStore { middleware = { middleware } }
    store:onEvent("e", function(dispatch) dispatch(talus.actions.tick()) end)
    store:subscribe(error)
    local fork = store:fork()
    fork:dispatch(talus.actions.emit "e")
    fork:dispatch { type = "look" }
    lu.assertEquals({ heard, store:getState().clock.turn }, { { "talus/emit0", "talus/tick0", "look1" }, 0 })
  end,

  ["a preview foretells the real roll, and leaves no trace"] = function()
    local store = game.play(game.new { history = 5 }, talus.generator(1), 20)
    local before, turn = game.look(store), { type = "turn", stream = 1 }
    local stop = store:subscribe(error)
    local foretold = store:preview(turn, function(state) return state.world end)
    stop()
    lu.assertEquals(game.look(store), before)
    store:dispatch(turn)
    lu.assertEquals(foretold, talus.toTable(store:getState().world))
    lu.assertEquals({ store:preview(function() return 1, nil, { 3 } end) }, { 1, nil, { 3 } })
  end,

  ["in a thunk, a preview drains only what it queued"] = function()
    local store, s = support.store {}
    local seen = store:dispatch(function(dispatch)
      dispatch(talus.actions.later(support.set("outer", true)))
      return talus.preview(talus.actions.later(support.set("inner", true)), function(state) return state.s end)
    end)
    lu.assertEquals({ seen, talus.toTable(s) }, { { inner = true }, { outer = true } })
    support.raises("not_allowed", "store:preview", talus.preview, {})
  end,

  ["clearHistory forgets undos and redos, keeps the state and the limit, and suits a recording"] = function()
    local function new() return talus.createStore { history = 2 } end
    local store = new()
    local function spawn(id) store:dispatch(talus.world.actions.spawn { id = id }) end
    local recorder = store:record()
    spawn "ada"
    spawn "bob"
    store:undo()
    local hash = store:hash()
    store:clearHistory()
    lu.assertEquals({ store:undo(), store:redo(), store:hash() }, { false, false, hash })
    for _, id in ipairs { "cy", "di", "ed" } do
      spawn(id)
    end
    store:undo()
    lu.assertEquals({ store:history() }, { 1, 1 })
    lu.assertEquals(new():replay(recorder:text()), 7)
    recorder:stop()
    support.refuses(store, function() store:clearHistory() end, "not_allowed", "during a dispatch")
  end,
}
