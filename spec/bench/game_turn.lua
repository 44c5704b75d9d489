-- A turn of Undersalt with 200 monsters, all awake, on an 80x50 map, while the hero walks about.
-- Usage: game_turn.lua cost|memory
package.path = "./?.lua;./?/init.lua;" .. package.path
local Game = require "game.rules"
local Level = require "game.rules.level"
local Map = require "game.rules.map"
local Skills = require "talus.rules.skills"
local geometry = require "game.rules.geometry"
local native = require "talus.native"
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local MONSTERS, HEALTH = 200, 1e9

local mod = os.tmpname()
local file = assert(io.open(mod, "wb"))
file:write(talus.json.encode {
  content = {
    floors = {
      {
        id = "adit",
        width = 80,
        height = 50,
        monsters = { rat = 60, moth = 30, slug = 30, jumper = 30, newt = 30, crab = 20 },
      },
    },
    monsters = {
      { id = "surveyor", name = "The surveyor", attributes = { vigour = HEALTH }, abilities = { "strike" } },
    },
  },
})
file:close()
local store = Game.createStore(Game.content.load("content/undersalt", mod))
os.remove(mod)
local state, random = store:getState(), talus.generator(1)

local function begin()
  store:dispatch(Game.actions.start(1))
  store:dispatch(talus.dsl.actions.apply { { op = "noise", sense = "hearing", loudness = 100 } })
end

--- A free step if there is one, so that sight is worked out anew. Now and then the hero is whisked
--- away, or the monsters would wall them in for good.
local function turn()
  if state.clock.turn % 20 == 19 then store:dispatch { type = "game/whisk", id = Level.HERO } end
  local terrain, steps = Map.terrain(state), {}
  for _, step in ipairs(geometry.STEPS) do
    local cell = state.level.cells.hero + step[2] * terrain.width + step[1]
    if not geometry.IS_SOLID[terrain.tiles[cell]] and not state.level.occupants[cell] then steps[#steps + 1] = step end
  end
  local step = steps[1] and random.pick(steps)
  assert(store:dispatch(step and Game.actions.move(step[1], step[2]) or Game.actions.wait()))
end

local function play(turns)
  for _ = 1, turns do
    turn()
  end
end

local function bytes()
  collectgarbage()
  collectgarbage()
  return collectgarbage "count" * 1024 + native.heapBytes()
end

begin()
play(200)
if arg[1] == "cost" then
  local TURNS, CHECKS, checking = 300, 300000, talus.createStore()
  print("turn", CHECKS / TURNS * timing.ratio(function() play(TURNS) end, function()
    for _ = 1, CHECKS do
      checking:dispatch(Skills.actions.taskCheck { 1 })
    end
  end))
else
  play(9800)
  local early = bytes()
  play(90000)
  print("memory", bytes() / early)
end
assert(
  #talus.keys(state.level.awake) == MONSTERS and state.world.entities.hero.res.health < HEALTH,
  "the monsters did not play"
)
