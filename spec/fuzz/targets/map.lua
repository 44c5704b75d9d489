-- The save of a fight on a map, with components and a watcher. One that restores is asked about, and played on.
local Abilities = require "talus.rules.abilities"
local cave = require "spec.support.cave"
local common = require "spec.fuzz.common"
local talus = require "talus"

local World, find = talus.world.actions, talus.world.selectors

local store = cave.playedDen { limits = common.LIMITS }
local FIRST = store:save()

local ACTIONS = {
  World.move("hero_1", { 3, 3 }),
  Abilities.actions.act "rat_2",
  Abilities.actions.act "archer_4",
  Abilities.actions.use("hero_1", "bomb", "rat_3"),
  Abilities.actions.use("hero_1", "breath", "rat_2"),
  World.setTerrain("hero_1", "mud"),
  World.setComponent("rat_2", "blocks", false),
  World.removeComponent("rat_3", "loot"),
  World.despawn "rat_3",
}

return {
  isJson = true,
  seeds = { FIRST },
  run = function(text)
    store:restore(FIRST)
    local state, hash = store:getState(), store:hash()
    if not pcall(store.restore, store, (common.withChecksum(text, function(save) return save end))) then
      return assert(store:hash() == hash, "a failure changed the store")
    end
    -- A slice's own state may be anything, so its Lua may fail; the core must not.
    for _, action in ipairs(ACTIONS) do
      hash = store:hash()
      assert(pcall(store.dispatch, store, action) or store:hash() == hash, "a failure changed the store")
      common.try(find.visibleFrom, state, "hero_1")
      common.try(find.with, state, "vermin", "loot")
    end
  end,
}
