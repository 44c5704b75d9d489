local Combat = require "game.rules.combat"
local Doors = require "game.rules.doors"
local Game = require "game.rules"
local Level = require "game.rules.level"
local Map = require "game.rules.map"
local digFloor = require "game.rules.digging"
local geometry = require "game.rules.geometry"
local lu = require "luaunit"
local talus = require "talus"
local testing = require "talus.testing"
local undersalt = require "spec.support.undersalt"

local actions, arena = Game.actions, undersalt.arena

local function give(store, item)
  store:dispatch(talus.dsl.actions.apply { { op = "grantItem", target = "hero", item = item } })
end

return {
  ["whoever is set down on a find picks it up"] = function()
    local store, state = arena { "####", "#@.#", "####" }
    store:dispatch { type = "level/enter", depth = 1, floor = "adit", cell = 6, finds = { [7] = "tag" }, traps = {} }
    store:dispatch { type = "game/whisk", id = "hero" }
    lu.assertEquals({ state.level.cells.hero, talus.toTable(state.level.finds) }, { 7, {} })
  end,

  ["every floor can be walked from end to end, and its strongroom only through the door"] = function()
    for seed = 1, 60 do
      local layout = digFloor(talus.generator(seed), 30 + seed, 15 + seed % 12)
      local tiles, isShutIn = talus.grid(layout.width, layout.height), {}
      tiles:write(layout.tiles)
      local steps = geometry.distances(tiles, layout.rooms[1][1])
      for _, cell in ipairs(layout.strongroom) do
        isShutIn[cell] = true
      end
      for cell, tile in ipairs(layout.tiles) do
        local x, y = geometry.place(layout.width, cell)
        lu.assertTrue(tile == "#" or x > 1 and y > 1 and x < layout.width and y < layout.height)
        lu.assertEquals(steps:get(x, y) ~= nil, tile ~= "#" and tile ~= "=" and not isShutIn[cell], "seed " .. seed)
      end
    end
  end,

  ["walls and shut doors hide"] = function()
    local store, state = arena({ "#######", "#@+a#b#", "#######" }, { a = "fungus", b = "fungus" })
    lu.assertEquals(Level.foes(state), {})
    store:dispatch(actions.move(1, 0))
    lu.assertEquals(Level.foes(state), { { id = "a", distance = 1 } })
  end,

  ["a seed gives the same mine however the dice of the fights fall"] = function()
    local function secondFloor(rolls)
      local store = Game.createStore(undersalt.PACK)
      local state = store:getState()
      store:dispatch(actions.start "brine")
      store:dispatch(function() talus.dice(rolls .. "d6")() end)
      store:dispatch { type = "level/put", id = "hero", cell = state.level.wayOn }
      lu.assertTrue(store:dispatch(actions.descend()))
      return { Map.terrain(state).tiles, talus.toTable(state.level.finds), state.level.depth }
    end
    lu.assertEquals(secondFloor(0), secondFloor(9))
  end,

  ["the odds that are shown are those of arithmetic"] = function()
    local store = arena({ "#####", "#@ab#", "#####" }, { a = "rat", b = "crab" })
    store:dispatch { type = "level/wake", id = "a" }
    -- +2 needs a 6; 1d4+1 kills 5 health on a 4. The crab sleeps, for +2, and its shell takes 2.
    local rat, crab =
      Combat.prospect(store, Combat.attack("hero", "strike", "a"), "a"),
      Combat.prospect(store, Combat.attack("hero", "strike", "b"), "b")
    lu.assertAlmostEquals({ rat.hit, rat.kill, crab.hit, crab.kill }, { 26 / 36, 26 / 36 / 4, 33 / 36, 0 }, 1e-12)
    lu.assertEquals({ rat.least, rat.most, crab.least, crab.most }, { 2, 5, 1, 3 })
  end,

  ["a kill gives experience and a level, and the dead don't strike back"] = function()
    local store, state = arena({ "####", "#@a#", "####" }, { a = "rat" })
    store:dispatch { type = "game/slew", experience = 7 }
    store:dispatch { type = "level/wake", id = "a" }
    testing.forceDice(store, { 6, 6, 4 })
    store:dispatch(actions.move(1, 0))
    local hero = state.world.entities.hero
    lu.assertEquals(
      { talus.keys(state.level.cells), hero.level, hero.attr.brawn, hero.res.health, state.clock.turn },
      { { "hero" }, 2, 2, 24, 1 }
    )
  end,

  ["a hero who dies along with a foe gains no level"] = function()
    local store, state = arena({ "####", "#@a#", "####" }, { a = "firedamp" })
    store:dispatch { type = "game/slew", experience = 7 }
    store:dispatch(talus.dsl.actions.apply { { op = "damage", target = "hero", amount = 19 } })
    store:dispatch(Combat.attack("a", "burst", "hero"))
    lu.assertEquals({ state.game.status, state.game.experience, state.world.entities.hero.level }, { "lost", 10, 1 })
  end,

  ["a monster that is awake comes round a wall, and can end the game"] = function()
    local store, state = arena({ "#####", "#@#a#", "#...#", "#####" }, { a = "drowned" })
    store:dispatch { type = "level/wake", id = "a" }
    for _ = 1, 30 do
      store:dispatch(actions.wait())
    end
    lu.assertEquals({ state.game.status, state.game.cause }, { "lost", "the drowned miner" })
    lu.assertEquals(select(2, store:dispatch(actions.wait())), "busy")
  end,

  ["what is refused takes no turn"] = function()
    local store, state = arena({ "############", "#@........a#", "############" }, { a = "fungus" })
    local refused = {
      actions.move(0, 1),
      actions.move(2, 0),
      actions.use("sling", "a"),
      actions.useItem "tonic",
      actions.descend(),
      actions.unlock "key",
      actions.attempt "plead",
    }
    local hash = store:hash()
    for _, action in ipairs(refused) do
      lu.assertFalse(store:dispatch(action), action.type)
    end
    lu.assertEquals({ store:hash(), state.clock.turn }, { hash, 0 })
  end,

  ["each way through a door is tried once, and a key is used up"] = function()
    local store, state = arena { "#####", "#@=.#", "#####" }
    -- Lockwork is 10 - 2, and wits add 1: 81 of the 216 rolls are 9 or less, and 27 more are 10.
    lu.assertAlmostEquals(Doors.ways(state)[1].chance, 108 / 216, 1e-12)
    testing.forceDice(store, { 5, 5, 5 })
    lu.assertEquals({
      store:dispatch(actions.unlock "pick"),
      (store:dispatch(actions.unlock "pick")),
      (store:dispatch(actions.unlock "key")),
    }, { true, false, false })
    lu.assertEquals({ Doors.ways(state)[1].why, Doors.isLocked(state) }, { "tried", true })
    give(store, "iron_key")
    store:dispatch(actions.unlock "key")
    lu.assertEquals({ Doors.isLocked(state), state.world.inventory.hero.iron_key }, { false })
  end,

  ["the trader's errand gives the name that helps at the end"] = function()
    local store, state = arena({ "####", "#@t#", "####" }, { t = "tallow" })
    store:dispatch(actions.move(1, 0))
    for _ = 1, 3 do
      give(store, "tag")
    end
    for _, option in ipairs { "errand", "accept", "tags", "back", "trade" } do
      lu.assertTrue(store:dispatch(actions.choose(option)), option)
    end
    lu.assertFalse(store:dispatch(actions.choose "pasty"))
    lu.assertEquals(
      { state.quests.three_tags.status, state.world.lore.keepers_name, state.world.inventory.hero.tonic },
      { "complete", true, 2 }
    )
  end,
}
