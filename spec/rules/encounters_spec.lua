local Encounters = require "talus.rules.encounters"
local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local A, B, S = Encounters.actions, talus.dsl.build, Encounters.selectors
local ACTOR, TARGET, damage = arena.ACTOR, arena.TARGET, arena.damage

local STARTER = talus.content.load "content/starter"

--- Creatures have as many hp as their level, from 2.
local function pack(encounter, monsters, abilities)
  encounter.id = "e"
  local all = {
    { id = "jab", check = "coin", onUse = { damage(TARGET, 2) } },
    { id = "smite", time = 2, onUse = { damage(TARGET, 2) } },
  }
  for _, ability in ipairs(abilities or {}) do
    all[#all + 1] = ability
  end
  local kinds = {
    { id = "brute", behaviour = { { use = "jab" } } },
    { id = "hero", abilities = { "jab" } },
    { id = "post", behaviour = { { use = "jab", when = false } } },
  }
  for _, monster in ipairs(monsters or {}) do
    kinds[#kinds + 1] = monster
  end
  return {
    rules = { checks = { { id = "coin", roll = "1d2", against = 2 } }, turnOrders = { { id = "timed", speed = 1 } } },
    content = { abilities = all, monsters = kinds, encounters = { encounter } },
  }
end

local function side(id, monster, level, count)
  return { id = id, members = { { monster = monster, level = level, count = count } } }
end

local function start(data, options, startOptions)
  options = options or {}
  options.slices = Encounters.slices
  local store, entities = arena.new(data, nil, options)
  store:dispatch(A.start("e", startOptions))
  return store, entities
end

local function winners(store) return store:odds(A.playTurn(), S.winner, { repeatUntil = S.winner }).p end

local function skirmish(seed, options)
  options = options or {}
  options.content, options.slices, options.seed = STARTER, Encounters.slices, seed
  local store = talus.createStore(options)
  store:dispatch(A.start "skirmish")
  return store
end

--- A fight with thorns, armour, doses, a blast and a random aim, in which every name and list can be changed.
local function tangle(name, isReversed)
  local function list(items)
    local ordered = {}
    for i, item in ipairs(items) do
      ordered[isReversed and #items + 1 - i or i] = item
    end
    return ordered
  end
  local AMOUNT, weakest = B.ref "intent.amount", B.select("enemies", { least = B.ref "it.res.hp", random = true })
  local function give(condition) return B.applyCondition { target = TARGET, condition = name(condition), duration = 2 } end
  local function fighter(id, use, traits)
    return { id = name(id), traits = traits, behaviour = { { use = name(use), target = weakest } } }
  end
  local function member(id, level) return { monster = name(id), level = level } end
  return {
    rules = {
      rounding = B.floor(B.ref "value"),
      checks = { { id = name "coin", roll = "1d2", against = 2 } },
      turnOrders = { { id = name "order", initiative = B.ref "actor.level" } },
      conditions = list {
        { id = name "bleed", stacking = "separate", onTick = { damage(ACTOR, 1) } },
        { id = name "soft", ticks = "sourceTurnStart", damageInteractions = { { multiplier = 2 } } },
        { id = name "hard", damageInteractions = { { multiplier = 0.5 } } },
      },
    },
    content = {
      abilities = list {
        { id = name "cut", check = name "coin", onUse = { damage(TARGET, 3), give "bleed" }, onFail = { give "hard" } },
        {
          id = name "blast",
          targeting = "allEnemies",
          simultaneous = true,
          let = { n = B.roll "1d2" },
          onUse = { damage(TARGET, B.ref "n"), give "soft" },
        },
      },
      monsters = list {
        fighter(
          "knight",
          "cut",
          list {
            { before = "damage", as = "target", priority = 1, set = { amount = B.sub(AMOUNT, 1) } },
            { before = "damage", as = "target", set = { amount = B.min(AMOUNT, 3) } },
          }
        ),
        fighter("mage", "blast"),
        fighter("bush", "cut", { { on = "world/damaged", as = "target", ["then"] = { damage(arena.SOURCE, 1) } } }),
        fighter("wolf", "cut"),
      },
      encounters = {
        {
          id = "e",
          order = name "order",
          maxRounds = 3,
          sides = list {
            { id = "us", members = list { member("knight", 7), member("mage", 6) } },
            { id = "them", members = list { member("bush", 5), member("wolf", 8) } },
          },
        },
      },
    },
  }
end

return {
  ["the order starts with those who are still there, and is empty at the end"] = function()
    local store = start(pack { sides = { side("a", "brute", 1, 2), side("b", "brute", 1, 1) } })
    local seen = {}
    local function note(_, getState) seen[#seen + 1] = talus.keys(getState().turns.queue) end
    store:onEvent("encounters/started", note)
    store:onEvent("encounters/ended", note)
    store:dispatch(talus.world.actions.despawn "brute_2")
    store:dispatch(A.play())
    lu.assertEquals(seen, { { "brute_1", "brute_3" }, {} })
  end,

  ["of two who each kill on a coin, the first wins two in three, and a cap makes draws"] = function()
    local sides = { side("a", "brute", 2), side("b", "brute", 2) }
    lu.assertAlmostEquals(winners(start(pack { sides = sides })).a, 2 / 3, 1e-8)
    lu.assertEquals(
      winners(start(pack { sides = sides, maxRounds = 2 })),
      { a = 1 / 2 + 1 / 8, b = 1 / 4 + 1 / 16, draw = 1 / 16 }
    )
  end,

  ["renaming every id and reordering every list changes no probability"] = function()
    local function mirrored(id)
      return (id:gsub("%a", function(letter) return string.char(219 - letter:byte()) end))
    end
    local function ending(state)
      local outcome = S.outcome(state)
      return ("%s %d %d %d"):format(outcome.winner, outcome.rounds, outcome.survivors.us, outcome.survivors.them)
    end
    local function odds(...) return start(tangle(...)):odds(A.playTurn(), ending, { repeatUntil = S.winner }).p end
    local usual = odds(tostring, false)
    lu.assertTrue(#talus.keys(usual) > 4)
    lu.assertAlmostEquals(odds(mirrored, false), usual, 1e-12)
    lu.assertAlmostEquals(odds(tostring, true), usual, 1e-12)
  end,

  ["turn by turn, round by round or all at once, watched or not, it is the same fight"] = function()
    local function through()
      return function(next) return next end
    end
    for seed = 1, 4 do
      local whole = skirmish(seed)
      local winner = whole:dispatch(A.play())
      for action, store in pairs {
        [A.playTurn()] = skirmish(seed),
        [A.playRound()] = skirmish(seed),
        [A.play()] = skirmish(seed, { middleware = { through } }),
      } do
        local count = 0
        repeat
          count = count + 1
          store:restore(store:save())
        until store:dispatch(action)
        lu.assertEquals(
          { store:hash(), support.texts(store), store:dispatch(action) },
          { whole:hash(), support.texts(whole), winner }
        )
        if action.type == Encounters.types.PLAY_ROUND then
          lu.assertEquals(count, S.outcome(store:getState()).rounds)
        end
      end
    end
  end,

  ["members are numbered, equipped and full, and those who are there already take part"] = function()
    local data = pack {
      sides = {
        { id = "party" },
        { id = "b", members = { { monster = "brute", count = 2, equipment = { "helm" }, inventory = { helm = 1 } } } },
      },
    }
    data.content.items = { { id = "helm", slot = "head", modifiers = { bonus = 5 } } }
    data.rules.derivedStats, data.rules.resources =
      { { id = "bonus", formula = 0 } }, { { id = "hp", max = B.add(10, B.ref "actor.derived.bonus") } }
    local store, entities = arena.new(data, { ada = "post", onlooker = "brute" }, { slices = Encounters.slices })
    store:dispatch(talus.world.actions.spawn { id = "bo", from = "post", party = true })
    store:dispatch(A.start "e")
    lu.assertEquals(
      { entities.brute_2.name, entities.brute_2.res.hp, store:getState().world.inventory.brute_2.helm, store:draws() },
      { "brute 2", 15, 2, 0 }
    )
    local turns = {}
    store:onEvent("turns/turnStarted", function(_, _, event) turns[#turns + 1] = event.data.source end)
    store:dispatch(A.playRound())
    lu.assertEquals(turns, { "bo", "brute_1", "brute_2" })
  end,

  ["a side can win by holding out, and the last of three wins"] = function()
    local sides = { side("a", "post", 2), side("b", "post", 2) }
    sides[2].winsWhen = B.gte(B.ref "world.turn", 3)
    local store = start(pack { sides = sides })
    lu.assertEquals(world.events(store, A.play())[1], { "encounters/started", { encounter = "e" } })
    lu.assertEquals(
      { S.outcome(store:getState()), support.texts(store) },
      { { winner = "b", rounds = 3, survivors = { a = 1, b = 1 } }, { "Victory for b" } }
    )
    lu.assertAlmostEquals(
      winners(start(pack { sides = { side("a", "post", 2), side("b", "post", 2), side("c", "brute", 2) } })).c,
      1,
      1e-8
    )
  end,

  ["it ends with the blow that decides it, before any poison; and if that fells both, it is a draw"] = function()
    local poison = B.applyCondition { target = ACTOR, condition = "doomed" }
    local data = pack(
      { sides = { side("a", "martyr", 2), side("b", "post", 2) } },
      { { id = "martyr", behaviour = { { use = "last" } } } },
      { { id = "last", onUse = { poison, damage(TARGET, 2) } } }
    )
    data.rules.conditions = { { id = "doomed", ticks = "turnEnd", onTick = { damage(ACTOR, 9) } } }
    lu.assertEquals(start(data):dispatch(A.play()), "a")
    data.content.monsters[3].traits = { { on = "world/died", as = "target", ["then"] = { damage(arena.SOURCE, 9) } } }
    lu.assertEquals(start(data):dispatch(A.play()), "draw")
  end,

  ["a summons fights from the next round, by its own behaviours"] = function()
    local summon = {
      id = "summon",
      targeting = "self",
      cooldown = 99,
      onUse = { B.spawn { from = "angel", side = B.ref "actor.side" } },
    }
    local monsters =
      { { id = "priest", behaviour = { { use = "summon" } } }, { id = "angel", behaviour = { { use = "smite" } } } }
    local store = start(pack({ sides = { side("a", "priest", 2), side("b", "post", 4) } }, monsters, { summon }))
    store:dispatch(A.play())
    lu.assertEquals(S.outcome(store:getState()), { winner = "a", rounds = 3, survivors = { a = 2, b = 0 } })
  end,

  ["a behaviour drinks what it carries, once it is hurt, and what a creature does has it as its source"] = function()
    local drinker = {
      id = "drinker",
      behaviour = { { useItem = "tonic", when = B.lt(B.ref "target.res.hp", 9) }, { use = "smite" } },
    }
    local data = pack({ maxRounds = 3, sides = { side("a", "drinker", 9), side("b", "drinker", 9) } }, { drinker })
    data.content.items = { { id = "tonic", consumable = true, onUse = { B.heal { target = TARGET, amount = 1 } } } }
    data.content.encounters[1].sides[2].members[1].inventory = { tonic = 1 }
    local store, entities = start(data)
    local sources = {}
    store:onEvent("world/damaged", function(_, _, event) sources[#sources + 1] = event.data.source:sub(-1) end)
    store:dispatch(A.play())
    lu.assertEquals({ arena.health(entities), table.concat(sources) }, { { drinker_1 = 5, drinker_2 = 4 }, "11212" })
  end,

  ["by time, an ability that takes two turns is used half as often, by a player too"] = function()
    for _, players in ipairs { {}, { "a" } } do
      local data = pack(
        { order = "timed", sides = { side("a", "angel", 2), side("b", "post", 6) } },
        { { id = "angel", behaviour = { { use = "smite" } } } }
      )
      local store = start(data, nil, { players = players })
      store:dispatch(A.play())
      lu.assertEquals(S.outcome(store:getState()).rounds, 5)
    end
  end,

  ["a creature with no behaviour is asked what and on whom, through undo, a save and a recording"] = function()
    local data = pack { sides = { side("a", "hero", 9), side("b", "post", 2, 2) } }
    data.content.items = { { id = "tonic", consumable = true, onUse = { B.heal { target = TARGET, amount = 1 } } } }
    data.content.encounters[1].sides[1].members[1].inventory = { tonic = 1 }
    local store = start(data, { history = 9, seed = 2 })
    local recording = store:record()
    store:dispatch(A.playTurn())
    lu.assertEquals(
      store:pending(),
      { who = "a", name = "ability", options = { "jab", "tonic" }, data = { actor = "hero_1" } }
    )
    store:dispatch(talus.actions.answer "tonic")
    lu.assertNil(store:getState().world.inventory.hero_1.tonic)
    store:undo()
    store:dispatch(talus.actions.answer "jab")
    lu.assertEquals(
      store:pending(),
      { who = "a", name = "target", options = { "post_2", "post_3" }, data = { actor = "hero_1", ability = "jab" } }
    )
    local twin, replayer = start(data), start(data, { history = 9 })
    twin:restore(store:save())
    for _, each in ipairs { store, twin } do
      each:dispatch(talus.actions.answer "post_3")
    end
    replayer:replay(recording:text())
    lu.assertEquals(
      { twin:hash(), replayer:hash(), support.texts(store)[1] },
      { store:hash(), store:hash(), "hero uses jab" }
    )
  end,

  ["it is solved: a hero with one sure blow uses it"] = function()
    -- The foe needs both of the hero's blows, and has one coin between them to kill with.
    local sure = { id = "sure", cooldown = 99, onUse = { damage(TARGET, 2) } }
    local store = start(
      pack(
        { maxRounds = 2, sides = { side("a", "ace", 2), side("b", "brute", 4) } },
        { { id = "ace", abilities = { "jab", "sure" } } },
        { sure }
      )
    )
    lu.assertAlmostEquals(store:solve(Encounters.goal "a").value, 1 / 4, 1e-12)
    store:setPolicy("a", talus.policies.first)
    lu.assertAlmostEquals(winners(store).a, 1 / 8, 1e-12)
  end,

  ["mistakes are faults or errors that say what to do"] = function()
    local two = { side("a", "brute"), side("b", "brute") }
    support.contains(
      arena.faults(pack { sides = { two[1] } }),
      "error content.encounters.0.sides: an encounter needs two sides"
    )
    support.contains(arena.faults(pack { sides = { two[1], side("draw", "brute") } }), "rename this side")
    support.contains(arena.faults(pack { sides = { two[1], side("b", "brut") } }), 'did you mean "brute"')
    local data = pack { sides = { two[1], { id = "b", members = { { monster = "brute", equipment = { "key" } } } } } }
    data.content.items = { { id = "key" } }
    support.contains(arena.faults(data), 'put it in "inventory"')
    local store = arena.new(pack { sides = two }, nil, { slices = Encounters.slices })
    support.refuses(store, A.play(), "invalid_action", "no encounter has started")
    support.refuses(store, A.start("e", { players = { "c" } }), "invalid_action", "players[1]")
    store:dispatch(A.start "e")
    support.refuses(store, A.start "e", "invalid_action", "is not over")
    store:dispatch(A.stop())
    lu.assertNil(S.outcome(store:getState()))
    support.refuses(
      arena.new(pack { sides = two }, nil, { slices = { Encounters.slice } }),
      A.start "e",
      "missing_slice",
      "abilities"
    )
  end,
}
