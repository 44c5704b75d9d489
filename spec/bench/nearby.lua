-- Prints the cost of `at` or `within` among 100,000 entities over that among 100. In both worlds they stand as thickly,
-- and one of them moves after every tenth question.
-- Usage: nearby.lua at|within
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local World, find = talus.world.actions, talus.world.selectors
local SPACING, QUESTIONS = 3, 50000
local RADIUS, EXPECTED = 4, { at = 1, within = 9 }

local function among(count)
  local store, side = talus.createStore { logLimit = 0 }, math.ceil(math.sqrt(count))
  for i = 0, count - 1 do
    store:dispatch(World.spawn { id = "e" .. i, position = { i % side * SPACING, math.floor(i / side) * SPACING, 1 } })
  end
  local state, ask, places = store:getState(), find[arg[1]], {}
  for i = 1, 64 do
    places[i] = { (i % 8 + 1) * SPACING, math.ceil(i / 8) * SPACING, 1 }
  end
  local away = { World.move("e0", { -9, -9 }), World.move("e0", { -9, -8 }) }
  store:dispatch(away[1])
  ask(state, places[1], RADIUS)
  return function()
    for i = 1, QUESTIONS do
      if i % 10 == 0 then store:dispatch(away[i % 20 == 0 and 1 or 2]) end
      local found = #ask(state, places[i % #places + 1], RADIUS)
      assert(found == EXPECTED[arg[1]] or i % #places == 7 and found == 8)
    end
  end
end

print(("%s %.3f"):format(arg[1], timing.ratio(among(100000), among(100))))
