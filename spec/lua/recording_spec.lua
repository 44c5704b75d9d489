local game = require "spec.support.game"
local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"

local RECORDING = "spec/fixtures/recording-format-1.json"

local function counter(by)
  local function add(state, action) state.n = state.n + (action.n == 3 and by or action.n) end
  return talus.createStore { slices = { { name = "s", initial = { n = 0 }, on = { add = add } } } }
end

local function countToFour()
  local store = counter(3)
  local recorder = store:record()
  for n = 1, 4 do
    store:dispatch { type = "add", n = n }
  end
  return recorder:text()
end

return {
  ["a recording of format 1 plays whole"] = function()
    local store = game.new()
    lu.assertEquals({ store:replay(shell.read(RECORDING)), store:hash() }, { 31, "30135c71c045a548936babfdf5892f78" })
  end,

  ["a replay leaves no history, and a subscriber may stop a recorder"] = function()
    local store = game.new { history = 10 }
    store:replay(shell.read(RECORDING))
    lu.assertEquals({ store:history() }, { 0, 0 })
    local recorder = store:record()
    store:subscribe(function() recorder:stop() end)
    store:dispatch(talus.actions.tick())
    store:dispatch(talus.actions.tick())
    lu.assertEquals(game.new():replay(recorder:text()), 1)
  end,

  ["a damaged save in a recording is the recording's fault"] = function()
    local store = counter(3)
    support.raises("invalid_recording", "checksum", store.replay, store, (countToFour():gsub('"n": 0', '"n": 1')))
  end,

  ["any game, with undos, redos and restores, replays in a store with no history"] = function()
    for seed = 1, 15 do
      local random = talus.generator(seed)
      local store = game.play(game.new { history = 2, seed = seed }, random, 5)
      local recorder, save = store:record(), store:save()
      for _ = 1, 40 do
        local move = random.int(1, 12)
        if move == 1 then store:restore(save) end
        if move <= 5 then store[move <= 3 and "undo" or "redo"](store) end
        game.play(store, random, move > 5 and 1 or 0)
      end
      local other = game.new()
      other:subscribe(error)
      other:replay(recorder:text())
      lu.assertEquals({ game.look(other), other:undo() }, { game.look(store), false })
    end
  end,

  ["a mismatch names the first step that differs, and puts the store back"] = function()
    local store = counter(30)
    store:dispatch { type = "add", n = 7 }
    local err = support.raises("replay_mismatch", 'step 3 of 4: after "add"', store.replay, store, countToFour())
    lu.assertEquals({ err.step, store:getState().s.n }, { 3, 7 })
    store = counter "x"
    support.raises("replay_mismatch", '"add" now fails', store.replay, store, countToFour())
    store = game.new()
    support.raises("replay_mismatch", "its start", store.replay, store, countToFour())
  end,

  ["every truncation is refused"] = function()
    local store, text = counter(3), countToFour()
    for length = 0, #text - 1 do
      support.raises("invalid_recording", "", store.replay, store, text:sub(1, length))
    end
    support.raises(
      "invalid_recording",
      "step 2 is damaged",
      store.replay,
      store,
      (text:gsub('"n": 2, "type"', '"n": 2, "typo"'))
    )
    support.raises(
      "invalid_recording",
      "newer Talus",
      store.replay,
      store,
      (text:gsub('"format": 1', '"format": 99', 1))
    )
    lu.assertEquals(store:getState().s.n, 0)
  end,

  ["an action is written as it was dispatched, and only if it commits"] = function()
    local store, action = counter(3), { type = "add", n = 1 }
    local recorder = store:record()
    store:dispatch(action)
    action.n = "x"
    pcall(store.dispatch, store, action)
    store:dispatch(nil)
    store:preview(function(dispatch) dispatch { type = "add", n = 5 } end)
    recorder:stop()
    store:dispatch(function() end)
    lu.assertEquals(
      { counter(3):replay(recorder:text()), talus.json.decode(recorder:text()).steps[1].action.n },
      { 1, 1 }
    )
  end,

  ["what can't be written down is refused, with the way to mend it"] = function()
    local store = counter(3)
    store:record()
    for _, action in ipairs {
      function() end,
      talus.thunk("t", print),
      talus.dsl.actions.run(talus.dsl.effects {}),
      talus.actions.later(print),
    } do
      support.refuses(store, action, "not_allowed", "`thunks`")
    end
    support.raises("not_allowed", "while recording", testing.forceDice, store, { 1 })
    support.raises("not_allowed", "while it is recording", store.replay, store, countToFour())
    store = counter(3)
    testing.forceDice(store, { 1 })
    support.raises("not_allowed", "forced dice", store.record, store)
  end,

  ["talus replay checks a recording that either VM made"] = function()
    local store = game.new()
    local recorder = store:record()
    game.play(store, talus.generator(1), 30)
    local files = {
      ["game.lua"] = 'return require("spec.support.game").new()',
      ["other.lua"] = 'return require("talus").createStore()',
      ["run.json"] = recorder:text(),
    }
    shell.withFiles(files, function(folder)
      local function replay(file) return shell.runTalus(("replay %s/%s %s/run.json"):format(folder, file, folder)) end
      lu.assertEquals(
        replay "game.lua",
        { code = 0, out = "30 steps played the same, ending at " .. store:hash() .. "\n", err = "" }
      )
      support.contains(replay("other.lua").err, "run.json: the recording differs at step")
      lu.assertEquals({ replay("other.lua").code, shell.runTalus("replay one.lua").code }, { 1, 2 })
    end)
  end,
}
