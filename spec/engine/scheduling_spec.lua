-- Resolving and cancelling.
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local A, say = talus.actions, talus.log.actions.add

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
}
