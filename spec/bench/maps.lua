-- The maps and the places that the benchmarks of space share. The same on both VMs.
local maps = {}

--- A Lehmer generator, whose products stay within a double's whole numbers.
function maps.random(seed)
  return function(low, high)
    seed = seed * 48271 % 2147483647
    return low + seed % (high - low + 1)
  end
end

local SIZES = { small = { 80, 50 }, large = { 253, 158 } }

--- Rooms with a few pillars, each joined by a corridor to the one before it and to the one above. It gives a list of
--- tiles, row by row, with its `width`, `height` and `floors`.
function maps.dig(size)
  local width, height = SIZES[size][1], SIZES[size][2]
  local random, map = maps.random(7), { width = width, height = height, floors = {} }
  local function fill(tile, x1, y1, x2, y2)
    for y = math.min(y1, y2), math.max(y1, y2) do
      for x = math.min(x1, x2), math.max(x1, x2) do
        map[(y - 1) * width + x] = tile
      end
    end
  end
  fill("#", 1, 1, width, height)
  local centres, across = {}, math.floor((width - 1) / 15)
  for room = 0, across * math.floor((height - 1) / 12) - 1 do
    local left, top = 2 + room % across * 15, 2 + math.floor(room / across) * 12
    fill(".", left + random(0, 2), top + random(0, 2), left + random(10, 13), top + random(7, 10))
    for _ = 1, 3 do
      local x, y = left + random(3, 9), top + random(3, 6)
      fill("#", x, y, x, y)
    end
    centres[room] = { left + random(3, 9), top + random(3, 6) }
  end
  for room = 1, #centres do
    for _, other in ipairs { centres[room % across > 0 and room - 1 or room], centres[room - across] } do
      fill(".", centres[room][1], centres[room][2], other[1], centres[room][2])
      fill(".", other[1], centres[room][2], other[1], other[2])
    end
  end
  for cell, tile in ipairs(map) do
    if tile == "." then map.floors[#map.floors + 1] = { (cell - 1) % width + 1, math.floor((cell - 1) / width) + 1 } end
  end
  return map
end

--- So many floor cells, no two the same.
function maps.places(map, count)
  local random, places, isTaken = maps.random(11), {}, {}
  while #places < count do
    local place = map.floors[random(1, #map.floors)]
    places[#places + 1], isTaken[place] = not isTaken[place] and place or nil, true
  end
  return places
end

return maps
