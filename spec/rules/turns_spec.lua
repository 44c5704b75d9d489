local Turns = require "talus.rules.turns"
local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local A, B, World, afflict, mark = Turns.actions, talus.dsl.build, talus.world.actions, arena.afflict, world.mark

local PACK = {
  rules = {
    derivedStats = { { id = "speed", formula = 1 } },
    turnOrders = {
      { id = "level", initiative = B.ref "actor.level" },
      { id = "rolled", initiative = B.roll "1d2" },
      { id = "timed", speed = B.ref "actor.derived.speed" },
    },
    conditions = {
      { id = "hasted", modifiers = { speed = B.ref "magnitude" } },
      { id = "stunned", ticks = "turnEnd", traits = { { before = "turn", as = "target", cancel = true } } },
      { id = "marked", ticks = "sourceTurnStart" },
      {
        id = "bleeding",
        ticks = "sourceTurnEnd",
        stacking = "separate",
        onTick = { arena.damage(arena.ACTOR, B.ref "magnitude") },
      },
      { id = "poisoned", ticks = "turnStart", onTick = { arena.damage(arena.ACTOR, 50) } },
    },
  },
}

local function start(order, creatures, options)
  options = options or {}
  options.slices = { Turns.slice }
  creatures = creatures or { a = {}, b = {}, c = {} }
  local store, entities = arena.new(PACK, creatures, options)
  store:dispatch(A.start(order, talus.keys(creatures)))
  return store, entities
end

local function play(store, count, cost)
  local ids = {}
  for i = 1, count do
    ids[i] = store:dispatch(A.next(cost)) or "-"
  end
  return table.concat(ids)
end

--- The same order by a search of everyone, in twelfths of a round.
local function newModel()
  local model = { members = {}, now = 0, joined = 0 }
  function model.join(id, initiative, speed)
    model.joined = model.joined + 1
    local at = not model.current and 0 or speed and model.now + 12 / speed or (math.floor(model.now / 12) + 1) * 12
    model.members[id] = { at = at, initiative = initiative, position = model.joined, speed = speed }
  end
  function model.next(cost)
    local last, best = model.members[model.current or ""], nil
    if last then
      last.at = last.speed and model.now + 12 * cost / last.speed or (math.floor(model.now / 12) + 1) * 12
    end
    local function rank(id)
      return model.members[id].at * 1e6 - model.members[id].initiative * 1e3 + model.members[id].position
    end
    for id in pairs(model.members) do
      if not best or rank(id) < rank(best) then best = id end
    end
    model.current, model.now = best, model.members[best].at
    return best
  end
  return model
end

