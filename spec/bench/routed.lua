-- Prints how many times as fast the `check` workload is on Talus as on a routed store. That finds an action's reducers
-- by its type, so idle slices cost it nothing. It writes in place, with no rollback and no checking.
local talus = require "talus"
local taskCheck = require("talus.rules.skills").actions.taskCheck
local timing = dofile "spec/bench/timing.lua"

local CHECKS, KEPT_MESSAGES = 100000, 1000
local HIT, MISS = { type = "hit" }, { type = "miss" }

local function slices()
  return {
    { name = "cast", initial = { hero = { attr = { might = 1 }, skills = { melee = 1 }, bonus = -1 } }, on = {} },
    {
      name = "tally",
      initial = { hits = 0, misses = 0 },
      on = { hit = function(s) s.hits = s.hits + 1 end, miss = function(s) s.misses = s.misses + 1 end },
    },
  }
end

local function routedStore(list)
  local state, routes = {}, {}
  for _, slice in ipairs(list) do
    state[slice.name] = slice.initial
    for name, reducer in pairs(slice.on) do
      routes[name] = routes[name] or {}
      table.insert(routes[name], { reducer, slice.initial })
    end
  end
  local function dispatch(action)
    if type(action) == "function" then return action(dispatch) end
    for _, route in ipairs(routes[action.type]) do
      route[1](route[2], action)
    end
  end
  return state, dispatch
end

local function plainCheck(list, success, failure)
  return function(dispatch)
    local roll, sum = math.random(6) + math.random(6), 0
    for i = 1, #list do
      sum = sum + list[i]
    end
    dispatch { type = "log", template = "{{roll}}+{{modifiers}}", data = { roll = roll, modifiers = sum } }
    dispatch(roll + sum >= 8 and success or failure)
  end
end

local function modifiers(state)
  local hero = state.cast.hero
  return { hero.attr.might, hero.skills.melee, hero.bonus }
end

local function keepMessage(log, action)
  log.count = log.count + 1
  log[log.count % KEPT_MESSAGES + 1] = action
end

local own = slices()
own[#own + 1] = { name = "log", initial = { count = 0 }, on = { log = keepMessage } }
local plain, dispatch = routedStore(own)
local store = talus.createStore { slices = slices() }

local ratio = timing.ratio(function()
  for _ = 1, CHECKS do
    dispatch(plainCheck(modifiers(plain), HIT, MISS))
  end
end, function()
  for _ = 1, CHECKS do
    store:dispatch(taskCheck(modifiers(store:getState()), HIT, MISS))
  end
end)
for _, tally in ipairs { plain.tally, store:getState().tally } do
  assert(math.abs(tally.hits / (tally.hits + tally.misses) - 21 / 36) < 0.01, "the checks' answer is wrong")
end
print(("routed %.4f"):format(ratio))
