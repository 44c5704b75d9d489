local Abilities = require "talus.rules.abilities"
local Skills = require "talus.rules.skills"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local B, World, actions, selectors = talus.dsl.build, talus.world.actions, Abilities.actions, Abilities.selectors

local function new(content) return world.new({ content = content }, { slices = { Abilities.slice, Skills.slice } }) end

local function denied(store, reason, ...)
  lu.assertEquals(select(2, selectors.canUse(store:getState(), ...)), reason)
  world.denied(store, actions.use(...), reason)
end

return {
  ["an ability is paid for, and then takes effect"] = function()
    local store, state = new()
    testing.forceDice(store, { 2, 3 })
    lu.assertEquals(
      world.events(store, actions.use("ada", "scald", "crab"))[1],
      { "abilities/used", { source = "ada", ability = "scald", target = "crab" } }
    )
    lu.assertEquals(
      support.texts(store),
      { "ada uses scald", "ada loses 1 focus", "Brine Crab takes 7 fire damage", "Brine Crab is burning" }
    )
    lu.assertEquals(
      { state.world.entities.ada.res.focus, selectors.costs(state, "ada", "scald") },
      { 2, { focus = 1 } }
    )
  end,

  ["each denial has its reason, spends nothing, and is foretold"] = function()
    local store = new()
    denied(store, "absent", "bo", "pinch", "crab")
    denied(store, "absent", { id = "crab", alive = true }, "pinch", "ada")
    denied(store, "unknown", "crab", "scald", "ada")
    denied(store, "no_target", "ada", "pinch")
    store:dispatch(world.apply { op = "adjustResource", target = "ada", resource = "focus", amount = -2.5 })
    denied(store, "cost", "ada", "scald", "crab")
    store:dispatch(World.setAttribute("ada", "might", 13))
    denied(store, "gate", "ada", "bellow")
    store:dispatch(world.apply(world.hurt("crab", 99)))
    denied(store, "no_target", "ada", "pinch", "crab")
    denied(store, "dead", "crab", "pinch", "ada")
    support.refuses(store, actions.use("ada", "scold"), "invalid_argument", 'did you mean "scald"?')
  end,

  ["a cooldown of two lasts two ticks"] = function()
    local store, state = new()
    lu.assertTrue((store:dispatch(actions.use("ada", "bellow"))))
    world.tick(store)
    lu.assertEquals(selectors.cooldown(state, "ada", "bellow"), 1)
    denied(store, "cooldown", "ada", "bellow")
    world.tick(store)
    lu.assertTrue(selectors.canUse(state, "ada", "bellow"))
  end,

  ["a failed check still costs, and takes no effect"] = function()
    local store, state = new()
    local used, result =
      store:dispatch(actions.use("ada", "scald", "crab", { check = Skills.actions.taskCheck { -9 } }))
    lu.assertEquals(
      { used, result.success, state.world.entities.ada.res.focus, state.world.entities.crab.res.hp },
      { true, false, 2, 10 }
    )
    store:dispatch(actions.use("ada", "scald", "crab", { check = Skills.actions.taskCheck { 9 } }))
    lu.assertTrue(state.world.entities.crab.res.hp < 10)
    support.raises(
      "invalid_argument",
      "{ check = action }",
      actions.use,
      "ada",
      "scald",
      "crab",
      Skills.actions.taskCheck {}
    )
  end,

  ["targeting reaches the living, in id order"] = function()
    for targeting, reached in pairs {
      self = "ada ",
      single = "crab ",
      allEnemies = "b crab ",
      allAllies = "a ada ",
      all = "a ada b crab ",
      none = "crab ",
    } do
      local store, state =
        new { abilities = { { id = "pinch", targeting = targeting, onUse = { world.mark(world.TARGET, " ") } } } }
      for id, side in talus.pairs { b = "wolves", a = "party", dead = "wolves" } do
        store:dispatch(World.spawn { id = id, side = side })
      end
      store:dispatch(world.apply(world.hurt("dead", 99)))
      store:dispatch(actions.use("ada", "pinch", "crab"))
      lu.assertEquals(state.world.flags.trail, reached, targeting)
    end
  end,

  ["an area's gate must hold for someone that it reaches"] = function()
    local isHurt = B.lt(B.ref "target.res.hp", B.ref "target.max.hp")
    local store, state = new { abilities = { { id = "pinch", targeting = "allEnemies", when = isHurt } } }
    store:dispatch(World.spawn { id = "eel", side = "monsters" })
    store:dispatch(world.apply(world.hurt("ada", 1)))
    denied(store, "gate", "ada", "pinch", "ada")
    store:dispatch(world.apply(world.hurt("eel", 1)))
    lu.assertTrue(selectors.canUse(state, "ada", "pinch", "crab"))
    store:dispatch(world.apply(world.hurt("eel", 99), world.hurt("crab", 99)))
    denied(store, "gate", "ada", "pinch")
  end,

  ["a long list of behaviours meets the step limit, in a selector too"] = function()
    local behaviour = {}
    for i = 1, 1000 do
      behaviour[i] = { use = "bellow" }
    end
    local options = { slices = { Abilities.slice }, limits = { steps = 5000 } }
    local store, state =
      world.new({ content = { monsters = { { id = "brine_crab", behaviour = behaviour } } } }, options)
    support.refuses(store, actions.act "crab", "limit_exceeded", "steps")
    support.raises("limit_exceeded", "steps", selectors.choose, state, "crab")
  end,

  ["what is known can be learned and forgotten, and goes with its entity"] = function()
    local store, state = new()
    store:dispatch(actions.learn("crab", "scald"))
    lu.assertEquals(selectors.known(state, "crab"), { "pinch", "scald" })
    store:dispatch(actions.forget("crab", "pinch"))
    lu.assertEquals({ selectors.known(state, "crab"), selectors.knows(state, "crab", "pinch") }, { { "scald" }, false })
    store:dispatch(World.despawn "crab")
    lu.assertNil(state.abilities.crab)
  end,

  ["a monster plays its first usable behaviour, highest priority first"] = function()
    local behaviour = {
      { use = "pinch" },
      { priority = 5, use = "bellow" },
      { priority = 9, use = "scald", when = B.lt(B.ref "target.res.hp", 5) },
      { priority = 7, use = "scald", when = B.chance(0) },
    }
    local store, state =
      new { monsters = { { id = "brine_crab", attributes = { might = 14 }, behaviour = behaviour } } }
    lu.assertEquals({ selectors.choose(state, "crab") }, { "bellow", "ada" })
    lu.assertEquals({ store:dispatch(actions.act "crab") }, { true, "bellow" })
    lu.assertEquals({ store:dispatch(actions.act("crab", "ada")) }, { true, "pinch" })
    store:dispatch(world.apply(world.hurt("ada", state.world.entities.ada.res.hp - 1)))
    lu.assertEquals({ store:dispatch(actions.act "crab") }, { true, "scald" })
    world.denied(store, actions.act "crab", "no_behaviour")
  end,

  ["among any number of behaviours, the choice is the first that holds and can be used"] = function()
    for seed = 1, 40 do
      local random, behaviour = talus.generator(seed), {}
      local count = seed == 1 and 500 or random.int(1, 9)
      for i = 1, count do
        local gate = random.chance(2 / count) and B.eq(1, 1) or random.pick { B.eq(0, 1), B.chance(0) }
        local target = random.pick { "ada", "eel", "gone", B.select("enemies", { random = true }) }
        behaviour[i] = { use = random.pick { "pinch", "scald" }, when = gate, target = target }
      end
      local store, state = new { monsters = { { id = "brine_crab", behaviour = behaviour } } }
      store:dispatch(World.spawn { id = "eel", party = true })
      for _, given in ipairs { {}, { talus.null }, { "eel" }, { "gone" } } do
        local expected = {}
        for _, each in ipairs(behaviour) do
          local target = given[1] ~= talus.null and given[1] or each.target
          local holds = each.when.eq and each.when.eq[1] == 1 and type(target) == "string"
          if holds and selectors.canUse(state, "crab", each.use, target) then
            expected = { each.use, target }
            break
          end
        end
        local function choose() return selectors.choose(state, "crab", given[1]) end
        lu.assertEquals({ { choose() }, { store:dispatch(choose) }, store:draws() }, { expected, expected, 0 }, seed)
      end
    end
  end,

  ["a behaviour is found wherever it is in the list, and the dead have no choice"] = function()
    for position = 1, 10 do
      local behaviour = support.list(10, function(i) return { use = "pinch", when = B.eq(i, position) } end)
      local store, state = new { monsters = { { id = "brine_crab", behaviour = behaviour } } }
      lu.assertEquals({ selectors.choose(state, "crab") }, { "pinch", "ada" }, position)
      lu.assertEquals({ store:dispatch(actions.act "crab") }, { true, "pinch" }, position)
      store:dispatch(world.apply(world.hurt("crab", 99)))
      lu.assertNil(selectors.choose(state, "crab"), position)
    end
  end,

  ["a target may have any id, even an empty one"] = function()
    local store = new()
    store:dispatch(World.spawn { id = "", party = true })
    lu.assertEquals({ selectors.choose(store:getState(), "crab") }, { "pinch", "" })
    lu.assertEquals({ store:dispatch(actions.act("crab", "")) }, { true, "pinch" })
  end,

  ["a monster's behaviours, linked into a program, do what act does"] = function()
    local behaviour = {
      { use = "pinch" },
      { priority = 5, use = "bellow" },
      { priority = 9, use = "scald", when = B.chance(0.5) },
    }
    local crab = { id = "brine_crab", attributes = { might = 14 }, behaviour = behaviour }
    local pack = world.pack { content = { monsters = { crab } } }
    local turn = talus.dsl.link("effects", function(call) return { Abilities.link(pack, "brine_crab", call) } end)
    local function play(seed, action)
      local store = world.new(nil, { content = pack, seed = seed, slices = { Abilities.slice, Skills.slice } })
      local events = support.list(4, function() return world.events(store, action) end)
      return { events, support.texts(store), store:hash() }
    end
    for seed = 1, 10 do
      local linked = play(seed, talus.dsl.actions.run(turn, { actor = "crab" }))
      lu.assertEquals(linked[1][1][1][1], "abilities/used")
      lu.assertEquals(linked, play(seed, actions.act "crab"), seed)
    end
    support.raises("invalid_argument", "link takes a pack", Abilities.link, pack, "brine_crab")
  end,

  ["an item is used on its carrier, and used up if it is consumable"] = function()
    local onUse = { B.heal { target = world.TARGET, amount = 2 } }
    local store, state =
      new { items = { { id = "tonic", consumable = true, onUse = onUse }, { id = "charm", onUse = onUse } } }
    store:dispatch(World.spawn { id = "bo", inventory = { tonic = 1, charm = 1, salt = 1 } })
    store:dispatch(world.apply(world.hurt("bo", 5), world.hurt("ada", 5)))
    lu.assertTrue(
      store:dispatch(actions.useItem("bo", "tonic")) and store:dispatch(actions.useItem("bo", "charm", "ada"))
    )
    lu.assertEquals(talus.toTable(state.world.inventory.bo), { charm = 1, salt = 1 })
    lu.assertEquals({ state.world.entities.bo.res.hp, state.world.entities.ada.res.hp }, { 7, 9 })
    world.denied(store, actions.useItem("bo", "tonic"), "not_carried")
    world.denied(store, actions.useItem("bo", "salt"), "unusable")
  end,

  ["skill ranks come with a spawn, and programs read them"] = function()
    local store, state = new { monsters = { { id = "thug", skills = { brawling = 1, throwing = 2 } } } }
    store:dispatch(World.spawn { id = "bo", from = "thug", skills = { brawling = 3 } })
    lu.assertEquals(
      talus.dsl.expression(B.ref "actor.skills"):evaluate({ actor = "bo" }, state),
      { brawling = 3, throwing = 2 }
    )
    store:dispatch(World.despawn "bo")
    lu.assertNil(Skills.selectors.rank(state, "bo", "brawling"))
  end,

  ["of several costs, the refusal names the first that can't be paid"] = function()
    for _, case in ipairs { { 9, 99, "focus" }, { 1, 99, "hp" }, { 9, 1, "focus" } } do
      local store =
        new { abilities = { { id = "pinch", targeting = "self", costs = { focus = case[1], hp = case[2] } } } }
      local resource = talus.content.get(store:getState(), "resources", case[3])
      lu.assertEquals(
        { store:dispatch(actions.use("ada", "pinch")) },
        { false, "cost", "pinch needs more " .. (resource.name or case[3]) }
      )
    end
  end,
}
