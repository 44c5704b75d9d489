-- Going down: the next floor is dug and stocked from its entry in the pack.
local Level = require "game.rules.level"
local digFloor = require "game.rules.digging"
local geometry = require "game.rules.geometry"
local talus = require "talus"

local World = talus.world.actions

-- Its own stream, so that a seed gives the same mine however the fights go.
local random = talus.random.stream "map"
local logArrival = talus.log.writer("{{floor}}. {{description}}", { badges = { "story" } })

---@param cells integer[] It takes from the end, while there are any.
---@param counts? table<string, integer>
---@param place fun(cell: integer, id: string)
---@param suits? fun(cell: integer, id: string): boolean
local function scatter(cells, counts, place, suits)
  for id, count in talus.pairs(counts or {}) do
    for _ = 1, count do
      local position = #cells
      while position > 0 and suits and not suits(cells[position], id) do
        position = position - 1
      end
      if position > 0 then place(table.remove(cells, position), id) end
    end
  end
end

---@param layout game.Layout
---@param cell integer
---@return boolean
local function isInTheOpen(layout, cell)
  for _, offset in ipairs(geometry.offsets(layout.width)) do
    if geometry.IS_SOLID[layout.tiles[cell + offset]] then return false end
  end
  return true
end

---The hero starts alone in the first room, and the way on is as far off as can be.
---@param layout game.Layout
---@return integer start
---@return integer wayOn
---@return integer[] others The free cells of the other rooms, shuffled.
local function choosePlaces(layout)
  local start, cells, tiles = random.pick(layout.rooms[1]), {}, talus.grid(layout.width, layout.height)
  tiles:write(layout.tiles)
  local distances = geometry.distances(tiles, start)
  local function stepsTo(cell) return distances:get(geometry.place(layout.width, cell)) end
  for i = math.min(2, #layout.rooms), #layout.rooms do
    for _, cell in ipairs(layout.rooms[i]) do
      if cell ~= start then cells[#cells + 1] = cell end
    end
  end
  cells = random.shuffle(cells)
  local farthest = 1
  for i, cell in ipairs(cells) do
    if stepsTo(cell) > stepsTo(cells[farthest]) then farthest = i end
  end
  return start, table.remove(cells, farthest), cells
end

---@param dispatch talus.Dispatch
---@param state table
---@param depth integer
return function(dispatch, state, depth)
  local floor = Level.floorAt(state, depth)
  for _, id in ipairs(talus.keys(state.level.cells)) do
    if id ~= Level.HERO then dispatch(World.despawn(id)) end
  end

  local layout = digFloor(random, floor.width, floor.height)
  local start, wayOn, cells = choosePlaces(layout)
  local finds, traps = {}, {}
  layout.tiles[wayOn] = geometry.WAY_ON
  scatter(cells, floor.finds, function(cell, id) finds[cell] = id end)
  scatter(cells, floor.traps, function(cell, id) traps[cell] = { id = id } end)
  for i, cell in ipairs(layout.strongroom) do
    finds[cell] = floor.strongroom[i]
  end
  dispatch { type = "map/lay", width = layout.width, height = layout.height, tiles = layout.tiles }
  dispatch {
    type = "level/enter",
    depth = depth,
    floor = floor.id,
    cell = start,
    wayOn = wayOn,
    door = layout.door,
    finds = finds,
    traps = traps,
  }
  -- A friend can't be killed, and so must never stand in the way.
  local function suits(cell, id)
    return not talus.content.entry(state, "monsters", id).dialogue or isInTheOpen(layout, cell)
  end
  scatter(cells, floor.monsters, function(cell, id) dispatch(World.spawn { from = id, cell = cell }) end, suits)
  if floor.guard then dispatch(World.spawn { from = floor.guard, cell = wayOn }) end
  logArrival(floor.name or floor.id, floor.description or "")
end
