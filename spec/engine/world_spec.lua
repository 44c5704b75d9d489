local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, World, stats = talus.dsl.build, talus.world.actions, talus.world.selectors.stats
local apply, afflict, events, hurt, plain = world.apply, world.afflict, world.events, world.hurt, talus.toTable

return {
  ["a spawn has its defaults, its monster's, and then its own"] = function()
    local store, state =
      world.new { content = { ancestries = { { id = "ox", attributeBonuses = { might = 25, wits = -1 } } } } }
    lu.assertEquals(plain(state.world.entities.crab), {
      name = "Brine Crab",
      from = "brine_crab",
      level = 1,
      alive = true,
      side = "monsters",
      disposition = "hostile",
      attr = { might = 10, wits = 10 },
      res = { hp = 10, focus = 3 },
      conditions = {},
    })
    store:dispatch(
      World.spawn { id = "bo", ancestry = "ox", level = 2, inventory = { salt = 2, rake = 0 }, position = { 1, 2 } }
    )
    local bo = plain(state.world.entities.bo)
    lu.assertEquals({ bo.attr, bo.res.hp, bo.side, bo.position }, { { might = 30, wits = 9 }, 30, "party", { 1, 2 } })
    lu.assertEquals({ plain(state.world.inventory.bo), plain(state.world.party) }, { { salt = 2 }, { "ada" } })
    lu.assertEquals(
      stats(state, "ada"),
      { mod = { might = 2, wits = 0 }, max = { hp = 12, focus = 3 }, derived = { guard = 10 } }
    )
    lu.assertNil(stats(state, "nobody"))
  end,

  ["an id is made before slices see the action, and never twice"] = function()
    local function keep(state, action) state[action.id] = action.glyph or false end
    local store, state = world.new(nil, { slices = { { name = "glyphs", on = { ["world/spawn"] = keep } } } })
    local action = World.spawn { from = "brine_crab", glyph = "c" }
    store:dispatch(World.spawn { id = "brine_crab_2" })
    lu.assertEquals({ store:dispatch(action), action.id, state.glyphs.brine_crab_1 }, { "brine_crab_1", nil, "c" })
    store:dispatch(World.despawn "brine_crab_1")
    lu.assertEquals({ store:dispatch(action), (store:dispatch(World.spawn())) }, { "brine_crab_3", "entity_4" })
  end,

  ["a maximum can read what a slice kept of the spawn"] = function()
    local function keep(state, action) state[action.id] = 7 end
    local _, state = world.new(
      { rules = { resources = { { id = "focus", max = B.ref "actor.zeal" } } } },
      { slices = { { name = "zeal", scope = "entity", on = { ["world/spawn"] = keep } } } }
    )
    lu.assertEquals(state.world.entities.ada.res.focus, 7)
  end,

  ["a bad action says what is wrong"] = function()
    local store = world.new()
    for text, action in pairs {
      ['did you mean "brine_crab"?'] = World.spawn { from = "brine_carb" },
      ['did you mean "might"?'] = World.spawn { attr = { mihgt = 3 } },
      ['did you mean "level"?'] = World.spawn { levle = 3 },
      ["already an entity"] = World.spawn { id = "ada" },
      ["[x, y]"] = World.spawn { position = { x = 1, y = 2 } },
      ["no entity"] = World.equip("bo", "rake"),
      ['needs "value"'] = World.setAttribute("ada", "might"),
    } do
      support.refuses(store, action, "invalid_action", text)
    end
    support.raises("invalid_argument", 'did you mean "attr"?', World.spawn, { attributes = {} })
    support.refuses(store, function(_, getState) getState().world.purse = 9 end, "read_only", "state.world.purse")
  end,

  ["a despawn leaves nothing behind"] = function()
    local store, state = world.new()
    store:dispatch(World.spawn { id = "bo", party = true })
    lu.assertEquals(events(store, World.despawn "ada"), { { "despawned", { target = "ada" } } })
    lu.assertEquals(plain(state.world.party), { "bo" })
    lu.assertEquals({ state.world.entities.ada, state.world.inventory.ada, state.world.equipment.ada }, {})
    world.denied(store, World.despawn "ada", "absent")
  end,

  ["every intent has its change, its event and its sentence"] = function()
    local store, state = world.new()
    for _, case in ipairs {
      { hurt("crab", 4.9, "fire"), "damaged", { amount = 4 }, "Brine Crab takes 4 fire damage" },
      { { op = "heal", target = "crab", amount = 9 }, "healed", { amount = 4 }, "Brine Crab recovers 4 hp" },
      {
        { op = "adjustResource", target = "ada", resource = "focus", amount = -5 },
        "resourceChanged",
        { amount = -3 },
        "ada loses 3 focus",
      },
      { afflict("ada", "burning"), "conditionApplied", { duration = 2 }, "ada is burning" },
      {
        { op = "removeCondition", target = "ada", condition = "burning" },
        "conditionRemoved",
        {},
        "ada is no longer burning",
      },
      { { op = "setFlag", flag = "lit" }, "flagSet", { value = true }, "lit is now true" },
      { { op = "learnLore", entry = "the_old_sluice" }, "loreLearned", {}, "The party learns of the_old_sluice" },
      { { op = "grantItem", target = "ada", item = "salt", quantity = 2 }, "itemGained", {}, "ada gets 2 salt" },
      {
        { op = "removeItem", target = "ada", item = "salt", quantity = 5 },
        "itemLost",
        { quantity = 2 },
        "ada parts with 2 salt",
      },
      {
        { op = "adjustReputation", faction = "panners", amount = -2 },
        "reputationChanged",
        {},
        "Standing with The Panners' Guild falls by 2",
      },
      { { op = "setDisposition", target = "crab", to = "ally" }, "dispositionChanged", {}, "Brine Crab turns ally" },
      { { op = "adjustCurrency", amount = 3 }, "currencyChanged", {}, "The purse gains 3" },
      { { op = "adjustCurrency", amount = -9 }, "currencyChanged", { amount = -3 }, "The purse loses 3" },
      { { op = "move", target = "ada", to = { 3, 4 } }, "moved", {}, "ada moves to 3, 4" },
      {
        { op = "noise", sense = "hearing" },
        "noise",
        { loudness = 1, position = { 3, 4 } },
        "Something stirs (hearing 1)",
      },
    } do
      local data = plain(case[1])
      data.op, data.source = nil, "ada"
      for name, value in pairs(case[3]) do
        data[name] = value
      end
      lu.assertEquals(events(store, apply(case[1])), { { case[2], data } })
      lu.assertEquals(support.texts(store, { last = 1 }), { case[4] })
    end
    local now = plain(state.world)
    lu.assertEquals(
      { now.flags, now.lore, now.reputation, now.purse },
      { { lit = true }, { the_old_sluice = true }, { panners = -2 }, 0 }
    )
    lu.assertEquals({ now.inventory.ada, now.entities.ada.conditions, now.entities.ada.applied }, { {}, {} })
    lu.assertEquals(
      { now.entities.crab.disposition, now.entities.crab.res.hp, now.entities.ada.res.focus },
      { "ally", 10, 0 }
    )
    lu.assertEquals(events(store, apply { op = "learnLore", entry = "the_old_sluice" }), {})
    lu.assertEquals(
      events(store, apply { op = "emit", event = "bell", data = { n = 1 } }),
      { { "bell", { n = 1, source = "ada" } } }
    )
  end,

  ["multipliers of the ancestry and the monster all apply, unless a tag says not"] = function()
    local interactions = { { damageType = "fire", multiplier = 3, unless = { "holy" } }, { multiplier = 0.5 } }
    local store = world.new {
      content = {
        monsters = {
          {
            id = "imp",
            level = 99,
            attributes = { might = 12 },
            ancestry = "kilnborn",
            damageInteractions = interactions,
          },
        },
      },
    }
    store:dispatch(World.spawn { id = "imp", from = "imp" })
    local function taken(intent) return events(store, apply(intent))[1][2].amount end
    lu.assertEquals(
      { taken(hurt("imp", 9, "fire")), taken(hurt("imp", 9, "blunt")), taken(hurt("imp", -9)) },
      { 6, 4, 0 }
    )
    lu.assertEquals(taken { op = "damage", target = "imp", amount = 9, damageType = "fire", tags = { "x", "holy" } }, 2)
    lu.assertEquals(events(store, apply(afflict("imp", "burning")))[1][1], "conditionResisted")
  end,

  ["decimal multipliers and amounts lose nothing to rounding"] = function()
    local giant =
      { id = "giant", level = 99, attributes = { might = 30 }, damageInteractions = { { multiplier = 0.7 } } }
    local store = world.new { content = { monsters = { giant } } }
    store:dispatch(World.spawn { id = "g", from = "giant" })
    local heard = events(store, apply(hurt("g", 90), { op = "heal", target = "g", amount = 0.1 }))
    lu.assertEquals({ heard[1][2].amount, heard[2][2].amount }, { 63, 0.1 })
  end,

  ["a creature dies once, runs onDepleted, and then ignores harm and help"] = function()
    local store, state = world.new {
      rules = { resources = { { id = "hp", min = -2, max = 5, onDepleted = { world.mark(world.ACTOR) } } } },
    }
    local blow = { target = "crab", amount = 7, source = "ada" }
    local heard = events(
      store,
      apply(hurt("crab", 9), hurt("crab", 1), { op = "heal", target = "crab", amount = 3 }, afflict("crab", "afraid"))
    )
    lu.assertEquals({ heard[1], heard[2], #heard }, { { "damaged", blow }, { "died", blow }, 3 })
    store:dispatch(apply { op = "adjustResource", target = "ada", resource = "hp", amount = -9 })
    local entities = state.world.entities
    lu.assertEquals(
      { entities.crab.res.hp, entities.crab.alive, entities.ada.alive, state.world.flags.trail },
      { -2, false, false, "crabada" }
    )
  end,

  ["an unknown id is refused, and the other intents go on"] = function()
    local store, state = world.new()
    local heard = events(store, apply(hurt("ghost", 1), hurt("crab", 1, "acid"), hurt("crab", 2)))
    lu.assertEquals(heard[1], { "refused", { op = "damage", reason = "unknown entity", id = "ghost", source = "ada" } })
    lu.assertEquals(
      { heard[2][2].reason, heard[2][2].id, state.world.entities.crab.res.hp },
      { "unknown damage type", "acid", 8 }
    )
    lu.assertEquals({ #store:messages(), #store:messages { audience = "debug" } }, { 1, 3 })
  end,

  ["maximums that read each other settle as an entity spawns, or raise"] = function()
    local function spawn(resources)
      local store = talus.createStore { content = talus.content.parse { p = { rules = { resources = resources } } } }
      store:dispatch(World.spawn { id = "ada" })
      return store:getState().world.entities.ada.res
    end
    -- Each reads the next, so a pass fills only one; and a last pass finds that nothing changes.
    local function chain(length)
      local resources = {}
      for i = 1, length do
        resources[i] = { id = "r" .. i, max = i == length and 5 or B.ref("actor.res.r" .. i + 1) }
      end
      return resources
    end
    lu.assertEquals(spawn(chain(99)).r1, 5)
    support.raises("program_error", '"r1" has not settled after 100 passes', spawn, chain(100))
    lu.assertEquals(spawn({ { id = "rage", max = B.add(1, B.ref "actor.res.rage") } }).rage, 8)
  end,

  ["equipment changes stats, and a resource falls with its maximum"] = function()
    local store, state = world.new {
      rules = { resources = { { id = "focus", max = B.ref "actor.derived.guard" } } },
      content = { items = { { id = "shield", slot = "hand", modifiers = { guard = 2 } } } },
    }
    world.denied(store, World.equip("ada", "shield"), "not_carried")
    world.denied(store, World.equip("ada", "salt"), "no_slot")
    world.denied(store, World.unequip("ada", "hand"), "not_equipped")
    store:dispatch(
      apply({ op = "grantItem", target = "ada", item = "shield" }, { op = "grantItem", target = "ada", item = "rake" })
    )
    store:dispatch(World.equip("ada", "shield"))
    store:dispatch(apply { op = "adjustResource", target = "ada", resource = "focus", amount = 9 })
    lu.assertEquals({ stats(state, "ada").derived.guard, state.world.entities.ada.res.focus }, { 12, 12 })
    store:dispatch(World.equip("ada", "rake"))
    lu.assertEquals({ plain(state.world.equipment.ada), state.world.entities.ada.res.focus }, { { hand = "rake" }, 10 })
    store:dispatch(apply { op = "removeItem", target = "ada", item = "rake" })
    store:dispatch(World.setAttribute("ada", "might", -5))
    lu.assertEquals(
      { plain(state.world.equipment.ada), state.world.entities.ada.attr.might, state.world.entities.ada.res.hp },
      { {}, 1, 5 }
    )
  end,

  ["memory and the day are the game's to set"] = function()
    local store, state = world.new()
    store:dispatch(World.remember "met")
    store:dispatch(World.remember("debts", { bo = 3 }))
    store:dispatch(World.remember("met", nil))
    lu.assertEquals({ plain(state.world.memory), store:dispatch(World.advanceDay()) }, { { debts = { bo = 3 } }, 2 })
    support.refuses(store, World.advanceDay, "invalid_action", "with its brackets")
  end,

  ["random harm, help and conditions agree with a model, through rollbacks"] = function()
    local random = talus.generator "world"
    for _ = 1, 40 do
      local store, state = world.new()
      local model = { ada = { hp = 12, most = 12, conditions = {} }, crab = { hp = 10, most = 10, conditions = {} } }
      local function wound(it, amount) it.hp = math.max(0, it.hp - amount) end
      for _ = 1, 40 do
        local id, n = random.pick { "ada", "crab" }, random.int(1, 3)
        local it, step = model[id], random.int(1, 6)
        local isAlive, has = it.hp > 0, it.conditions
        if step == 1 then
          store:dispatch(apply(hurt(id, n)))
          wound(it, n)
        elseif step == 2 then
          store:dispatch(apply { op = "heal", target = id, amount = n })
          it.hp = isAlive and math.min(it.most, it.hp + n) or 0
        elseif step == 3 then
          store:dispatch(apply(afflict(id, "burning", n), afflict(id, "afraid", n)))
          if isAlive then it.conditions = { burning = n, afraid = (has.afraid or 0) + n } end
        elseif step == 4 then
          lu.assertFalse((pcall(store.dispatch, store, apply(hurt(id, 99), { op = "dispatch", action = error }))))
        else
          world.tick(store)
          for _, each in pairs(model) do
            if each.conditions.burning then wound(each, 1) end
            for name, turns in pairs(each.hp > 0 and each.conditions or {}) do
              each.conditions[name] = turns > 1 and turns - 1 or nil
            end
          end
        end
        for name, each in pairs(model) do
          local real = plain(state.world.entities[name])
          lu.assertEquals({ real.res.hp, real.alive, real.conditions }, { each.hp, each.hp > 0, each.conditions })
          lu.assertEquals(stats(state, name).derived.guard, each.conditions.afraid and 8 or 10)
        end
      end
    end
  end,

  ["fractions that add up on paper add up in the world"] = function()
    local store, state = world.new()
    store:dispatch(apply(hurt("ada", 11), { op = "grantItem", target = "ada", item = "rake", quantity = 90 * 0.7 }))
    for _ = 1, 10 do
      store:dispatch(apply { op = "adjustResource", target = "ada", resource = "hp", amount = -0.1 })
      store:dispatch(apply { op = "adjustCurrency", amount = 0.1 })
    end
    local now = state.world
    lu.assertEquals({ now.entities.ada.alive, now.purse, now.inventory.ada.rake }, { false, 1, 63 })
  end,

  ["a condition caps a resource at once, however its maximum comes to read the modified stat"] = function()
    local guard = B.ref "actor.derived.guard"
    for i, max in ipairs {
      guard,
      B.add(B.ref "actor.level", B.cond(B.gte(guard, 10), 20, 1)),
      B.ref "actor.max.poise",
      { call = "stance" },
      B.add(guard, B.ref "actor.mod.wits"),
      B.cond(B.exists "actor.conditions.shaken", 1, 20),
    } do
      local resources = { { id = "focus", max = max }, i == 3 and { id = "poise", max = guard } or nil }
      local conditions = { { id = "shaken", modifiers = { guard = -8 } } }
      local formulas = { { id = "stance", params = { "actor" }, value = guard } }
      local store, state = world.new { rules = { resources = resources, conditions = conditions, formulas = formulas } }
      local before = state.world.entities.ada.res.focus
      store:dispatch(apply(world.afflict("ada", "shaken", 2)))
      lu.assertTrue(stats(state, "ada").max.focus < before, i)
      lu.assertEquals(state.world.entities.ada.res.focus, stats(state, "ada").max.focus, i)
    end
  end,

  ["a condition with modifiers brings in a resource that a change of pack has left out of its bounds"] = function()
    local function packOf(min, max)
      local resources = { { id = "focus", min = min, max = max, initial = 1 } }
      return world.pack {
        rules = { resources = resources, conditions = { { id = "shaken", modifiers = { guard = 1 } } } },
      }
    end
    for _, case in ipairs { { min = 3, max = 9, level = 3 }, { min = 0, max = 0, level = 0 } } do
      local store, state = world.new(nil, { content = packOf(0, 9) })
      store:setContent(packOf(case.min, case.max))
      store:dispatch(apply(world.afflict("ada", "shaken", 2)))
      lu.assertEquals(state.world.entities.ada.res.focus, case.level)
    end
  end,
}
