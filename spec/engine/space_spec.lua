local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local space, raises = talus.space, support.raises

local OPAQUE, COSTS = { ["#"] = true }, { ["."] = 1, ["~"] = 3, ["^"] = 10 }
local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { -1, -1 }, { 1, -1 }, { -1, 1 } }

local function randomGrid(random, kinds)
  local grid, walls = talus.grid(random.int(1, 12), random.int(1, 10)), random.int(0, 4) / 10
  for y = 1, grid.height do
    for x = 1, grid.width do
      grid:set(x, y, random.chance(walls) and "#" or random.pick(kinds))
    end
  end
  return grid
end

local function randomPlace(random, grid) return { random.int(1, grid.width), random.int(1, grid.height) } end

local function eachCell(grid, visit)
  for y = 1, grid.height do
    for x = 1, grid.width do
      visit(x, y)
    end
  end
end

local function draw(grid, cells)
  local rows = {}
  eachCell(grid, function(x, y) rows[y] = (rows[y] or "") .. (cells:contains(x, y) and grid:get(x, y) or " ") end)
  return rows
end

--- Sight by many thin rays. One lights the wall that it stops at, and each floor whose centre it grazes.
local function castRays(grid, x0, y0, radius)
  local seen = { [x0 .. " " .. y0] = true }
  for _, axes in ipairs { { 1, 0, 0, 1 }, { -1, 0, 0, 1 }, { 0, 1, 1, 0 }, { 0, -1, 1, 0 } } do
    for ray = -400, 399 do
      local slope = (ray + 0.5) / 400
      for depth = 1, radius do
        local column = math.floor(depth * slope + 0.5)
        local x, y = x0 + depth * axes[1] + column * axes[3], y0 + depth * axes[2] + column * axes[4]
        if not grid:contains(x, y) then break end
        local isWall = grid:get(x, y) == "#"
        local isNear = depth * depth + column * column <= radius * (radius + 1)
        if isNear and (isWall or math.abs(column / depth - slope) < 1 / 399) then seen[x .. " " .. y] = true end
        if isWall then break end
      end
    end
  end
  return seen
end

local function mayStep(cost, options, x, y, step)
  local isDiagonal = step[1] * step[2] ~= 0
  return cost(x + step[1], y + step[2])
    and not (isDiagonal and options.directions == 4)
    and not (isDiagonal and options.cutCorners == false and not (cost(x + step[1], y) and cost(x, y + step[2])))
end

local function costsOf(grid, options)
  return function(x, y)
    for _, place in ipairs(options.avoid or {}) do
      if place[1] == x and place[2] == y then return nil end
    end
    return grid:contains(x, y) and (not options.mask or options.mask:get(x, y)) and COSTS[grid:get(x, y)] or nil
  end
end

--- Relaxes every step until nothing improves.
local function bruteForce(grid, goals, options)
  local cost, best = costsOf(grid, options), {}
  for _, goal in ipairs(goals) do
    best[goal[1] .. " " .. goal[2]] = cost(goal[1], goal[2]) and 0
  end
  repeat
    local hasImproved = false
    eachCell(grid, function(x, y)
      for _, step in ipairs(cost(x, y) and STEPS or {}) do
        local rest = mayStep(cost, options, x, y, step) and best[(x + step[1]) .. " " .. (y + step[2])]
        local total = rest and rest + cost(x + step[1], y + step[2])
        if total and total <= (options.limit or math.huge) and total < (best[x .. " " .. y] or math.huge) then
          best[x .. " " .. y], hasImproved = total, true
        end
      end
    end)
  until not hasImproved
  return best
end

local function randomOptions(random, grid)
  local options = { directions = random.pick { 4, 8, 8 }, cutCorners = random.chance(0.6) }
  options.limit = random.chance(0.3) and random.int(0, 12) or nil
  options.avoid = random.chance(0.3) and { randomPlace(random, grid), randomPlace(random, grid) } or nil
  if random.chance(0.2) then
    options.mask = talus.grid(grid.width, grid.height, true)
    options.mask:fill(false, random.int(1, grid.width), 1, 1, random.int(1, grid.height))
  end
  return options
