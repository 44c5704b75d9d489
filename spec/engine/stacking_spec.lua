local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, afflict = talus.dsl.build, arena.afflict

local BLEED = {
  id = "bleed",
  stacking = "separate",
  onTick = { arena.damage(arena.ACTOR, B.ref "magnitude") },
  onExpire = { world.mark(B.ref "magnitude") },
}
local PACK = { rules = { conditions = { BLEED, { id = "blind", stacking = "longest" } } } }

local function roundedDamage(rounding, amount, ...)
  local conditions = {}
  for i, multiplier in ipairs { ... } do
    conditions[i] = { id = "c" .. i, damageInteractions = { { multiplier = multiplier } } }
  end
  local store, entities = arena.new({ rules = { rounding = rounding, conditions = conditions } }, { ada = {} })
  for _, condition in ipairs(conditions) do
    store:dispatch(afflict(nil, "ada", condition.id))
  end
  store:dispatch(arena.hit(nil, "ada", amount))
  return 50 - entities.ada.res.hp
end

return {
  ["with longest, blind for 10 and then for 1 is 10, and a permanent one stays permanent"] = function()
    local store, entities = arena.new(PACK, { ada = {} })
    store:dispatch(afflict(nil, "ada", "blind", 10, 1))
    store:dispatch(afflict(nil, "ada", "blind", 1, 4))
    lu.assertEquals({ entities.ada.conditions.blind, entities.ada.applied.blind.magnitude }, { 10, 4 })
    store:dispatch(afflict(nil, "ada", "blind"))
    store:dispatch(afflict(nil, "ada", "blind", 3))
    lu.assertEquals({ entities.ada.conditions.blind, entities.ada.applied.blind.magnitude }, { true, 4 })
  end,

  ["three doses of a bleed of 1 deal 3 a turn, and each ends by itself"] = function()
    local store, entities = arena.new(PACK, { ada = {} })
    local losses = {}
    for turns = 1, 3 do
      store:dispatch(afflict(nil, "ada", "bleed", turns))
    end
    for i = 1, 4 do
      local before = entities.ada.res.hp
      world.tick(store)
      losses[i] = before - entities.ada.res.hp
    end
    lu.assertEquals({ losses, arena.trail(store), entities.ada.applied }, { { 3, 2, 1, 0 }, "111" })
  end,

  ["doses agree with a list of them, through saves and undos"] = function()
    for seed = 1, 20 do
      local random, doses, hp = talus.generator(seed), {}, 5000
      local store, entities = arena.new(PACK, { ada = { level = 5000 } }, { history = 1 })
      for _ = 1, 40 do
        local choice = random.int(1, 10)
        if choice <= 5 then
          doses[#doses + 1] = { turns = random.int(1, 4), magnitude = random.int(1, 5) }
          store:dispatch(afflict(nil, "ada", "bleed", doses[#doses].turns, doses[#doses].magnitude))
        elseif choice <= 8 then
          world.tick(store)
          for i = #doses, 1, -1 do
            hp, doses[i].turns = hp - doses[i].magnitude, doses[i].turns - 1
            if doses[i].turns == 0 then table.remove(doses, i) end
          end
        elseif choice == 9 then
          world.tick(store)
          store:undo()
        else
          store:restore(store:save())
        end
        local longest, sum = nil, nil
        for _, dose in ipairs(doses) do
          longest, sum = math.max(longest or 0, dose.turns), (sum or 0) + dose.magnitude
        end
        local ada = entities.ada
        lu.assertEquals(
          { ada.res.hp, ada.conditions.bleed, ada.applied and ada.applied.bleed.magnitude },
          { hp, longest, sum }
        )
      end
    end
  end,

  ["what one gives another during a tick first ticks in the next, whatever their ids"] = function()
    for _, condition in ipairs { "bleed", "blind" } do
      local results = {}
      for i, giver in ipairs { "a", "z" } do
        local pack = arena.withTraits {
          leech = { { ["then"] = { B.applyCondition { target = "m", condition = condition, duration = 2 } } } },
        }
        pack.rules = PACK.rules
        local store, entities = arena.new(pack, { [giver] = "leech", m = {} })
        store:dispatch(afflict(nil, "m", condition, 4))
        results[i] = {}
        for turn = 1, 5 do
          world.tick(store)
          results[i][turn] = { entities.m.res.hp, entities.m.conditions[condition] }
        end
      end
      lu.assertEquals(results[1], results[2])
      lu.assertEquals(results[1][3], { condition == "bleed" and 50 - 1 - 2 - 3 or 50, 2 })
    end
  end,

  ["a dose's ticks have its own source"] = function()
    local store = arena.new(PACK, { ada = {}, bo = {}, cy = {} })
    store:dispatch(afflict("bo", "ada", "bleed", 2))
    store:dispatch(afflict("cy", "ada", "bleed", 2))
    local events = world.events(store, talus.actions.tick())
    lu.assertEquals({ events[1][2].source, events[2][2].source }, { "bo", "cy" })
  end,

  ["rounding at each step makes 7, halved and doubled, 6 in either order; other games round otherwise"] = function()
    local down, up = B.floor(B.ref "value"), B.ceil(B.ref "value")
    lu.assertEquals(
      { roundedDamage(down, 7, 0.5, 2), roundedDamage(down, 7, 2, 0.5), roundedDamage(nil, 7, 0.5, 2) },
      { 6, 6, 7 }
    )
    lu.assertEquals({ roundedDamage(up, 5, 0.5), roundedDamage(up, 2.5), roundedDamage(up, 7, 0.5, 2) }, { 3, 3, 8 })
    lu.assertEquals({ roundedDamage(B.max(1, down), 1, 0.5), roundedDamage(B.max(1, down), 9, 0) }, { 1, 0 })
    support.contains(arena.faults { rules = { rounding = "up" } }, 'such as { "ceil"')
  end,

  ["an item resists only while it is worn"] = function()
    local cloak = { id = "cloak", slot = "back", damageInteractions = { { damageType = "fire", multiplier = 0.5 } } }
    local store, entities = arena.new({ content = { items = { cloak } } }, { ada = { inventory = { cloak = 1 } } })
    store:dispatch(arena.hit(nil, "ada", 10, "fire"))
    store:dispatch(talus.world.actions.equip("ada", "cloak"))
    store:dispatch(arena.hit(nil, "ada", 10, "fire"))
    lu.assertEquals(entities.ada.res.hp, 35)
  end,

  ["a resource starts at its initial level, within its bounds, also when a pack gains it"] = function()
    local rules = { resources = { { id = "rage", max = 5, initial = B.ref "actor.level" } } }
    local _, entities = arena.new({ rules = rules }, { ada = { level = 3 }, bo = { level = 9 } })
    lu.assertEquals({ entities.ada.res.rage, entities.bo.res.rage }, { 3, 5 })
    local store, older = arena.new(nil, { ada = { level = 3 } })
    store:setContent(arena.pack { rules = rules })
    lu.assertEquals(older.ada.res.rage, 3)
  end,
}
