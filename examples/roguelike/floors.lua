-- Digs a floor of the cellar, and fills it.
local Turns = require "talus.rules.turns"
local talus = require "talus"

local World, random = talus.world.actions, talus.random
local WIDTH, HEIGHT, ROOMS, SAFE_STEPS = 40, 20, 8, 6

---Rooms, each joined to the one before by a corridor.
---@return talus.Grid grid
---@return talus.Place start
local function dig()
  local grid, x, y = talus.grid(WIDTH, HEIGHT, "#"), nil, nil
  for _ = 1, ROOMS do
    local width, height = random.int(3, 8), random.int(3, 5)
    local left, top = random.int(2, WIDTH - width), random.int(2, HEIGHT - height)
    grid:fill(".", left, top, width, height)
    if x and y then
      grid:fill(".", math.min(x, left + 1), y, math.abs(x - left - 1) + 1, 1)
      grid:fill(".", left + 1, math.min(y, top + 1), 1, math.abs(y - top - 1) + 1)
    end
    x, y = left + 1, top + 1
  end
  return grid, { x, y }
end

---@param dispatch talus.Dispatch
---@param state table
---@param floor integer It names the map too.
return function(dispatch, state, floor)
  local grid, start = dig()
  local far, stairs = {}, start
  for x, y, steps in talus.space.distances(grid, { start }, { ["."] = 1 }):cells() do
    stairs = { x, y, floor } -- The farthest comes last.
    if steps > SAFE_STEPS then far[#far + 1] = stairs end
  end
  grid:set(stairs[1], stairs[2], ">")
  dispatch(World.setMap(floor, grid))
  dispatch(World.remember("stairs", stairs))
  dispatch(World.move("hero", { start[1], start[2], floor }))

  local places, movers = random.shuffle(far), { "hero" }
  for _, kind in ipairs(talus.content.of(state):ids "monsters") do
    local counts = talus.content.get(state, "monsters", kind).components.perFloor
    for _ = 1, math.min(counts and counts[floor] or 0, #places) do
      local id = dispatch(World.spawn { from = kind, position = table.remove(places) })
      if state.world.entities[id].alive then movers[#movers + 1] = id end
    end
  end
  dispatch(Turns.actions.start("bySpeed", movers))
end