return {
  ["by rounds, the highest initiative goes first, and a tie to whoever joined first"] = function()
    local store = start("level", { a = { level = 2 }, b = { level = 5 }, c = { level = 2 } })
    lu.assertEquals(
      { play(store, 4, 9), Turns.selectors.waiting(store:getState()), Turns.selectors.round(store:getState()) },
      { "bacb", { "a", "c" }, 2, true }
    )
    store = arena.new(PACK, { a = {}, b = {} }, { slices = { Turns.slice } })
    lu.assertOdds(store, function(dispatch)
      dispatch(A.start("rolled", { "b", "a" }))
      return dispatch(A.next())
    end, nil, { a = 0.25, b = 0.75 })
  end,

  ["the order agrees with a search of everyone, as creatures join, die and leave, through saves"] = function()
    for seed = 1, 25 do
      local random, model, count = talus.generator(seed), newModel(), 0
      local store = arena.new(PACK, nil, { slices = { Turns.slice } })
      local function join()
        count = count + 1
        local id, initiative, speed =
          "c" .. count, random.int(1, 3), seed % 3 > 0 and random.pick { 0.5, 1, 2, 3, 4 } or nil
        store:dispatch(World.spawn { id = id })
        store:dispatch(A.join(id, { initiative = initiative, speed = speed }))
        model.join(id, initiative, speed)
      end
      join()
      join()
      for step = 1, 60 do
        local cost, choice, id = random.int(1, 2), random.int(1, 8), "c" .. random.int(2, count)
        lu.assertEquals(store:dispatch(A.next(cost)), model.next(cost))
        if choice <= 2 then join() end
        if choice == 3 and model.members[id] then
          store:dispatch(random.pick { arena.hit(nil, id, 50), A.leave(id), World.despawn(id) })
          model.members[id] = nil
        end
        if step % 20 == 0 then store:restore(store:save()) end
      end
    end
  end,

  ["undos, redos and failed dispatches leave the order that a fresh store finds in the save"] = function()
    for seed = 1, 12 do
      local random, creatures = talus.generator(seed), {}
      for i = 1, seed * 2 do
        creatures["c" .. i] = {}
      end
      local ids, store = talus.keys(creatures), start(seed % 2 == 0 and "timed" or "rolled", creatures, { history = 9 })
      play(store, 9)
      local function anyAction()
        local id, choice = random.pick(ids), random.int(1, 8)
        return choice == 1 and A.join(id, { initiative = random.int(-1, 1), speed = random.int(1, 3) })
          or choice == 2 and A.leave(id)
          or choice == 3 and random.int(1, 4) == 1 and A.start("level", ids)
          or A.next()
      end
      for _ = 1, 40 do
        local choice = random.int(1, 5)
        if choice == 1 then store:undo() end
        if choice == 2 then store:redo() end
        store:dispatch(choice > 2 and anyAction() or nil)
        pcall(store.dispatch, store, function(dispatch)
          dispatch(anyAction())
          dispatch(A.next())
          error "undone"
        end)
        local fresh = start()
        fresh:restore(store:save())
        local function look(each)
          return each:preview(function(dispatch) return dispatch(A.next()), dispatch(A.next()) end)
        end
        lu.assertEquals({ look(store) }, { look(fresh) })
      end
    end
  end,

  ["whatever has been put in the slice, taking turns ends, or raises"] = function()
    local fields = { "round", "isInRound", "time", "current", "cost", "joined", "queue", "paces" }
    local values = { -1, 0.5, 2 ^ 53, "a", true, {}, { 1 }, { a = 1, b = {} }, { a = { "x", {} }, z = { -9 } } }
    local put = talus.dsl.link(
      "effects",
      function() return { { put = { ["in"] = B.ref { "turns" }, key = B.ref "key", value = B.ref "value" } } } end
    )
    for _, field in ipairs(fields) do
      for _, value in ipairs(values) do
        local store = start(nil, nil, { limits = { steps = 20000 } })
        store:dispatch(talus.dsl.actions.run(put, { key = field, value = value }))
        for _, action in ipairs { A.next(), A.join "c", A.next(), A.finish(), A.advance() } do
          local ok, result = pcall(store.dispatch, store, action)
          lu.assertTrue(ok and (result == nil or type(result) == "string") or talus.isError(result), field)
        end
      end
    end
  end,

  ["takeTurns stops as soon as its while fails, whatever that reads"] = function()
    local asked = 0
    local function isEarly()
      asked = asked + 1
      return asked < 6
    end
    local dialect = talus.dsl.extend { operators = { isEarly = { gives = "boolean", value = isEarly } } }
    local isNotC = talus.dsl.link("predicate", function() return B.ne(B.ref({ "turns", "current" }, false), "c") end)
    for _, case in ipairs {
      { "ab", test = function(call) return call(isNotC) end },
      { "abca", test = function() return B.lt(B.ref "purse", 4) end },
      { "abcabc", test = function() return true end, lastRound = 2 },
      { "abc", test = function() return true end, ["until"] = "round" },
      { "a", test = function() return true end, ["until"] = "turn" },
      { "ab", test = function(call) return call(dialect.predicate { isEarly = {} }) end },
    } do
      local store, ids = start(), ""
      store:onAction("act", function(_, _, action) ids = ids .. action.id end)
      local act = { { dispatch = B.object { type = "act", id = B.ref "actor.id" } } }
      act[2] = case[1] == "abca" and B.adjustCurrency { amount = 1 } or nil
      store:dispatch(talus.dsl.actions.run(talus.dsl.link("effects", function(call)
        local turns =
          { ["while"] = case.test(call), ["do"] = act, ["until"] = case["until"], lastRound = case.lastRound }
        return { { takeTurns = turns } }
      end)))
      lu.assertEquals(ids, case[1])
    end
  end,

  ["turns that never end pass the limit, and with no slice they say what is missing"] = function()
    local forever = talus.dsl.actions.run(
      talus.dsl.link("effects", function() return { { takeTurns = { ["while"] = true, ["do"] = {} } } } end)
    )
    support.refuses(start(nil, {}, { limits = { steps = 5000 } }), forever, "limit_exceeded", "steps")
    support.refuses(talus.createStore(), forever, "program_error", "add Turns.slice")
  end,

  ["a round's tick does the same whether or not it is seen as an action"] = function()
    local ticks, seen, unseen = 0, start(), start()
    seen:onAction("talus/tick", function() ticks = ticks + 1 end)
    for _, store in ipairs { seen, unseen } do
      store:dispatch(afflict("a", "a", "hasted", 2))
      play(store, 10)
    end
    lu.assertEquals({ ticks, seen:hash(), support.texts(seen) }, { 3, unseen:hash(), support.texts(unseen) })
  end,

  ["a cost that is set counts once, for the open turn, and must be a number from 0"] = function()
    local function costing(cost) return talus.dsl.actions.run(Turns.programs.setCost, { cost = cost }) end
    local store = start("timed", { a = {}, b = {} })
    store:dispatch(costing(9))
    lu.assertEquals(play(store, 3), "aba")
    store:dispatch(costing(3))
    lu.assertEquals(play(store, 6), "bbbaba")
    store:dispatch(costing(-1))
    support.refuses(store, A.next(), "program_error", "a number from 0, not -1")
  end,

  ["a game's thunk for start finds the order empty, though its slice is listed first"] = function()
    local pets = { name = "pets", thunks = { [Turns.types.START] = function(dispatch) dispatch(A.join "pet") end } }
    local store = arena.new(PACK, { hero = {}, pet = {} }, { slices = { pets, Turns.slice } })
    store:dispatch(A.start(nil, { "hero" }))
    lu.assertEquals(Turns.selectors.waiting(store:getState()), { "pet", "hero" })
  end,

  ["a change of speed shortens the wait that is left, and a speed of 0 holds it"] = function()
    local store = start("timed", { a = {}, b = {} })
    lu.assertEquals(play(store, 2), "ab")
    store:dispatch(afflict(nil, "a", "hasted", nil, 3))
    lu.assertEquals(play(store, 5), "aaaab")
    store:dispatch(afflict(nil, "a", "hasted", nil, -1))
    lu.assertEquals({ Turns.selectors.waiting(store:getState()), play(store, 2) }, { {}, "bb" })
    -- It had a quarter of a round left at a speed of 4, which is a whole round at 1.
    store:dispatch(afflict(nil, "a", "hasted", nil, 0))
    lu.assertEquals(play(store, 3), "aba")
  end,

  ["with nobody waiting, next lets one round pass and gives nil"] = function()
    local store = start(nil, {})
    lu.assertEquals({ play(store, 2), store:getState().clock.turn }, { "--", 2 })
  end,

  ["rounds and turns have their events, each resolved before the next, and then the clock ticks"] = function()
    local store, heard = start(nil, { a = {}, b = {} }), {}
    for _, name in ipairs { "roundStarted", "turnStarted", "turnEnded", "roundEnded" } do
      store:onEvent(
        "turns/" .. name,
        function(_, getState, event)
          heard[#heard + 1] = ("%s %s %d %d"):format(
            name,
            event.data.target or "-",
            event.data.round,
            getState().clock.turn
          )
        end
      )
    end
    play(store, 3)
    lu.assertEquals(heard, {
      "roundStarted - 1 0",
      "turnStarted a 1 0",
      "turnEnded a 1 0",
      "turnStarted b 1 0",
      "turnEnded b 1 0",
      "roundEnded - 1 0",
      "roundStarted - 2 1",
      "turnStarted a 2 1",
    })
  end,

  ["until the start of your next turn, cast by the last of a round, lasts through everyone else's turn"] = function()
    local store, entities = start()
    play(store, 3)
    store:dispatch(afflict("c", "a", "marked", 1))
    local lasted = {}
    for i = 1, 3 do
      lasted[i] = store:dispatch(A.next()) .. tostring(entities.a.conditions.marked)
    end
    lu.assertEquals({ lasted, store:getState().world.bearers }, { { "a1", "b1", "cnil" } })
  end,

  ["each dose ticks in its own source's turn, and in its bearer's once that source is dead"] = function()
    local store, entities = start()
    store:dispatch(afflict("a", "c", "bleeding", 2, 1))
    store:dispatch(afflict("b", "c", "bleeding", 2, 10))
    local left = {}
    for i = 1, 6 do
      if i == 4 then store:dispatch(arena.hit(nil, "b", 50)) end
      left[i] = store:dispatch(A.next()) .. entities.c.res.hp
      store:restore(store:save())
    end
    lu.assertEquals({ left, entities.c.conditions.bleeding }, { { "a50", "b49", "c39", "a29", "c28", "a28" } })
  end,

  ["a condition from one who has no turns ticks in its bearer's"] = function()
    local store, entities = start()
    store:dispatch(World.spawn { id = "statue" })
    store:dispatch(afflict("statue", "b", "marked", 1))
    store:dispatch(afflict("c", "a", "marked", 1))
    store:dispatch(A.leave "c")
    lu.assertEquals({ play(store, 1), entities.a.conditions.marked, entities.b.conditions.marked }, { "a", nil, 1 })
    lu.assertEquals({ play(store, 1), entities.b.conditions.marked }, { "b" })
  end,

  ["a stunned creature loses its turn, and one that dies as its turn starts does not act"] = function()
    local store = start()
    store:dispatch(afflict(nil, "a", "stunned", 1))
    store:dispatch(afflict(nil, "b", "poisoned"))
    lu.assertEquals(play(store, 3), "cac")
  end,

  ["a trait hears its owner's turns, and as any the rounds"] = function()
    local pack = arena.withTraits {
      owl = {
        { on = "turns/turnStarted", ["then"] = { mark "t" } },
        { on = "turns/roundEnded", as = "any", ["then"] = { mark "r" } },
      },
    }
    local store = arena.new(pack, { a = {}, owl = "owl" }, { slices = { Turns.slice } })
    store:dispatch(A.start(nil, { "a", "owl" }))
    play(store, 4)
    lu.assertEquals(arena.trail(store), "trt")
  end,

  ["a reaction may stop the order at any of its events"] = function()
    for _, name in ipairs { "roundStarted", "turnStarted", "turnEnded", "roundEnded" } do
      local store = start(nil, { a = {} })
      local stop
      stop = store:onEvent("turns/" .. name, function(dispatch)
        stop()
        dispatch(A.stop())
      end)
      lu.assertStrMatches(play(store, 3), "a?%-%-%-?")
    end
  end,

  ["mistakes raise, and change nothing"] = function()
    local store = start()
    support.refuses(store, A.join "nobody", "invalid_action", 'there is no entity "nobody"')
    support.refuses(store, A.join("a", { sped = 2 }), "invalid_action", 'did you mean "speed"')
    support.refuses(store, A.start "levle", "invalid_argument", 'did you mean "level"')
    support.refuses(store, A.next(-1), "invalid_action", "0 or more")
    support.refuses(store, A.next, "invalid_action", "with its brackets")
  end,

  ["the programs that start and stop an order leave what the actions do, whatever went before"] = function()
    local content = arena.pack(PACK)
    for seed = 1, 20 do
      local random, hashes = talus.generator(seed), {}
      local before, after = random.pick { "level", "timed", false }, random.pick { "rolled", "timed", false }
      local turns, ids = random.int(0, 4), random.pick { {}, { "c" }, { "c", "a", "b" } }
      for i, steps in ipairs {
        { { A.start(after or nil, ids) }, { A.stop() } },
        { { Turns.programs.start(content, after or nil), { ids = ids } }, { Turns.programs.stop } },
      } do
        local store = start(before or nil, seed % 4 == 0 and {} or nil, { content = content })
        for _, id in ipairs(seed % 4 == 0 and { "a", "b", "c" } or {}) do
          store:dispatch(World.spawn { id = id })
        end
        play(store, turns)
        store:dispatch(steps[1][1], steps[1][2])
        hashes[i] = { store:hash(), play(store, 5) }
        store:dispatch(steps[2][1])
        hashes[i][3] = store:hash()
      end
      lu.assertEquals(hashes[2], hashes[1], seed)
    end
  end,

  ["the program that starts an order passes over whoever is not there"] = function()
    local content = arena.pack(PACK)
    local store = start(nil, nil, { content = content })
    store:dispatch(Turns.programs.start(content, "level"), { ids = { "nobody", "c" } })
    lu.assertEquals(play(store, 2), "cc")
    store:dispatch(Turns.programs.start(content, "timed"), { ids = { "b", "nobody" } })
    local turns = store:getState().turns
    lu.assertEquals({ talus.keys(turns.queue), talus.keys(turns.paces) }, { { "b" }, { "b" } })
    support.raises("invalid_argument", 'did you mean "timed"?', Turns.programs.start, content, "timid")
    support.raises("invalid_argument", "takes a pack", Turns.programs.start, "timed")
  end,
}
