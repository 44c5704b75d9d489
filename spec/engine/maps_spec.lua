local cave = require "spec.support.cave"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, S, World = talus.dsl.build, talus.world.selectors, talus.world.actions
local apply, position, refuses = talus.dsl.actions.apply, cave.position, support.refuses

local function evaluate(state, node, actor)
  return talus.dsl.expression(node):evaluate({ actor = actor or "hero" }, state)
end

local function faultOf(overlay) return select(2, pcall(cave.pack, overlay)).faults[1].message end

return {
  ["a move into a wall, a blocker or off the map is refused, with an event"] = function()
    local store, state = cave.new { "#Hr", "gcS" }
    for _, case in ipairs {
      { { 1, 1 }, "terrain", "wall" },
      { { 3, 1 }, "occupied", "r1" },
      { { 3, 2 }, "occupied", "S1" },
      { { 2, 3 }, "outside" },
      { { 1.5, 2 }, "outside" },
    } do
      local to, hash = { case[1][1], case[1][2], "cave" }, store:hash()
      local data = { target = "hero", to = to, reason = case[2], by = case[3] }
      lu.assertEquals(
        world.events(store, apply { { op = "move", target = "hero", to = case[1] } }),
        { { "blocked", data } }
      )
      lu.assertEquals({ S.obstacleAt(state, to) }, { case[2], case[3] })
      lu.assertEquals(select(2, store:dispatch(World.move("hero", case[1]))), case[2])
      lu.assertEquals(store:hash(), hash)
    end
    lu.assertEquals(store:messages(), {})
  end,

  ["the dead, a prop and a ghost are in nobody's way, and a ghost passes through others"] = function()
    local store, state = cave.new { "Hgcr#" }
    lu.assertTrue(store:dispatch(World.move("hero", { 2, 1 })) and store:dispatch(World.move("hero", { 3, 1 })))
    lu.assertTrue(store:dispatch(World.move("g1", { 4, 1 })) and not store:dispatch(World.move("g1", { 5, 1 })))
    store:dispatch(apply { world.hurt("r1", 10) })
    local events = world.events(store, World.move("hero", { 4, 1 }))
    lu.assertEquals(
      events,
      { { "moved", { target = "hero", source = "hero", from = { 3, 1, "cave" }, to = { 4, 1, "cave" } } } }
    )
    lu.assertEquals(S.at(state, { 4, 1, "cave" }), { "g1", "hero", "r1" })
    lu.assertEquals(evaluate(state, B.select "all"), { "g1", "hero" })
  end,

  ["a before rule can veto or bend a move, and what it bends is still checked"] = function()
    local function with(trait)
      trait.before, trait.as = "move", "target"
      return cave.new(
        { "H.#", "r.." },
        { content = cave.pack { content = { monsters = { { id = "hero", traits = { trait } } } } } }
      )
    end
    local store, state = with { cancel = true, ["then"] = { B.move { target = "r1", to = { 2, 2 } } } }
    lu.assertEquals(select(2, store:dispatch(World.move("hero", { 2, 1 }))), "cancelled")
    lu.assertEquals({ position(state, "hero"), position(state, "r1") }, { { 1, 1, "cave" }, { 2, 2, "cave" } })
    store, state = with { set = { to = { B.add(B.ref "intent.to.0", 1), B.ref "intent.to.1" } } }
    lu.assertEquals(select(2, store:dispatch(World.move("hero", { 2, 1 }))), "terrain")
    lu.assertTrue(store:dispatch(World.move("hero", { 2, 2 })))
    lu.assertEquals(position(state, "hero"), { 3, 2, "cave" })
  end,

  ["one who is killed before a move stays, and one who is only being placed is not stopped"] = function()
    local trait = { before = "move", as = "target", ["then"] = { B.damage { target = B.ref "actor.id", amount = 10 } } }
    local content = cave.pack { content = { monsters = { { id = "hero", traits = { trait } } } } }
    local store, state = cave.new({ "H.." }, { content = content })
    lu.assertEquals(select(2, store:dispatch(World.move("hero", { 2, 1 }))), "cancelled")
    lu.assertEquals(position(state, "hero"), { 1, 1, "cave" })
    lu.assertTrue(store:dispatch(World.move("hero", { 2, 1 })), "a corpse can be dragged")
    store:dispatch(World.spawn { id = "new", from = "hero" })
    lu.assertTrue(store:dispatch(World.move("new", { 3, 1, "cave" })) and state.world.entities.new.alive)
  end,

  ["a move from a map reads an id as its cell, and is refused a map that is not there"] = function()
    local store, state = cave.new { "H.cr" }
    lu.assertEquals(select(2, store:dispatch(World.move("hero", "r1"))), "occupied")
    lu.assertEquals(select(2, store:dispatch(World.move("hero", { 2, 1, "cav" }))), "outside")
    refuses(store, World.move("hero", "cave"), "invalid_value", 'as in [1, 1, "cave"]')
    lu.assertEquals({ S.obstacleAt(state, { 4, 1 }, "hero") }, { "occupied", "r1" })
    lu.assertTrue(store:dispatch(World.move("hero", "c1")))
    lu.assertEquals(position(state, "hero"), { 3, 1, "cave" })
    lu.assertTrue(store:dispatch(World.move("hero", "town")))
  end,

  ["with four directions a creature walks round another, from any side"] = function()
    local content = cave.pack { rules = { directions = 4 } }
    for _, rows in ipairs {
      { "rS..H", "....." },
      { ".....", "H..Sr" },
      { ".r.", ".S.", "...", "...", ".H." },
      { "H.", "S.", "r." },
    } do
      local store, state = cave.new(rows, { content = content })
      local steps, toward = S.distance(state, "r1", "hero") + 1, B.toward(B.ref "actor", "hero")
      for _ = 1, steps do
        lu.assertTrue(store:dispatch(World.move("r1", evaluate(state, toward, "r1"))))
      end
      lu.assertEquals({ S.distance(state, "r1", "hero"), evaluate(state, toward, "r1") }, { 1 })
    end
  end,

  ["a game keeps action types of its own that start with world/"] = function()
    local function note(seen, action) seen[action.type] = true end
    local on = { ["world/move"] = note, ["world/setMap"] = note }
    local store = talus.createStore { slices = { talus.slice { name = "seen", on = on } } }
    store:dispatch { type = "world/move", dx = 1 }
    store:dispatch { type = "world/setMap" }
    lu.assertEquals(talus.toTable(store:getState().seen), { ["world/move"] = true, ["world/setMap"] = true })
  end,

  ["what the index does for many components, or for a crowded cell, costs steps"] = function()
    local store, state = cave.new({ "H." }, { limits = { steps = 20000 } })
    store:dispatch(World.setMap "cave")
    for i = 1, 1000 do
      store:dispatch(World.setComponent("hero", "c" .. i))
      store:dispatch(World.spawn { position = { 1.5, 1.5, 2 } })
    end
    for _, work in ipairs {
      function(dispatch) dispatch(World.setComponent("hero", "z")) end,
      function() S.at(state, { 1, 1, 2 }) end,
    } do
      refuses(store, function(dispatch)
        for _ = 1, 30 do
          work(dispatch)
        end
      end, "limit_exceeded", "steps")
    end
  end,

  ["a map is set, changed and dropped, and the state has maps only meanwhile"] = function()
    local store = talus.createStore { content = cave.PACK }
    local state, hash, ids = store:getState(), store:hash(), talus.grid(2, 1, "wall")
    store:dispatch(World.setMap(2, ids))
    store:dispatch(World.setMap("up", { "##" }))
    local events = world.events(store, World.setTerrain({ 2, 1, 2 }, "mud"))
    lu.assertEquals(events, { { "terrainSet", { at = { 2, 1, 2 }, terrain = "mud", was = "wall" } } })
    store:dispatch(World.setTerrain({ 1, 1, "up" }, "mud"))
    lu.assertEquals({ state.world.maps[2]:read(), state.world.maps.up:read() }, { { "wall", "mud" }, { "~", "#" } })
    lu.assertEquals({ S.terrainAt(state, { 1, 1, "up" }), S.terrainAt(state, { 3, 1, "up" }) }, { "mud" })
    lu.assertEquals(select(2, store:dispatch(World.setTerrain({ 3, 1, "up" }, "mud"))), "outside")
    local map = S.map(state, "up")
    lu.assertEquals({ map.costs["~"], map.costs.mud, map.costs["#"], map.opaque["%"] }, { 4, 4, nil, true })
    store:dispatch(World.setMap(2))
    store:dispatch(World.setMap "up")
    lu.assertEquals({ store:hash(), S.map(state, "up") }, { hash })
  end,

  ["a wrong map, place or terrain gets a clear error"] = function()
    local store, state = cave.new { "H." }
    refuses(store, World.setMap("x", { "..", ".?" }), "invalid_action", 'the cell 2, 2 has "?"')
    refuses(talus.createStore(), World.setMap("x", { "." }), "invalid_action", "the pack has no rules.terrains")
    refuses(store, { type = "talus/setMap", map = "x", grid = { "." } }, "invalid_action", "must be a grid")
    refuses(store, World.setMap(1.5, { "." }), "invalid_action", "a string or a whole number")
    refuses(store, World.spawn { position = { 3, 1, "cave" } }, "invalid_action", "whose cells go from 1, 1 to 2, 1")
    refuses(store, World.spawn { position = { 2, 1 } }, "invalid_action", 'must name its own, as in [2, 1, "cave"]')
    refuses(store, World.move("hero", { 1, 1, true }), "invalid_action", "[x, y, map]")
    refuses(store, World.move("nobody", { 1, 1 }), "invalid_action", "there is no entity")
    refuses(store, World.setTerrain({ 1, 1, "cave" }, "wal"), "invalid_action", 'did you mean "wall"')
    support.raises("invalid_value", "must name its own", S.at, state, { 1, 1 })
    support.raises("invalid_argument", 'there is no entity "her"', S.within, state, "her", 1)
    support.raises("invalid_argument", "or a place such as", S.at, state, 1, 1)
    support.raises("invalid_argument", "0 or more, not -1", S.within, state, "hero", -1)
    support.raises("invalid_argument", "one or more components", S.with, state)
    lu.assertStrContains(
      faultOf { rules = { terrains = { { id = "x", glyph = "#" } } } },
      'already stands for the terrain "wall"'
    )
    lu.assertStrContains(faultOf { rules = { terrains = { { id = "x", glyph = "ab" } } } }, "one character")
    lu.assertStrContains(faultOf { rules = { terrains = { { id = "x", cost = -1 } } } }, "from 1 to 1000000")
  end,

  ["selectors find who is at, near, nearest and in sight, on that map alone"] = function()
    local store, state = cave.new { "H.r%r", "c...a" }
    store:dispatch(World.setMap(2, { "..." }))
    store:dispatch(World.spawn { id = "below", position = { 1, 1, 2 } })
    store:dispatch(World.spawn { id = "nowhere", position = "inn" })
    lu.assertEquals(
      { S.at(state, "hero"), S.at(state, { 1, 1, 2 }), S.within(state, "nowhere", 9) },
      { {}, { "below" }, {} }
    )
    lu.assertEquals(S.within(state, "hero", 2), { "c1", "r1" })
    lu.assertEquals(S.within(state, state.world.entities.hero.position, math.huge), { "a1", "c1", "hero", "r1", "r2" })
    lu.assertEquals(
      { S.visibleFrom(state, "hero"), S.visibleFrom(state, "hero", 1) },
      { { "a1", "c1", "r1" }, { "c1" } }
    )
    lu.assertEquals({ S.nearest(state, "hero") }, { "r1", 2 })
    lu.assertEquals({ S.nearest(state, "hero", function(id) return id ~= "r1" and id ~= "c1" end) }, { "a1", 4 })
    lu.assertEquals({ S.nearest(state, "hero", nil, 1), S.nearest(state, "below") }, {})
    lu.assertEquals({ S.distance(state, "hero", "a1"), S.distance(state, "hero", "below") }, { 4, 2 ^ 53 })
    lu.assertEquals(S.moves(state, "hero"), { { 2, 1, "cave" }, { 1, 2, "cave" }, { 2, 2, "cave" } })
  end,

  ["programs read distance, sight and terrain, and select by area"] = function()
    local store, state = cave.new { "r.H=r", "~.#.a", "..r.." }
    store:dispatch(World.setMap(2, { "..." }))
    store:dispatch(World.spawn { id = "below", from = "rat", position = { 3, 1, 2 } })
    local function select(details) return evaluate(state, B.select("enemies", details)) end
    lu.assertEquals(select {}, { "a1", "r1", "r2", "r3" })
    lu.assertEquals(select { inSight = true }, { "a1", "r1", "r2" })
    lu.assertEquals(select { within = 1, of = { 4, 2 } }, { "a1", "r2", "r3" })
    lu.assertEquals(select { within = 2, shape = "diamond" }, { "r1", "r2", "r3" })
    lu.assertEquals(select { within = 9, shape = "line", facing = "r2" }, { "r2" })
    lu.assertEquals(select { within = 3, shape = "cone", facing = { 4, 1 }, greatest = B.ref "it.position.1" }, "a1")
    lu.assertEquals(select { within = 9, of = B.select("allies", { where = false, least = 0 }) }, {})
    local function sees(other) return evaluate(state, B.cond(B.sees(B.ref "actor", other), true, false)) end
    lu.assertEquals({ sees "r2", sees "r3", sees { 3, 2 }, sees "below" }, { true, false, true, false })
    lu.assertEquals(
      evaluate(state, B.list(B.terrain { 1, 2 }, B.terrain "r1", B.terrain { 9, 9 })),
      { "mud", "floor", talus.null }
    )
    for text, details in pairs {
      ["needs its radius"] = { shape = "circle" },
      ["those need it"] = { within = 1, shape = "cone" },
      ['"of" needs'] = { of = "hero" },
    } do
      support.raises("invalid_content", text, talus.dsl.expression, B.select("all", details))
    end
    support.raises(
      "program_error",
      "give the area a centre",
      evaluate,
      state,
      B.select("all", { within = 1 }),
      "nobody"
    )
  end,

  ["toward goes round walls, mud and creatures, and away goes the other way"] = function()
    local store, state = cave.new { "H~r..", ".#r..", "....." }
    local function step(operator, id) return evaluate(state, B[operator](id, "hero")) end
    lu.assertEquals({ step("toward", "r1"), step("toward", "r2") }, { { 2, 1, "cave" }, { 2, 3, "cave" } })
    lu.assertEquals({ step("away", "r2"), step("away", "r1") }, { { 4, 2, "cave" } })
    store:dispatch(World.setTerrain({ 2, 3, "cave" }, "wall"))
    lu.assertEquals(step("toward", "r2"), { 2, 1, "cave" })
    store:dispatch(World.move("r1", { 2, 1 }))
    lu.assertEquals({ step("toward", "r1") }, {})
    local hash = store:hash()
    store:dispatch(
      talus.dsl.actions.run(talus.dsl.effects { B.move { target = "r1", to = B.toward("r1", "hero") } }, {})
    )
    lu.assertEquals(store:hash(), hash)
  end,

  ["rules.directions and rules.cutCorners say what a step is"] = function()
    local _, state = cave.new({ "H..", "...", "..r" }, { content = cave.pack { rules = { directions = 4 } } })
    lu.assertEquals(
      { S.distance(state, "hero", "r1"), S.within(state, "hero", 3), #S.moves(state, "hero") },
      { 4, {}, 2 }
    )
    lu.assertEquals(evaluate(state, B.toward("r1", "hero")), { 2, 3, "cave" })
    _, state = cave.new({ "H#.", "..r" }, { content = cave.pack { rules = { cutCorners = false } } })
    lu.assertEquals(S.moves(state, "hero"), { { 1, 2, "cave" } })
    lu.assertEquals(evaluate(state, B.toward("hero", "r1")), { 1, 2, "cave" })
  end,

  ["with no map, creatures step straight, and nothing blocks or hides them"] = function()
    local store = talus.createStore()
    store:dispatch(World.spawn { id = "hero", position = { 0, 0 } })
    store:dispatch(World.spawn { id = "far", position = { -3, 0.5 } })
    local state = store:getState()
    lu.assertEquals(evaluate(state, B.list(B.toward("hero", "far"), B.away("hero", "far"))), { { -1, 1 }, { 1, -1 } })
    lu.assertEquals({ S.visibleFrom(state, "hero"), S.within(state, "hero", 2.9) }, { { "far" }, {} })
    lu.assertTrue(store:dispatch(World.move("hero", { -3, 0.5 })))
    lu.assertEquals({ S.at(state, "hero"), S.at(state, { -3, 0 }) }, { { "far" }, {} })
  end,

  ["components come from the entry and the spawn, and can be set, removed, read and listed"] = function()
    local store, state = cave.new { "Hrc" }
    store:dispatch(
      World.spawn { id = "king", from = "rat", components = { "royal", vermin = false, loot = talus.null } }
    )
    lu.assertEquals(talus.toTable(state.world.entities.king.components), { royal = true, vermin = false })
    lu.assertEquals(evaluate(state, B.ref "actor.components.loot.coins.1", "r1"), 2)
    local events = world.events(store, World.setComponent("hero", "vermin", { size = 2 }))
    lu.assertEquals(
      events[1],
      { "componentSet", { target = "hero", source = "hero", component = "vermin", value = { size = 2 } } }
    )
    lu.assertEquals(
      { S.with(state, "vermin"), S.with(state, "loot", "vermin"), S.with(state, "x") },
      { { "hero", "r1" }, { "r1" }, {} }
    )
    store:dispatch(World.removeComponent("hero", "vermin"))
    store:dispatch(apply { { op = "setComponent", target = "c1", component = "item", value = talus.null } })
    lu.assertEquals({ state.world.entities.hero.components, state.world.entities.c1.components }, {})
    lu.assertEquals(S.with(state, "vermin"), { "r1" })
  end,

  ["a game that had these names first keeps them"] = function()
    local own = talus.slice {
      name = "components",
      scope = "entity",
      on = { ["world/spawn"] = function(state, action) state[action.id] = action.components end },
    }
    local store = talus.createStore { slices = { own } }
    store:dispatch(World.spawn { id = "hero", components = { lamp = 1 }, component = 2 })
    lu.assertEquals(
      { evaluate(store:getState(), B.ref "actor.components.lamp"), store:getState().world.entities.hero.components },
      { 1 }
    )

    local function gain() return { { op = "adjustCurrency", amount = 1 } } end
    local dialect = talus.dsl.extend {
      effects = { setTerrain = { intents = gain }, setComponent = { intents = gain }, away = { intents = gain } },
      actions = { ["world/spawn"] = { fields = { { name = "components", type = "any" } } } },
      sections = {
        ["content.terrains"] = { fields = { { name = "hue", type = "string" } } },
        ["content.monsters"] = {
          fields = { { name = "components", type = "any" }, { name = "alive", type = "string" } },
        },
      },
    }
    local monsters = { { id = "rat", components = { "tail" }, alive = "barely" } }
    store = talus.createStore {
      content = dialect.content.parse {
        p = { content = { terrains = { { id = "t", hue = "red" } }, monsters = monsters } },
      },
    }
    store:dispatch(World.spawn { id = "rat", from = "rat", components = { a = 1 } })
    local build = dialect.build
    store:dispatch(
      talus.dsl.actions.run(dialect.effects { build.setTerrain {}, build.setComponent {}, build.away {} }, {})
    )
    local now = store:getState().world
    lu.assertEquals({ now.purse, now.entities.rat.alive, now.entities.rat.components }, { 3, true })
  end,

  ["maps are saved, recorded and reloaded, and a terrain that has gone is named and impassable"] = function()
    local store = talus.createStore { content = cave.PACK }
    local recorder = store:record()
    store:dispatch(World.setMap(1, { ".~" }))
    store:dispatch(World.spawn { id = "hero", position = { 1, 1, 1 }, components = { "lit" } })
    store:dispatch(World.move("hero", { 2, 1 }))
    local copy = talus.createStore { content = cave.PACK }
    copy:replay(recorder:text())
    recorder:stop()
    lu.assertEquals({ copy:hash(), S.at(copy:getState(), { 2, 1, 1 }) }, { store:hash(), { "hero" } })
    local poorer = talus.content.parse {
      p = { rules = { resources = { { id = "hp", max = 10 } }, terrains = { { id = "mud", glyph = "~" } } } },
    }
    lu.assertEquals(copy:setContent(poorer), { "." })
    lu.assertEquals(select(2, copy:dispatch(World.move("hero", { 1, 1 }))), "terrain")
    copy:dispatch(World.despawn "hero")
    lu.assertEquals({ S.at(copy:getState(), { 2, 1, 1 }), S.with(store:fork():getState(), "lit") }, { {}, { "hero" } })
  end,

  ["the odds of a rule follow each move that its dice can make"] = function()
    local store = cave.new { "#H.r" }
    local odds = store:odds(function(dispatch, getState)
      dispatch(World.move("hero", { talus.random.int(1, 4), 1 }))
      return #S.within(getState(), "r1", 1)
    end)
    lu.assertEquals(odds.p, { [0] = 0.75, [1] = 0.25 })
  end,

  ["a map that the world lacks can't be spawned on, entered or asked about"] = function()
    local store, state = cave.new { "H." }
    local place, message = { 2, 1, "cvae" }, 'no map "cvae"; set it first, or name one that it has, such as "cave"'
    refuses(store, World.spawn { from = "rat", position = place }, "invalid_action", message)
    for _, name in ipairs { "at", "visibleFrom", "nearest", "terrainAt" } do
      support.raises("invalid_value", message, S[name], state, place)
    end
    support.raises("invalid_value", message, evaluate, state, B.terrain(B.list(2, 1, "cvae")))
    support.raises(
      "invalid_value",
      message,
      evaluate,
      state,
      B.select("all", { within = 1, of = B.list(2, 1, "cvae") })
    )
    lu.assertEquals(S.obstacleAt(state, place), "outside")
    store:dispatch(World.spawn { id = "late" })
    lu.assertEquals(select(2, store:dispatch(World.move("late", place))), "outside")
  end,

  ["an entity whose map has been removed still moves there, and a world with no maps takes any name"] = function()
    local store, state = cave.new { "Hr." }
    store:dispatch(World.setMap(2, { "." }))
    store:dispatch(World.setMap "cave")
    lu.assertTrue(store:dispatch(World.move("hero", { 3, 1 })))
    lu.assertEquals({ S.within(state, "hero", 1), evaluate(state, B.terrain(B.ref "actor")) }, { { "r1" } })
    store:dispatch(World.setMap(2))
    store:dispatch(World.spawn { id = "bat", position = { 1, 1, "sky" } })
    lu.assertEquals({ S.at(state, { 1, 1, "sky" }), S.obstacleAt(state, { 1, 1, "sea" }) }, { { "bat" } })
  end,

  ["a move replaces the position, so a view of the old one keeps the old cell; and the dead can be moved"] = function()
    local store, state = cave.new { "H." }
    local hero = state.world.entities.hero
    local before = hero.position
    store:dispatch(apply { world.hurt("hero", 10) })
    lu.assertTrue(store:dispatch(World.move("hero", { 2, 1 })))
    lu.assertEquals({ before[1], hero.position[1], hero.alive }, { 1, 2, false })
  end,
}