end

--- What a walk costs, if each of its steps is allowed.
local function walk(grid, from, cells, options)
  local cost, total = costsOf(grid, options), 0
  for _, cell in ipairs(cells) do
    local step = { cell[1] - from[1], cell[2] - from[2] }
    lu.assertEquals(math.max(math.abs(step[1]), math.abs(step[2])), 1)
    lu.assertTrue(mayStep(cost, options, from[1], from[2], step))
    total, from = total + cost(cell[1], cell[2]), cell
  end
  return total, from
end

return {
  ["a pillar casts a shadow, and a room's walls are seen"] = function()
    local grid = space.parse { "#######", "#.....#", "#..#..#", "#.....#", "#######" }
    lu.assertEquals(draw(grid, space.sight(grid, 2, 3, nil, OPAQUE)), {
      "#######",
      "#.....#",
      "#..#   ",
      "#.....#",
      "#######",
    })
    lu.assertEquals(#space.sight(grid, 2, 3, 0, OPAQUE), 1)
  end,

  ["sight is what thin rays light"] = function()
    local random = talus.generator "rays"
    for _ = 1, 60 do
      local grid = randomGrid(random, { "." })
      local from, radius = randomPlace(random, grid), random.int(0, 12)
      local found = {}
      for x, y in space.sight(grid, from[1], from[2], radius, OPAQUE):cells() do
        found[x .. " " .. y] = true
      end
      lu.assertEquals(found, castRays(grid, from[1], from[2], radius))
    end
  end,

  ["sight is symmetric between floors, and canSee agrees with it"] = function()
    local random = talus.generator "symmetry"
    for _ = 1, 40 do
      local grid, radius, sights = randomGrid(random, { "." }), random.pick { 2, 5, math.huge }, {}
      eachCell(grid, function(x, y) sights[x .. " " .. y] = space.sight(grid, x, y, radius, OPAQUE) end)
      eachCell(grid, function(x, y)
        eachCell(grid, function(x2, y2)
          local isSeen = sights[x .. " " .. y]:contains(x2, y2)
          assert(space.canSee(grid, { x, y }, { x2, y2 }, radius, OPAQUE) == isSeen)
          assert(grid:get(x, y) == "#" or grid:get(x2, y2) == "#" or sights[x2 .. " " .. y2]:contains(x, y) == isSeen)
        end)
      end)
    end
  end,

  ["distances, paths and walks downhill all cost what brute force finds"] = function()
    local random, found = talus.generator "paths", 0
    for _ = 1, 150 do
      local grid = randomGrid(random, random.pick { { "." }, { ".", ".", "~", "^" }, { "~", "^" } })
      local options, goal = randomOptions(random, grid), randomPlace(random, grid)
      local best, map = bruteForce(grid, { goal }, options), space.distances(grid, { goal }, COSTS, options)
      eachCell(grid, function(x, y)
        local cells, cost = space.path(grid, { x, y }, goal, COSTS, options)
        lu.assertEquals({ map:get(x, y), cost }, { best[x .. " " .. y], best[x .. " " .. y] })
        if not cells then return end
        lu.assertEquals({ walk(grid, { x, y }, cells, options) }, { cost, goal })
        local downhill, at = {}, { map:downhill(x, y) }
        while at[1] do
          downhill[#downhill + 1], at = at, { map:downhill(at[1], at[2]) }
        end
        lu.assertEquals({ walk(grid, { x, y }, downhill, options) }, { cost, goal })
        found = found + 1
      end)
    end
    lu.assertTrue(found > 1000)
  end,

  ["a map of several goals lists each cell once, the nearest first"] = function()
    local random = talus.generator "goals"
    for _ = 1, 60 do
      local grid = randomGrid(random, { ".", ".", "~", "^" })
      local options, goals = randomOptions(random, grid), { randomPlace(random, grid), randomPlace(random, grid) }
      local listed, last = {}, 0
      for x, y, distance in space.distances(grid, goals, COSTS, options):cells() do
        lu.assertTrue(distance >= last and not listed[x .. " " .. y])
        listed[x .. " " .. y], last = distance, distance
      end
      lu.assertEquals(listed, bruteForce(grid, goals, options))
    end
    lu.assertNil(space.distances(talus.grid(2, 2, "."), {}, COSTS):get(1, 1))
    lu.assertNil(space.distances(talus.grid(3, 3, "."), { { 3, 3 } }, {}):get(3, 3))
  end,

  ["a step prefers a straight way, and goes round what is not free"] = function()
    local grid = space.parse { ".....", ".....", "....#" }
    local map = space.distances(grid, { { 1, 2 } }, COSTS)
    lu.assertEquals({ map:downhill(3, 2) }, { 2, 2 })
    lu.assertEquals({ map:downhill(3, 2, function(_, y) return y ~= 2 end) }, { 2, 1 })
    lu.assertNil(map:downhill(3, 2, function() return false end))
    lu.assertEquals({ map:uphill(3, 2) }, { 4, 2 })
    lu.assertEquals({ map:downhill(5, 3) }, { 4, 3 })
    lu.assertEquals({ map:downhill(1, 2), map:uphill(5, 1) }, {})
    lu.assertEquals(space.path(grid, { 1, 2 }, { 4, 2 }, COSTS), { { 2, 2 }, { 3, 2 }, { 4, 2 } })
    lu.assertEquals({ space.path(grid, { 1, 2 }, { 1, 2 }, COSTS) }, { {}, 0 })
  end,

  ["two cells are in one region just if a path joins them"] = function()
    local random = talus.generator "regions"
    for _ = 1, 60 do
      local grid = randomGrid(random, { ".", "~" })
      local options = randomOptions(random, grid)
      options.limit = nil
      local from, counted, numbers, sizes = randomPlace(random, grid), {}, space.regions(grid, COSTS, options)
      eachCell(grid, function(x, y)
        local number = numbers:get(x, y)
        if number > 0 then counted[number] = (counted[number] or 0) + 1 end
        lu.assertTrue(number <= #counted)
        local isJoined = space.path(grid, from, { x, y }, COSTS, options) ~= nil
        lu.assertEquals(number > 0 and number == numbers:get(from[1], from[2]), isJoined)
      end)
      lu.assertEquals(sizes, counted)
    end
  end,

  ["a line has one cell for each step, and the same cells on the way back"] = function()
    local grid, random = talus.grid(15, 15), talus.generator "lines"
    lu.assertEquals(space.line(grid, { 1, 1 }, { 4, 2 }), { { 2, 1 }, { 3, 2 }, { 4, 2 } })
    for _ = 1, 200 do
      local a, b = randomPlace(random, grid), randomPlace(random, grid)
      local there, back = space.line(grid, a, b), space.line(grid, b, a)
      local area = space.area(grid, "line", a, #there, { facing = b })
      lu.assertEquals({ #there, #area }, { math.max(math.abs(a[1] - b[1]), math.abs(a[2] - b[2])), #back })
      for i, cell in ipairs(there) do
        lu.assertEquals(cell, back[#back - i] or b)
        lu.assertTrue(area:contains(cell[1], cell[2]))
      end
    end
  end,

  ["areas have their shapes, and walls shield what is behind them"] = function()
    local grid = space.parse { ".....", ".....", "...#.", ".....", "....." }
    local function shape(name, options) return draw(grid, space.area(grid, name, { 3, 3 }, 2, options)) end
    lu.assertEquals(shape "square", { ".....", ".....", "...#.", ".....", "....." })
    lu.assertEquals(shape "circle", { " ... ", ".....", "...#.", ".....", " ... " })
    lu.assertEquals(shape "diamond", { "  .  ", " ... ", "...#.", " ... ", "  .  " })
    lu.assertEquals(shape("cone", { facing = { 3, 1 } }), { " ... ", " ... ", "     ", "     ", "     " })
    lu.assertEquals(shape("cone", { facing = { 2, 4 } }), { "     ", "     ", "..   ", "...  ", " ..  " })
    lu.assertEquals(shape("line", { facing = { 4, 3 } }), { "     ", "     ", "   #.", "     ", "     " })
    lu.assertEquals(shape("square", { opaque = OPAQUE }), { ".....", ".....", "...# ", ".....", "....." })
    lu.assertEquals(shape("line", { facing = { 30, 3 } }), shape("line", { facing = { 4, 3 } }))
    lu.assertEquals(#space.area(grid, "cone", { 3, 3 }, 2, { facing = { 3, 3 } }), 0)
  end,

  ["a grid may hold numbers or booleans, and its legend may be in the state"] = function()
    local walls, tiles = talus.grid(3, 1, false), talus.grid(3, 1, 7)
    walls:set(2, 1, true)
    lu.assertFalse(space.canSee(walls, { 1, 1 }, { 3, 1 }, nil, { [true] = true, [false] = false }))
    lu.assertNil(space.path(walls, { 1, 1 }, { 3, 1 }, { [false] = 1 }))
    local _, s = support.store { costs = { [7] = 2, ["7"] = 9 }, from = { 1, 1, "cave" }, goals = { { 3, 1 } } }
    lu.assertEquals(select(2, space.path(tiles, s.from, { 3, 1 }, s.costs)), 4)
    lu.assertEquals(space.distances(tiles, s.goals, s.costs):get(2, 1), 2)
    lu.assertEquals(space.parse({ "é·\r", "#█" }):read(), { "é", "·", "#", "█" })
  end,

  ["a selector that looks at a grid depends on it, and on its places"] = function()
    local store, s = support.store { map = space.parse { "..." }, eye = { 1, 1 }, other = 0 }
    local runs = 0
    local sees = talus.createSelector(function(slice)
      runs = runs + 1
      return space.canSee(slice.map, slice.eye, { 3, 1 }, nil, OPAQUE)
    end)
    local function after(edit)
      store:dispatch(support.edit(edit))
      return { sees(s), runs }
    end
    lu.assertEquals(after(function() end), { true, 1 })
    lu.assertEquals(after(function() s.other = 1 end), { true, 1 })
    lu.assertEquals(after(function() s.map:set(2, 1, "#") end), { false, 2 })
    lu.assertEquals(after(function() s.eye[1] = 3 end), { true, 3 })
  end,

  ["fillCells writes a value, or copies from another grid, and rolls back"] = function()
    local map = space.parse { "a#c" }
    local store, s = support.store { fog = talus.grid(3, 1, false) }
    local seen = space.sight(map, 1, 1, 5, OPAQUE)
    store:dispatch(support.edit(function() s.fog:fillCells(seen, map) end))
    lu.assertEquals(s.fog:read(), { "a", "#", false })
    local function fail()
      s.fog:fillCells(seen, 1)
      s.fog:fillCells(seen, {})
    end
    support.refuses(store, support.edit(fail), "invalid_value", "a grid holds")
    raises("read_only", "reducer", s.fog.fillCells, s.fog, seen, true)
    raises("invalid_argument", "same size", map.fillCells, talus.grid(2, 1), seen, true)
    raises("invalid_argument", "same size", map.fillCells, map, seen, talus.grid(4, 1))
    raises("invalid_argument", "a set", map.fillCells, map, { { 1, 1 } }, true)
  end,

  ["a wrong place, cost, radius or option gets a clear error"] = function()
    local grid, A = space.parse { "...", "..." }, { 1, 1 }
    for text, call in pairs {
      ["4, 1 is outside this grid, whose cells go from 1, 1 to 3, 2"] = { space.sight, grid, 4, 1, 3, OPAQUE },
      ["1, 0 is outside"] = { space.path, grid, A, { 1, 0 }, COSTS },
      ["9, 9 is outside"] = { space.distances, grid, { { 9, 9 } }, COSTS },
      ["0, 1 is outside"] = { space.line, grid, { 0, 1 }, A },
      ["x must be a whole number, not 1.5"] = { space.sight, grid, 1.5, 1, 3, OPAQUE },
      ["such as { 3, 4 }, not { nil, nil }"] = { space.canSee, grid, { x = 1, y = 1 }, A, 3, OPAQUE },
      ["even of one"] = { space.distances, grid, A, COSTS },
      ["the radius must be a whole number of 0 or more, not -1"] = { space.sight, grid, 1, 1, -1, OPAQUE },
      ["the radius must be a whole number of 0 or more, not nan"] = { space.area, grid, "circle", A, 0 / 0 },
      ['costs for "." must be a whole number from 1 to 1000000, not -1'] = {
        space.path,
        grid,
        A,
        A,
        { ["."] = -1, ["~"] = 0, x = 1.5 },
      },
      ["not 1000001"] = { space.regions, grid, { ["."] = 1000001 } },
      ['opaque for 1 must be true or false, not "#"'] = { space.sight, grid, 1, 1, 3, { "#" } },
      ["the keys of costs"] = { space.path, grid, A, A, { [0.5] = 1 } },
      ["opaque must be a table"] = { space.sight, grid, 1, 1, 3 },
      ["must be a grid"] = { space.sight, { "..." }, 1, 1, 3, OPAQUE },
      ["directions must be 4 or 8"] = { space.path, grid, A, A, COSTS, { directions = 6 } },
      ["cutCorners must be"] = { space.path, grid, A, A, COSTS, { cutCorners = 0 } },
      ["are directions, cutCorners, mask and avoid"] = { space.regions, grid, COSTS, { limit = 1 } },
      ["the mask must be of the same size"] = { space.path, grid, A, A, COSTS, { mask = talus.grid(3, 3) } },
      ["the shape must be"] = { space.area, grid, "blob", A, 1 },
      ['the option "facing" must be'] = { space.area, grid, "cone", A, 1 },
      ["row 2 has 1 cells, and the first has 2"] = { space.parse, { "..", "." } },
      ["the rows must be a list"] = { space.parse, "..." },
    } do
      raises("invalid_argument", text, call[1], call[2], call[3], call[4], call[5], call[6])
    end
  end,

  ["a huge radius, a deep grid and a dear walk each get a bounded answer"] = function()
    local long = talus.grid(1, 200000, ".")
    lu.assertEquals(#space.sight(long, 1, 1, 2 ^ 53, OPAQUE), 200000)
    lu.assertEquals(#space.area(talus.grid(4, 4), "circle", { 1, 1 }, 1e300), 16)
    local dear = { ["."] = 1000000 }
    lu.assertEquals(select(2, space.path(long, { 1, 1 }, { 1, 4001 }, dear)), 4e9)
    raises("limit_exceeded", "smaller costs", space.path, long, { 1, 1 }, { 1, 5000 }, dear)
    raises("limit_exceeded", "smaller costs", space.distances, long, { { 1, 1 } }, dear)
  end,

  ["each call costs steps, by the cells that it may look at"] = function()
    local grid, A, B = talus.grid(200, 200, "."), { 1, 1 }, { 200, 200 }
    local store = talus.createStore { limits = { steps = 150 } }
    for _, call in ipairs {
      { space.sight, 1, 1, 200, OPAQUE },
      { space.canSee, A, B, 400, OPAQUE },
      { space.line, A, B },
      { space.area, "square", A, 200 },
      { space.distances, { A }, COSTS },
      { space.path, A, B, COSTS },
      { space.regions, COSTS },
    } do
      local function run() call[1](grid, call[2], call[3], call[4], call[5]) end
      support.refuses(store, run, "limit_exceeded", "steps")
    end
    store:dispatch(
      function() return space.sight(grid, 9, 9, 3, OPAQUE), space.distances(grid, { A }, COSTS, { limit = 5 }) end
    )
  end,
}
