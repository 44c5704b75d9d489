-- Sight, areas and paths on any grid. The core does the work (engine/space).
local check = require "talus.check"
local native = require "talus.native"

local CHARACTER = "[^\128-\191][\128-\191]*"

local space = {
  sight = native.sight,
  canSee = native.canSee,
  line = native.line,
  area = native.area,
  distances = native.distances,
  path = native.path,
  regions = native.regions,
}

---A grid with one character of UTF-8 in each cell.
---@param rows string[] All of one length.
---@return talus.Grid
function space.parse(rows)
  rows = native.copy(rows)
  if type(rows) ~= "table" or rows[1] == nil then check.refuse(rows, "the rows", 'a list such as { "###", "#.#" }') end
  local height, width, cells = native.listLength(rows, "the rows"), 0, {}
  for y = 1, height do
    check.type(rows[y], "string", "a row", ("rows[%d]"):format(y))
    -- Rows that were read from a file with Windows line endings each keep a carriage return.
    for character in rows[y]:gsub("\r$", ""):gmatch(CHARACTER) do
      cells[#cells + 1] = character
    end
    if y == 1 then width = #cells end
    if #cells ~= y * width then
      local message = "row %d has %d cells, and the first has %d; make them all as long"
      native.raise("invalid_argument", message:format(y, #cells - (y - 1) * width, width), ("rows[%d]"):format(y))
    end
  end
  local grid = native.grid(width, height)
  grid:write(cells)
  return grid
end

return space
