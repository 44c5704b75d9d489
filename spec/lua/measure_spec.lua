local Encounters = require "talus.rules.encounters"
local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local STARTER = talus.content.load "content/starter"

local function skirmish(seed)
  local store = talus.createStore { content = STARTER, slices = Encounters.slices, seed = seed }
  store:dispatch(Encounters.actions.start "skirmish")
  return store
end

--- What a subscriber hears of the same fight, played round by round.
local function model(seed)
  local store, metrics = skirmish(seed), { damage = {}, healing = {}, uses = {} }
  local totals =
    { ["world/damaged"] = metrics.damage, ["world/healed"] = metrics.healing, ["abilities/used"] = metrics.uses }
  store:subscribe(function(events)
    for _, event in ipairs(events) do
      local own, key = totals[event.name], event.data and (event.data.ability or event.data.cause)
      if own then own[key] = (own[key] or 0) + (event.data.amount or 1) end
    end
  end)
  metrics["health.party"], metrics["health.monsters"] = {}, {}
  local round = 0
  repeat
    local winner = store:dispatch(Encounters.actions.playRound())
    round = round + 1
    for _, entity in talus.pairs(store:getState().world.entities) do
      local series = metrics["health." .. entity.side]
      series[round] = (series[round] or 0) + entity.res.health
    end
  until winner
  return metrics, store:hash()
end

return {
  ["a measured fight gives what its events add up to, and plays as it would unmeasured"] = function()
    for seed = 1, 40 do
      local store, expected, hash = skirmish(seed), model(seed)
      lu.assertEquals(talus.measure(store, function() store:dispatch(Encounters.actions.play()) end), expected)
      lu.assertEquals(store:hash(), hash)
    end
  end,

  ["what is rolled back, undone or only previewed is not counted"] = function()
    local store = world.new(nil, { history = 5 })
    local function hurt(amount) return world.apply(world.hurt("crab", amount)) end
    local metrics = talus.measure(store, function(first)
      store:dispatch(hurt(first))
      lu.assertFalse((pcall(store.dispatch, store, function(dispatch)
        dispatch(hurt(2))
        dispatch(talus.actions.tick())
        error "taken back"
      end)))
      store:preview(hurt(3))
      store:dispatch(hurt(4))
      store:undo()
      return { own = true, healing = "mine" }
    end, 1)
    lu.assertEquals(metrics, {
      own = true,
      damage = { other = 1 },
      healing = "mine",
      uses = {},
      ["health.party"] = { 12 },
      ["health.monsters"] = { 9 },
    })
  end,

  ["totals of many causes are right when parts of a dispatch are taken back"] = function()
    local random, abilities, blows = talus.generator "meter", {}, {}
    for i = 1, 80 do
      abilities[i] = { id = "cause" .. i, onUse = { arena.damage("wall", 1) } }
    end
    local store = arena.new({ content = { abilities = abilities } }, { wall = { level = 1e6 } }, { history = 2 })
    for i, ability in ipairs(abilities) do
      blows[i] = talus.content.get(store:getState(), "abilities", ability.id).onUse
    end
    local function volley(totals)
      local calls, kinds = {}, random.pick { 3, 80 }
      return talus.dsl.link("effects", function(call)
        for i = 1, random.int(1, 150) do
          local which = random.int(1, kinds)
          calls[i], totals["cause" .. which] = call(blows[which]), (totals["cause" .. which] or 0) + 1
        end
        return calls
      end)
    end
    for _ = 1, 10 do
      local wanted = {}
      local metrics = talus.measure(store, function()
        store:dispatch(function(dispatch)
          for _ = 1, 4 do
            dispatch(volley(wanted))
            lu.assertFalse((pcall(dispatch, function()
              dispatch(volley {})
              error "taken back"
            end)))
          end
        end)
        store:dispatch(volley(wanted))
        store:dispatch(volley {})
        lu.assertTrue(store:undo() and store:undo() and store:redo())
      end)
      lu.assertEquals(metrics.damage, wanted)
    end
  end,

  ["a side that is not there has no health, and a very long game keeps its first thousand rounds"] = function()
    local store = world.new()
    local metrics = talus.measure(store, function()
      world.tick(store)
      store:dispatch(talus.world.actions.despawn "crab")
      world.tick(store, 1200)
    end)
    lu.assertEquals(
      { #metrics["health.party"], metrics["health.monsters"][1], metrics["health.monsters"][2] },
      { 1000, 10, 0 }
    )
  end,

  ["a misuse is refused, and a measure that failed does not spoil the next"] = function()
    local store = world.new()
    local function idle() end
    support.raises("invalid_argument", "a store", talus.measure, {}, idle)
    support.raises("invalid_argument", "a table of metrics", talus.measure, store, function() return 1 end)
    support.raises("not_allowed", "within itself", talus.measure, store, talus.measure, store, idle)
    support.raises("not_allowed", "within a dispatch", store.dispatch, store, function() talus.measure(store, idle) end)
    lu.assertFalse(
      pcall(talus.measure, store, function() error(store:dispatch(world.apply(world.hurt("crab", 1)))) end)
    )
    lu.assertEquals(talus.measure(store, idle).damage, {})
  end,
}
