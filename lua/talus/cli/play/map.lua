-- An encounter's map, as `talus play` draws it.
local talus = require "talus"
local text = require "talus.report.text"

-- Nobody has the letters that are easily taken for digits.
local MARKS = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz"

local map = {}

---The letter that stands for each creature on that map. They go in id order, the dead among them, so a death changes none.
---@param state table
---@param name string
---@return table<string, string> marks By id.
function map.marks(state, name)
  local marks, count = {}, 0
  for id, entity in talus.pairs(state.world.entities) do
    if (entity.position or {})[3] == name then
      count = count + 1
      marks[id] = count <= #MARKS and MARKS:sub(count, count) or "?"
    end
  end
  return marks
end

---With the last digit of each column's number above it, and each row's number before it.
---@param state table
---@param name string
---@param offered? talus.Place[] Those of these cells that are empty are drawn as stars.
---@return string lines Empty if the world does not hold that map.
function map.draw(state, name, offered)
  local held = talus.world.selectors.map(state, name)
  if not held then return "" end
  local width, cells, digits = held.grid.width, held.grid:read(), {}
  for _, place in ipairs(offered or {}) do
    cells[(place[2] - 1) * width + place[1]] = "*"
  end
  for id, mark in talus.pairs(map.marks(state, name)) do
    local entity = state.world.entities[id]
    local x, y = entity.position[1], entity.position[2]
    if entity.alive and held.grid:contains(x, y) then cells[(y - 1) * width + x] = mark end
  end
  for x = 1, width do
    digits[x] = x % 10
  end
  local lines = { "     " .. table.concat(digits) }
  for y = 1, held.grid.height do
    lines[y + 1] = ("%4d %s"):format(y, text.shown(table.concat(cells, "", (y - 1) * width + 1, y * width)))
  end
  return table.concat(lines, "\n") .. "\n"
end

return map
