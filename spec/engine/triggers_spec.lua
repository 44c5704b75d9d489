-- Conditions, traits and procs: what the world runs by itself.
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, World, ACTOR = talus.dsl.build, talus.world.actions, world.ACTOR
local apply, afflict, hurt, mark = world.apply, world.afflict, world.hurt, world.mark
local BROKEN = { mark "lost", B.heal { target = ACTOR, amount = B.div(1, 0) } }

local function withConditions(list, options) return world.new({ rules = { conditions = list } }, options) end

--- Bo has an ancestry with those traits.
local function withTraits(traits, options)
  local store, state = world.new({ content = { ancestries = { { id = "odd", traits = traits } } } }, options)
  store:dispatch(World.spawn { id = "bo", ancestry = "odd", inventory = { rake = 1 } })
  return store, state
end

local function byBo(...) return talus.dsl.actions.apply({ ... }, "bo") end

return {
  ["a condition that is applied again follows its stacking"] = function()
    for stacking, expected in pairs {
      refresh = { 2, 5, "35" },
      extend = { 6, 5, "35" },
      stack = { 2, 8, "38" },
      ignore = { 4, 3, "3" },
    } do
      local store, state = withConditions { { id = "c", stacking = stacking, onApply = { mark(B.ref "magnitude") } } }
      store:dispatch(apply(afflict("crab", "c", 4, 3), afflict("crab", "c", 2.9, 5), afflict("crab", "c", 0)))
      local crab = state.world.entities.crab
      lu.assertEquals({ crab.conditions.c, crab.applied.c.magnitude, state.world.flags.trail }, expected, stacking)
    end
  end,

  ["one with no duration lasts until it is removed, which is no expiry"] = function()
    local store, state = withConditions { { id = "c", stacking = "extend", onExpire = { mark "expired" } } }
    store:dispatch(apply(afflict("ada", "c"), afflict("ada", "c", 1)))
    world.tick(store, 3)
    lu.assertIs(state.world.entities.ada.conditions.c, true)
    store:dispatch(apply { op = "removeCondition", target = "ada", condition = "c" })
    lu.assertEquals({ state.world.entities.ada.conditions.c, state.world.flags.trail }, {})
  end,

  ["a tick goes by entity: onTick, durations, onExpire, tick rules; and then slices"] = function()
    local function condition(id)
      return {
        id = id,
        onTick = { mark(" ", ACTOR, ":", id, B.ref("actor.conditions." .. id)) },
        onExpire = { mark(" ", id, "!") },
      }
    end
    local seen
    local store, state = world.new({
      rules = { conditions = { condition "b", condition "a" } },
      content = { ancestries = { { id = "odd", traits = { B.rule(nil, { mark " trait" }) } } } },
    }, {
      slices = {
        { name = "s", thunks = { ["talus/tick"] = function(_, getState) seen = getState().world.flags.trail end } },
      },
    })
    store:dispatch(World.spawn { id = "bo", ancestry = "odd" })
    store:dispatch(apply(afflict("crab", "a", 2), afflict("bo", "b", 1), afflict("bo", "a", 1)))
    world.tick(store)
    lu.assertEquals({ seen, state.world.entities.crab.conditions.a }, { " bo:a1 bo:b1 a! b! trait crab:a2", 1 })
  end,

  ["whoever applied a condition is the source of its ticks, and gets the kill"] = function()
    local store, state = withTraits {}
    store:dispatch(World.equip("bo", "rake"))
    store:dispatch(apply(hurt("crab", 9)))
    store:dispatch(byBo(afflict("crab", "burning")))
    lu.assertEquals(
      world.events(store, talus.actions.tick())[2],
      { "died", { target = "crab", amount = 1, damageType = "fire", source = "bo", cause = "burning" } }
    )
    lu.assertEquals(state.world.purse, 5)
  end,

  ["onExpire can apply its condition again"] = function()
    local store, state =
      withConditions { { id = "c", onExpire = { B.applyCondition { target = ACTOR, condition = "c", duration = 3 } } } }
    store:dispatch(apply(afflict("ada", "c", 1)))
    world.tick(store)
    lu.assertEquals(state.world.entities.ada.conditions.c, 3)
  end,

  ["a trigger fires for its owner alone, from the queue, before reactions"] = function()
    local store, state = withTraits {
      B.rule(B.gt(B.ref "event.amount", 1), { mark(world.TARGET, B.ref "target.res.hp") }, "world/damaged"),
    }
    local seen = {}
    store:onEvent("world/damaged", function() seen[#seen + 1] = state.world.flags.trail or "" end)
    store:dispatch(apply(hurt("crab", 2)))
    store:dispatch(byBo(hurt("crab", 2), hurt("crab", 1)))
    lu.assertEquals(seen, { "", "crab5", "crab5" })
  end,

  ["a proc fires only while its item is equipped"] = function()
    local store, state = withTraits {}
    store:dispatch(byBo(hurt("crab", 99)))
    lu.assertEquals(state.world.purse, 0)
    store:dispatch(World.equip("bo", "rake"))
    store:dispatch(byBo(hurt("ada", 99)))
    lu.assertEquals(state.world.purse, 5)
  end,

  ["a game's own event fires a trigger too"] = function()
    local store, state = withTraits { B.rule(nil, { mark(B.ref "event.word") }, "door/opened") }
    store:dispatch(talus.actions.emit("door/opened", { source = "bo", word = "creak" }))
    store:dispatch(talus.actions.emit("door/opened", "no table"))
    lu.assertEquals(state.world.flags.trail, "creak")
  end,

  ["a trigger or a hook that causes itself fails with its chain, and changes nothing"] = function()
    local store = withTraits(
      { B.rule(nil, { B.emit { event = "echo" } }, "echo") },
      { limits = { dispatches = 1000 }, onRuleError = error }
    )
    support.refuses(
      store,
      byBo { op = "emit", event = "echo" },
      "limit_exceeded",
      "trigger on echo > trigger on echo > trait of odd"
    )
    store = withConditions { { id = "c", onApply = { B.applyCondition { target = ACTOR, condition = "c" } } } }
    support.refuses(store, apply(afflict("ada", "c")), "limit_exceeded", "onApply of c > onApply of c")
  end,

  ["a rule that fails, fails its transaction"] = function()
    local err =
      support.refuses(withTraits { B.rule(nil, BROKEN) }, talus.actions.tick(), "program_error", "divide by zero")
    lu.assertEquals(
      { err.chain, err.path },
      { { "talus/tick", "trait of odd" }, "content.ancestries.0.traits.0.then.1.heal.amount.div" }
    )
  end,

  ["with onRuleError it is rolled back alone"] = function()
    local failures = {}
    local function report(err) failures[#failures + 1] = err.chain[#err.chain] end
    local late = { mark "lost", B.adjustCurrency { amount = 2 ^ 53 }, B.adjustCurrency { amount = 2 ^ 53 } }
    local store, state = withTraits(
      { B.rule(nil, late), B.rule(nil, { mark "kept" }), B.rule(nil, BROKEN, "world/healed") },
      { onRuleError = report }
    )
    world.tick(store)
    store:dispatch(byBo(hurt("ada", 3), { op = "heal", target = "ada", amount = 1 }))
    lu.assertEquals({ state.world.flags.trail, state.world.purse, state.world.entities.ada.res.hp }, { "kept", 0, 10 })
    lu.assertEquals(failures, { "trait of odd", "trait of odd" })
    lu.assertFalse(
      store:dispatch(talus.actions.attempt(talus.dsl.actions.run(talus.dsl.effects(BROKEN), { actor = "bo" })))
    )
    lu.assertEquals(#failures, 3)
  end,

  ["with onRuleError a maximum that fails can't keep a condition from expiring"] = function()
    local focus, failures = { id = "focus", max = B.div(3, B.ref("flags.divisor", 1)) }, 0
    local store, state = world.new(
      { rules = { resources = { focus } } },
      { onRuleError = function() failures = failures + 1 end }
    )
    store:dispatch(apply(afflict("ada", "afraid", 1), { op = "setFlag", flag = "divisor", value = 0 }))
    world.tick(store)
    lu.assertEquals({ failures, state.world.entities.ada.conditions.afraid }, { 1 })
  end,

  ["with onRuleError a maximum that fails gives its memory back once"] = function()
    local long = { length = { concat = { ("x"):rep(10000) } } }
    local focus, failures = { id = "focus", max = B.div(long, B.ref("flags.divisor", 1)) }, 0
    local store, state = world.new(
      { rules = { resources = { focus } } },
      { onRuleError = function() failures = failures + 1 end }
    )
    store:dispatch(apply { op = "setFlag", flag = "divisor", value = 0 })
    store:dispatch(function(dispatch)
      dispatch(apply(afflict("ada", "afraid", 1)))
      dispatch(apply(hurt("ada", 1)))
    end)
    lu.assertEquals({ failures, state.world.entities.ada.res.hp }, { 1, 11 })
  end,

  ["a hook may despawn its own bearer"] = function()
    local function vanish(args) return { { op = "dispatch", action = World.despawn(args.id) } } end
    local dialect =
      talus.dsl.extend { effects = { vanish = { fields = { { name = "id", type = "entity" } }, intents = vanish } } }
    local gone = { { vanish = { id = ACTOR } }, B.heal { target = ACTOR, amount = 1 } }
    for _, hook in ipairs { "onApply", "onTick", "onExpire" } do
      local content =
        world.pack({ rules = { conditions = { { id = "a", [hook] = gone }, { id = "b", [hook] = gone } } } }, dialect)
      local store, state = world.new(nil, { content = content })
      store:dispatch(apply(afflict("ada", "a", 1), afflict("ada", "b", 1), afflict("crab", "burning")))
      world.tick(store)
      lu.assertEquals({ talus.keys(state.world.entities), state.world.entities.crab.res.hp }, { { "crab" }, 9 })
    end
  end,

  ["a condition given during a tick lasts as long whatever the ids"] = function()
    for _, stacking in ipairs { "refresh", "extend", "stack", "ignore" } do
      for had = 0, 3 do
        local turns = {}
        for i, victim in ipairs { "abe", "zed" } do
          local daze = B.applyCondition { target = victim, condition = "dazed", duration = 2 }
          local store, state =
            withConditions { { id = "dazed", stacking = stacking }, { id = "glare", onTick = { daze } } }
          store:dispatch(World.spawn { id = victim })
          store:dispatch(apply(afflict("crab", "glare", 1), afflict(victim, "dazed", had)))
          world.tick(store)
          turns[i] = state.world.entities[victim].conditions.dazed
        end
        local left = math.max(had - 1, 0)
        local expected = stacking == "extend" and left + 2 or stacking == "ignore" and left > 0 and left or 2
        lu.assertEquals(turns, { expected, expected }, stacking .. had)
      end
    end
  end,

  ["what is given or spawned during a tick first acts in the next"] = function()
    local function summon() return { { op = "dispatch", action = World.spawn { id = "zoe", ancestry = "loud" } } } end
    local dialect = talus.dsl.extend { effects = { summon = { intents = summon } } }
    local conditions = {
      { id = "call", onTick = { { summon = {} }, B.applyCondition { target = "crab", condition = "itch" } } },
      { id = "itch", onTick = { mark "itch " } },
    }
    local ancestries = { { id = "loud", traits = { { ["then"] = { mark "shout" } } } } }
    local content = world.pack({ rules = { conditions = conditions }, content = { ancestries = ancestries } }, dialect)
    local store, state = world.new(nil, { content = content })
    store:dispatch(apply(afflict("ada", "call", 1)))
    world.tick(store)
    lu.assertNil(state.world.flags.trail)
    world.tick(store)
    lu.assertEquals(state.world.flags.trail, "itch shout")
  end,

  ["a queued rule reads the last values of entities that have been despawned"] = function()
    local seen = mark(
      B.ref "actor.inventory.rake",
      B.ref "target.name",
      B.ref "target.max.hp",
      B.ref "target.rank",
      B.cond(B.exists "target", "here", "gone")
    )
    local words = { seen, B.heal { target = world.TARGET, amount = 1 } }
    local function forget(ranks, action) ranks[action.id] = nil end
    local rank = { name = "rank", scope = "entity", initial = { crab = 4 }, on = { ["world/despawn"] = forget } }
    local store, state = withTraits({ { on = "world/died", ["then"] = words } }, { slices = { rank } })
    store:dispatch(function(dispatch)
      dispatch(byBo(hurt("crab", 99)))
      dispatch(World.despawn "crab")
      dispatch(World.despawn "bo")
    end)
    lu.assertEquals(state.world.flags.trail, "1Brine Crab104gone")
    lu.assertNil(state.world.entities.crab)

    store:dispatch(World.spawn { id = "bo", ancestry = "odd", inventory = { rake = 1 } })
    local echo = talus.dsl.expression(B.ref("target.name", "forgotten"))
    lu.assertEquals(echo:evaluate({ target = "crab" }, state), "forgotten")
  end,
}
