local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local edit = support.edit

return {
  ["a grid is filled, written and read from 1"] = function()
    local grid = talus.grid(3, 2, ".")
    grid:set(3, 1, "#")
    grid:fill(false, 1, 2, 2, 1)
    lu.assertEquals({ grid.width, grid.height, grid:get(3, 1) }, { 3, 2, "#" })
    lu.assertEquals(grid:read(), { ".", ".", "#", false, false, "." })
    lu.assertEquals(grid:read(2, 1, 2, 2), { ".", "#", false, "." })
    lu.assertEquals(grid:read(2, 1, 0, 2), {})
    lu.assertEquals(talus.grid(2, 1):read(), { 0, 0 })
    lu.assertEquals({ grid:contains(3, 2), grid:contains(4, 1), grid:contains(1, 0) }, { true, false, false })
  end,

  ["a grid is copied into the state, and there only its reducer writes it"] = function()
    local loose = talus.grid(2, 2, 0)
    local store, s = support.store { map = loose }
    loose:fill(7)
    store:dispatch(edit(function() s.map:set(1, 2, 5) end))
    lu.assertEquals(s.map:read(), { 0, 0, 5, 0 })
    lu.assertEquals(support.raises("read_only", "reducer", s.map.set, s.map, 1, 1, 1).path, "state.s.map")
    support.raises("read_only", "reducer", s.map.fill, s.map, 1)
    lu.assertEquals(tostring(s.map), "2x2 grid of state.s.map")
  end,

  ["cells roll back"] = function()
    local store, s = support.store { map = talus.grid(2, 2, "floor") }
    local function flood()
      s.map:fill "water"
      s.map:set(1, 1, talus.null)
      error "no"
    end
    support.refuses(store, edit(flood), "rule_error", "no")
    lu.assertEquals(s.map:read(), { "floor", "floor", "floor", "floor" })
  end,

  ["a grid moves and is shared as a table is"] = function()
    local store, s = support.store { map = talus.grid(1, 1, 1) }
    local map = s.map
    store:dispatch(edit(function() s.backup = s.map end))
    store:dispatch(edit(function()
      s.old, s.map = s.map, nil
    end))
    store:dispatch(edit(function() map:set(1, 1, 2) end))
    lu.assertEquals({ s.old:get(1, 1), s.backup:get(1, 1) }, { 2, 1 })
  end,

  ["toTable gives a grid that stands free"] = function()
    local _, s = support.store { map = talus.grid(1, 1, 1) }
    local copy = talus.toTable(s).map
    copy:set(1, 1, 2)
    lu.assertEquals({ talus.isGrid(copy), talus.isView(copy), s.map:get(1, 1) }, { true, false, 1 })
  end,

  ["bad coordinates, sizes and values are refused"] = function()
    local _, s = support.store { map = talus.grid(3, 2) }
    local grid = talus.grid(3, 2)
    lu.assertEquals(
      support.raises("invalid_argument", "x must be a whole number from 1 to 3", s.map.get, s.map, 4, 1).path,
      "state.s.map"
    )
    support.raises("invalid_argument", "not 1.5", grid.get, grid, 1, 1.5)
    support.raises("invalid_argument", "the width", grid.read, grid, 2, 1, 3, 1)
    support.raises("invalid_argument", "colon", grid.get, 1, 1)
    support.raises("invalid_argument", "grid:get(x, y)", function() return grid[1][1] end)
    support.raises("invalid_argument", "grid:set(x, y, value)", function() grid.width = 9 end)
    support.raises("invalid_value", "not a table", grid.set, grid, 1, 1, {})
    support.raises("invalid_value", "not nil", grid.set, grid, 1, 1)
    support.raises("invalid_value", "NaN", talus.grid, 1, 1, 0 / 0)
    support.raises("invalid_argument", "width", talus.grid, 0, 1)
    support.raises("limit_exceeded", "16777216 cells", talus.grid, 4097, 4096)
  end,
}
