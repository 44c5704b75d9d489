-- Resolving, cancelling, and priority queues.
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local A, queues, say = talus.actions, talus.priorityQueue, talus.log.actions.add

return {
  ["resolve runs all that its action queued, and leaves what was waiting"] = function()
    local store = talus.createStore()
    store:dispatch(function(dispatch)
      dispatch(A.later(say "old"))
      local results = {
        dispatch(A.resolve(function()
          dispatch(A.later(function() dispatch(A.later(say "second")) end))
          dispatch(A.later(say "first"))
          return 1, nil, 3
        end)),
      }
      dispatch(say("got {{a}} {{b}}", { a = results[1], b = results[3] }))
    end)
    lu.assertEquals(support.texts(store), { "first", "second", "got 1 3", "old" })
  end,

  ["a job that fails fails its resolve, which rolls back alone and names the job"] = function()
    local store = talus.createStore()
    store:onEvent("alarm", function() error "jammed" end)
    store:dispatch(function(dispatch)
      dispatch(A.later(say "kept"))
      local _, err = pcall(
        dispatch,
        A.resolve(function()
          dispatch(say "lost")
          dispatch(A.emit "alarm")
        end)
      )
      lu.assertEquals(err.chain, { "(function)", "talus/resolve", "reaction to event alarm" })
    end)
    lu.assertEquals(support.texts(store), { "kept" })
  end,

  ["a resolve within a job runs each job once"] = function()
    local store = talus.createStore()
    store:dispatch(function(dispatch)
      dispatch(A.later(A.resolve(A.later(say "inner"))))
      dispatch(A.later(say "outer"))
    end)
    lu.assertEquals(support.texts(store), { "inner", "outer" })
  end,

  ["cancel drops every scheduled action of that name, and leaves the state as if there had been none"] = function()
    local store, twin = talus.createStore(), talus.createStore()
    store:dispatch(A.after(1, say "bang", "fuse"))
    for _, each in ipairs { store, twin } do
      each:dispatch(A.after(1, say "drip", "tap"))
    end
    store:dispatch(A.after(3, say "boom", "fuse"))
    store:restore(store:save())
    lu.assertEquals(
      { store:dispatch(A.cancel "fuse"), store:dispatch(A.cancel "fuse"), store:hash() },
      { 2, 0, twin:hash() }
    )
    local seen
    store:onAction("talus/log", function(_, _, action) seen = action end)
    world.tick(store, 3)
    lu.assertEquals({ support.texts(store), seen }, { { "drip" }, say "drip" })
    support.refuses(store, A.cancel(7), "invalid_action", "a string")
  end,

  ["an action can cancel one that is due later in the same tick, but not itself"] = function()
    local counted
    local defuser =
      { name = "defuser", thunks = { defuse = function(dispatch) counted = dispatch(A.cancel "fuse") end } }
    local store = talus.createStore { slices = { defuser } }
    store:dispatch(A.after(1, { type = "defuse" }, "fuse"))
    store:dispatch(A.after(1, say "bang", "fuse"))
    world.tick(store)
    lu.assertEquals({ counted, support.texts(store) }, { 1, {} })
  end,

  ["a priority queue agrees with a search of its keys, through undos and saves"] = function()
    for seed = 1, 20 do
      local random, model = talus.generator(seed), {}
      local store, queue = support.store({}, { history = 1 })
      for step = 1, 150 do
        local key, first, second, choice =
          "k" .. random.int(1, 30), random.int(1, 9), random.int(1, 3), random.int(1, 6)
        if choice <= 2 then key = choice == 1 and queue.keys and queue.keys[1] or key end
        store:dispatch(support.edit(function(s)
          if choice <= 2 then return queues.remove(s, key) end
          if choice == 3 and model[key] then return queues.set(s, key, first) end
          queues.set(s, key, first, second)
        end))
        if choice == 6 then
          store:undo()
          store:redo()
        end
        if step % 50 == 0 then store:restore(store:save()) end
        model[key] = choice > 2 and { first, choice == 3 and model[key] and model[key][2] or second } or nil
        local least
        for name, own in talus.pairs(model) do
          if not least or own[1] * 10 + own[2] < model[least][1] * 10 + model[least][2] then least = name end
        end
        lu.assertEquals({ queue.keys and queue.keys[1], talus.toTable(queue.priorities or {}) }, { least, model })
      end
    end
  end,

  ["a priority queue is written only in a reducer, and a table that is not one is refused"] = function()
    local store, state = support.store { queue = {}, junk = { keys = { 7 }, priorities = {}, positions = { a = 1 } } }
    support.raises("read_only", "state.s.queue", queues.set, state.queue, "a", 1)
    support.refuses(
      store,
      support.edit(function(s) queues.set(s.queue, "a", 0 / 0) end),
      "invalid_argument",
      "a priority"
    )
    for _, key in ipairs { "a", "b" } do
      support.refuses(
        store,
        support.edit(function(s) queues.set(s.junk, key, 1) end),
        "invalid_value",
        "not a priority queue"
      )
    end
  end,
}
