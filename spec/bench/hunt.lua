-- Prints the time of a turn in which 200 monsters hunt a hero, over that of the same turn in plain mutable Lua.
-- Each monster bites if it is beside the hero, and otherwise takes the best free step toward them.
-- Usage: hunt.lua small|large program|lua|behaviours
local maps = dofile "spec/bench/maps.lua"
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local MONSTERS, TURNS, HEALTH = 200, arg[1] == "small" and 300 or 40, 1e9
local map = maps.dig(arg[1])
local places, width = maps.places(map, MONSTERS + TURNS), map.width

-- The hero leaps to another room every few turns, or the monsters would soon stand still round them.
local function heroAt(turn) return places[MONSTERS + turn - (turn - 1) % 5] end

local function plainGame()
  local offsets = { 1, -1, width, -width, width + 1, -width - 1, 1 - width, width - 1 }
  local function cellOf(place) return (place[2] - 1) * width + place[1] end
  local hero, monsters, occupants = { hp = HEALTH, cell = cellOf(heroAt(1)) }, {}, {}
  occupants[hero.cell] = hero
  for i = 1, MONSTERS do
    monsters[i] = { cell = cellOf(places[i]) }
    occupants[monsters[i].cell] = monsters[i]
  end
  local function put(creature, cell)
    occupants[creature.cell], occupants[cell], creature.cell = nil, creature, cell
  end
  -- The lists are dense and are used again, as a careful author would have them.
  local distances, queue = {}, {}
  local function spreadFrom(goal)
    for cell = 1, #map do
      distances[cell] = false
    end
    distances[goal], queue[1] = 0, goal
    local first, last = 1, 1
    while first <= last do
      local cell = queue[first]
      local distance = distances[cell] + 1
      for i = 1, 8 do
        local near = cell + offsets[i]
        if not distances[near] and map[near] == "." then
          last = last + 1
          distances[near], queue[last] = distance, near
        end
      end
      first = first + 1
    end
  end
  local function play(turn)
    if not occupants[cellOf(heroAt(turn))] then put(hero, cellOf(heroAt(turn))) end
    spreadFrom(hero.cell)
    for _, monster in ipairs(monsters) do
      local distance = distances[monster.cell]
      if distance == 1 then
        hero.hp = hero.hp - 1
      else
        for i = 1, 8 do
          local near = monster.cell + offsets[i]
          if distances[near] == distance - 1 and not occupants[near] then
            put(monster, near)
            break
          end
        end
      end
    end
  end
  return play, function(i) return monsters[i].cell, hero.hp end
end

local B, World = talus.dsl.build, talus.world.actions
local HERO, MONSTER = B.ref "party.0.id", B.ref "monster.id"
local BITE = B.damage { target = "hero", amount = 1 }
local PACK = talus.content.parse {
  hunt = {
    rules = {
      vitalResource = "hp",
      resources = { { id = "hp", max = HEALTH } },
      terrains = { { id = "floor", glyph = "." }, { id = "wall", glyph = "#", blocksMovement = true } },
    },
    content = {
      abilities = { { id = "bite", range = 1, onUse = { BITE } } },
      monsters = {
        { id = "rat", behaviour = { { use = "bite", target = HERO }, { move = "approach", target = HERO } } },
      },
    },
  },
}
local Abilities = require "talus.rules.abilities"

local HUNT = talus.dsl.effects {
  B.forEach(B.select "enemies", "monster", {
    B.steps {
      B.if_(
        B.eq(B.distance(MONSTER, "hero"), 1),
        { BITE },
        { B.move { target = MONSTER, to = B.toward(MONSTER, "hero") } }
      ),
    },
  }),
}

-- The three ways to write it: as one program; with an action for each monster; and as the monsters' behaviours.
local HUNTS = {
  program = function(dispatch) dispatch(talus.dsl.actions.run(HUNT, { actor = "hero" })) end,
  lua = function(dispatch, state, ids)
    local selectors, entities = talus.world.selectors, state.world.entities
    local held = selectors.map(state, 1)
    local distances = talus.space.distances(held.grid, { entities.hero.position }, held.costs)
    local function isFree(x, y) return not selectors.obstacleAt(state, { x, y, 1 }) end
    for _, id in ipairs(ids) do
      local position = entities[id].position
      local x, y = position[1], position[2]
      if distances:get(x, y) == 1 then
        dispatch(talus.dsl.actions.apply({ { op = "damage", target = "hero", amount = 1 } }, id))
      else
        x, y = distances:downhill(x, y, isFree)
        if x then dispatch(World.move(id, { x, y })) end
      end
    end
  end,
  behaviours = function(dispatch, _, ids)
    for _, id in ipairs(ids) do
      dispatch(Abilities.actions.act(id))
    end
  end,
}

local function talusGame()
  local store, grid, ids =
    talus.createStore { content = PACK, slices = { Abilities.slice } }, talus.grid(width, map.height), {}
  local state, hunt = store:getState(), HUNTS[arg[2]]
  for cell, tile in ipairs(map) do
    grid:set((cell - 1) % width + 1, math.floor((cell - 1) / width) + 1, tile)
  end
  store:dispatch(World.setMap(1, grid))
  store:dispatch(World.spawn { id = "hero", party = true, position = { heroAt(1)[1], heroAt(1)[2], 1 } })
  for i = 1, MONSTERS do
    ids[i] = store:dispatch(
      World.spawn { id = ("rat_%03d"):format(i), from = "rat", position = { places[i][1], places[i][2], 1 } }
    )
  end
  local function play(turn)
    store:dispatch(function(dispatch)
      dispatch(World.move("hero", heroAt(turn)))
      -- As a door would, this makes the world find its distances anew in each turn, as the plain game does.
      dispatch(World.setTerrain({ 1, 1, 1 }, turn % 2 == 1 and "floor" or "wall"))
      hunt(dispatch, state, ids)
    end)
  end
  return play,
    function(i)
      local position = state.world.entities[ids[i]].position
      return (position[2] - 1) * width + position[1], state.world.entities.hero.res.hp
    end
end

local function turnsOf(play)
  return function()
    for turn = 1, TURNS do
      play(turn)
    end
  end
end

local playTalus, lookTalus = talusGame()
local playPlain, lookPlain = plainGame()
local ratio = timing.ratio(turnsOf(playTalus), turnsOf(playPlain))
for i = 1, MONSTERS do
  local cell, health = lookTalus(i)
  local expectedCell, expectedHealth = lookPlain(i)
  assert(cell == expectedCell and health == expectedHealth and health < HEALTH, "the two games differ")
end
print(("hunt %.3f"):format(ratio))
