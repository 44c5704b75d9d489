-- Abilities, behaviours and encounters on a map.
local Abilities = require "talus.rules.abilities"
local Encounters = require "talus.rules.encounters"
local cave = require "spec.support.cave"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local A, S, World = Abilities.actions, Abilities.selectors, talus.world.actions
local denied, position, wounds = world.denied, cave.position, cave.wounds

local function new(rows) return cave.new(rows, { slices = { Abilities.slice } }) end

local function startDen(change, first)
  local den = talus.json.decode(require("spec.support.shell").read(cave.PATH)).content.encounters[1]
  if change then change(den) end
  local store =
    talus.createStore { content = cave.pack { content = { encounters = { den } } }, slices = Encounters.slices }
  store:dispatch(first)
  store:dispatch(Encounters.actions.start "den")
  return store, store:getState()
end

return {
  ["an ability is refused out of its range, out of sight, and on another map"] = function()
    local store, state = new { "Hr=r.r", "#.....", "r....." }
    store:dispatch(World.setMap(2, { "..." }))
    store:dispatch(World.spawn { id = "below", from = "rat", position = { 1, 1, 2 } })
    store:dispatch(World.spawn { id = "nowhere", from = "rat" })
    for _, case in ipairs {
      { "bite", "r2", "range" },
      { "bite", "nowhere", "range" },
      { "dart", "r3", "range" },
      { "dart", "r4", "sight" },
      { "curse", "below", "no_target" },
    } do
      denied(store, A.use("hero", case[1], case[2]), case[3])
    end
    for ability, target in pairs { bite = "r1", dart = "r2", curse = "r4" } do
      lu.assertTrue(store:dispatch(A.use("hero", ability, target)))
    end
    lu.assertEquals(wounds(state), { r1 = 2, r2 = 1, r4 = 1 })
  end,

  ["a blast hits all round its cell but what a wall shields, and no prop"] = function()
    local store, state = new { "H..r#r", "..cr.r", "r....." }
    local events = world.events(store, A.use("hero", "bomb", { 4, 1 }))
    lu.assertEquals(events[1], { "abilities/used", { source = "hero", ability = "bomb", cell = { 4, 1, "cave" } } })
    lu.assertEquals(wounds(state), { r1 = 3, r3 = 3 })
    store, state = new { "Hr..#.", "......" }
    for _, aim in ipairs { { 5, 1 }, { 0, 1 }, { 1.5, 1 }, { 1, 1, "other" }, "nobody" } do
      denied(store, A.use("hero", "bomb", aim), "no_cell")
    end
    denied(store, A.use("hero", "bomb"), "no_cell")
    denied(store, A.use("hero", "bomb", { 6, 2 }), "range")
    store:dispatch(A.use("hero", "bomb", "r1"))
    lu.assertEquals(wounds(state), { hero = 3, r1 = 3 })
  end,

  ["a behaviour passes over an area that would hit no enemy"] = function()
    local nova = { id = "nova", targeting = "self", area = { radius = 1 }, onUse = {} }
    local beam = { id = "beam", area = { shape = "line", radius = 2 }, onUse = {} }
    local rat = { id = "rat", behaviour = { { use = "nova" }, { use = "beam" }, { move = "approach" } } }
    local content = cave.pack { content = { abilities = { nova, beam }, monsters = { rat } } }
    for row, expected in pairs { ["rH.."] = "nova", ["r.H."] = "beam", ["r..H"] = "approach" } do
      local _, state = cave.new({ row }, { content = content, slices = { Abilities.slice } })
      lu.assertEquals(S.choose(state, "r1"), expected)
    end
  end,

  ["a summoned creature stands by the cell that it is given, or is gone if there is no room"] = function()
    local store, state = startDen(function(den)
      den.map = { "######", "#...#.", "#.##.#" }
      den.sides[2] = { id = "monsters", position = { 2, 2 }, members = { { monster = "rat" } } }
    end)
    local summon = talus.dsl.effects { { spawn = { from = "rat", side = "monsters", position = { 2, 3 } } } }
    for _ = 1, 4 do
      store:dispatch(talus.dsl.actions.run(summon))
    end
    local cells = {}
    for _, entity in talus.pairs(state.world.entities) do
      cells[#cells + 1] = entity.position[1] .. "," .. entity.position[2]
    end
    table.sort(cells)
    lu.assertEquals(cells, { "2,2", "2,3", "3,2", "4,2", "5,3", "6,2" })
    store:dispatch(talus.dsl.actions.run(summon))
    lu.assertEquals(#talus.keys(state.world.entities), 6)
  end,

  ["a fight with no map leaves the last one's map behind"] = function()
    local sides =
      { { id = "party", members = {} }, { id = "foes", members = { { monster = "rat", position = { 3, 3 } } } } }
    local content = cave.pack { content = { encounters = { { id = "road", sides = sides } } } }
    local store = talus.createStore { content = content, slices = Encounters.slices }
    store:dispatch(Encounters.actions.start "den")
    store:dispatch(Encounters.actions.stop())
    store:dispatch(Encounters.actions.start "road")
    local state = store:getState()
    lu.assertEquals({ state.world.entities.hero_1.position, state.world.maps }, { "road" })
    lu.assertTrue(store:dispatch(A.use("hero_1", "bite", "rat_5")))
  end,

  ["a cone goes toward its target, and a group is cut to its range and its map"] = function()
    local store, state = new { "r.H.r", "....r", "..r.." }
    store:dispatch(World.setMap(2, { "..." }))
    store:dispatch(World.spawn { id = "below", from = "rat", position = { 3, 1, 2 } })
    store:dispatch(World.spawn { id = "friend", position = { 4, 1, "cave" } })
    store:dispatch(A.use("hero", "breath", "r2"))
    lu.assertEquals(wounds(state), { r2 = 1, r3 = 1 })
    store:dispatch(World.move("hero", { 1, 3 }))
    store:dispatch(A.use("hero", "howl"))
    store:dispatch(A.use("hero", "quake"))
    lu.assertEquals(wounds(state), { r1 = 2, r2 = 2, r3 = 2, r4 = 2 })
    denied(new { "H..r" }, A.use("hero", "howl"), "range")
  end,

  ["an ability for a cell reads it, and lists the cells that it can be used on"] = function()
    local store, state = new { "#Hr.", ".#.." }
    lu.assertEquals(S.cells(state, "hero", "dig"), { { 1, 1, "cave" }, { 2, 2, "cave" } })
    denied(store, A.use("hero", "dig", { 1, 2 }), "gate")
    store:dispatch(A.use("hero", "dig", { 1, 1 }))
    store:dispatch(
      talus.dsl.actions.run(talus.dsl.effects { { use = { actor = "hero", ability = "dig", cell = { 2, 2 } } } }, {})
    )
    store:dispatch(A.use("hero", "shove", "r1"))
    lu.assertEquals(
      { table.concat(state.world.maps.cave:read()), position(state, "r1") },
      { "........", { 4, 1, "cave" } }
    )
    local options = {}
    for _, option in ipairs(S.options(state, "hero")) do
      options[option.ability] = option.targets or option.needsCell or false
    end
    local RAT = { "r1" }
    lu.assertEquals(options, { bomb = true, breath = RAT, curse = RAT, dart = RAT, howl = false, quake = false })
  end,

  ["with no cell everything is in reach, and an area is just its target"] = function()
    local store = talus.createStore { content = cave.PACK, slices = { Abilities.slice } }
    store:dispatch(World.spawn { id = "hero", from = "hero", party = true })
    store:dispatch(World.spawn { id = "r1", from = "rat" })
    store:dispatch(World.spawn { id = "r2", from = "archer" })
    for _, action in ipairs {
      A.use("hero", "dart", "r1"),
      A.use("hero", "breath", "r1"),
      A.use("hero", "howl"),
      A.act "r1",
      A.act "r2",
    } do
      lu.assertTrue(store:dispatch(action))
    end
    lu.assertEquals(wounds(store:getState()), { hero = 3, r1 = 3, r2 = 1 })
    denied(store, A.use("hero", "bomb", { 1, 1 }), "no_cell")
  end,

  ["behaviours approach, keep away, and aim at the nearest that is in reach"] = function()
    local store, state = new { "H..r", "a..#", "....", "...." }
    lu.assertEquals({ S.choose(state, "r1") }, { "approach", { 3, 1, "cave" }, "move" })
    local done = {}
    for i, id in ipairs { "r1", "r1", "r1", "a1", "a1", "a1" } do
      done[i] = select(2, store:dispatch(A.act(id)))
    end
    lu.assertEquals(done, { "approach", "approach", "bite", "retreat", "retreat", "dart" })
    lu.assertEquals({ position(state, "a1"), wounds(state) }, { { 1, 4, "cave" }, { hero = 3 } })
    store, state = new { "H..r.", "#####" }
    store:dispatch(World.spawn { id = "zed", position = { 5, 1, "cave" } })
    store:dispatch(A.act "r1")
    lu.assertEquals(wounds(state), { zed = 2 })
    denied(new { "H#r" }, A.act "r1", "no_behaviour")
  end,

  ["an encounter lays its map, and puts each member on the nearest free cell"] = function()
    local _, state = startDen(nil, World.spawn { id = "guest" })
    local places = {}
    for id in talus.pairs(state.world.entities) do
      places[id] = table.concat(position(state, id), " ")
    end
    lu.assertEquals(
      places,
      { guest = "2 3 den", hero_1 = "3 3 den", rat_2 = "8 2 den", rat_3 = "7 2 den", archer_4 = "8 4 den" }
    )
    local function crowd(den) den.sides[2].members[1].count = 30 end
    support.raises("invalid_action", "no free cell left near 8, 2", startDen, crowd)
  end,

  ["in an encounter a player may move, wait or aim at a cell, and the monsters come to them"] = function()
    local store, state = startDen()
    local function answer(option) store:dispatch(talus.actions.answer(option)) end
    store:dispatch(Encounters.actions.playRound())
    lu.assertEquals(store:pending().options, { "bomb", "breath", "curse", "dig", "quake", "move", "wait" })
    answer "move"
    lu.assertEquals({ store:pending().name, #store:pending().options }, { "cell", 5 })
    answer { 3, 3, "den" }
    store:dispatch(Encounters.actions.playRound())
    answer "bomb"
    answer { 7, 3, "den" }
    lu.assertEquals(wounds(state), { hero_1 = 1, rat_2 = 3, rat_3 = 3, archer_4 = 3 })
    store:setPolicy("party", function() return "wait" end)
    lu.assertEquals(store:dispatch(Encounters.actions.play()), "monsters")
  end,

  ["a behaviour in the core throws at a cell, and one who is summoned gets a place"] = function()
    local store, state = startDen(
      function(den) den.sides[2].members = { { monster = "sapper", position = { 6, 3 } } } end
    )
    store:setPolicy("party", function() return "wait" end)
    store:dispatch(Encounters.actions.playRound())
    lu.assertEquals(position(state, "rat_3"), { 8, 2, "den" })
    store:dispatch(Encounters.actions.playRound())
    lu.assertEquals(wounds(state), { hero_1 = 3 })
  end,

  ["the check finds what is wrong with a map, a position or an area"] = function()
    for text, change in pairs {
      ['"?", in column 2, is not the glyph'] = function(den) den.map[2] = "#?......#" end,
      ["this row has 1 cells"] = function(den) den.map[2] = "#" end,
      ["whose cells go from [1, 1] to [9, 5]"] = function(den) den.sides[2].position = { 0, 2 } end,
      ['nobody can stand here, on "wall"'] = function(den) den.sides[1].members[1].position = { 1, 1 } end,
      ["a position is a list [x, y]"] = function(den) den.sides[2].position = "den" end,
      ['needs a "position"'] = function(den) den.sides[2].position = nil end,
    } do
      support.raises("invalid_content", text, startDen, change)
    end
    for text, targeting in pairs { ["must be aimed"] = "self", ['use "self"'] = "none" } do
      local ability = { id = "x", targeting = targeting, area = { shape = "line", radius = 2 } }
      support.raises("invalid_content", text, cave.pack, { content = { abilities = { ability } } })
    end
  end,

  ["a monster with nothing to do says so if it has no enemy"] = function()
    local function sentence(rows) return select(3, new(rows):dispatch(A.act "r1")):match " has .*" end
    lu.assertEquals(sentence { "rr" }, " has nothing to do: it has no living enemy here, only its own side")
    lu.assertEquals(sentence { "H#r" }, " has nothing to do")
  end,
}
