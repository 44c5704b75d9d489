-- Any value as text that reads like Lua, with keys in order and no control codes.
local native = require "talus.native"
local tables = require "talus.tables"

local WIDTH, DEEPEST, MOST_ITEMS, WIDEST_GRID = 80, 8, 100, 200
local CELLS = { [true] = "█", [false] = "·" }

local inspect = {}

---@param key any
---@return boolean
local function isWord(key) return type(key) == "string" and key:find "^[A-Za-z_][A-Za-z0-9_]*$" ~= nil end

---@param value any
---@return boolean
function inspect.isTable(value) return type(value) == "table" or native.isView(value) and not native.isGrid(value) end

---Nil for a table or a grid.
---@param value any
---@return string?
function inspect.scalar(value)
  if type(value) == "string" then
    return '"' .. native.printable((value:gsub('[\\"]', "\\%0"):gsub("\n", "\\n"))) .. '"'
  end
  if type(value) == "number" then return value - value == 0 and native.formatNumber(value) or tostring(value) end
  if type(value) == "boolean" or value == nil then return tostring(value) end
  if type(value) == "function" then return "(function)" end
  if value == native.null then return "null" end
  if native.isThunk(value) then return ("(thunk %s)"):format(native.printable(value.type)) end
  if native.isError(value) then return native.printable(value.message) end
  if inspect.isTable(value) or native.isGrid(value) then return nil end
  return native.isStore(value) and "(store)"
    or ("(%s)"):format(native.printable((tostring(value):gsub(": 0x%x+$", ""))))
end

---As a step of a path: `.name` or `[3]`.
---@param key any
---@return string
function inspect.step(key) return isWord(key) and "." .. key or "[" .. (inspect.scalar(key) or "{...}") .. "]" end

---A line for each row. Cells of one character stand side by side, so that a map looks like one.
---@param grid talus.Grid
---@return string[]
function inspect.rows(grid)
  local cells, rows, gap = grid:read(), {}, ""
  for i, cell in ipairs(cells) do
    local isSign = type(cell) == "string" and cell:find "^[ -~]$"
    cells[i] = CELLS[cell] or isSign and cell or inspect.scalar(cell)
    if not (isSign or CELLS[cell] or #cells[i] == 1) then gap = " " end
  end
  for y = 1, grid.height do
    rows[y] = table.concat(cells, gap, (y - 1) * grid.width + 1, y * grid.width)
  end
  return rows
end

---If any key has no order of its own, they all go by their text.
---@param source table
---@return any[]
local function keysOf(source)
  local isOrdered, keys = pcall(tables.keys, source)
  if isOrdered then return keys end
  keys = {}
  for key in pairs(source) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return inspect.step(a) < inspect.step(b) end)
  return keys
end

---@param value any
---@param indent string|false False keeps it to one line.
---@param above table<any, true> The tables that it is within.
---@param left { depth: integer, items: integer }
---@return string
local function show(value, indent, above, left)
  local scalar = inspect.scalar(value)
  if scalar then return scalar end
  if native.isGrid(value) then
    local title = ("(grid %d by %d)"):format(value.width, value.height)
    if not indent or math.max(value.width, value.height) > WIDEST_GRID then return title end
    return title .. "\n  " .. indent .. table.concat(inspect.rows(value), "\n  " .. indent)
  end
  if above[value] then return "(cycle)" end
  local keys, items = keysOf(value), {}
  if not keys[1] then return "{}" end
  if left.depth == 0 then return "{...}" end
  above[value], left.depth = true, left.depth - 1
  for i, key in ipairs(keys) do
    if i > MOST_ITEMS or left.items <= 0 then
      items[i] = ("(%d more)"):format(#keys - i + 1)
      break
    end
    left.items = left.items - 1
    local label = key == i and "" or inspect.step(key):gsub("^%.", "") .. " = "
    items[i] = label .. show(value[key], indent and indent .. "  ", above, left)
  end
  above[value], left.depth = nil, left.depth + 1
  local line = "{ " .. table.concat(items, ", ") .. " }"
  if not indent or #indent + #line <= WIDTH - 16 and not line:find "\n" then return line end
  return "{\n  " .. indent .. table.concat(items, ",\n  " .. indent) .. ",\n" .. indent .. "}"
end

---On as many lines as it needs.
---@param value any
---@return string
function inspect.block(value) return show(value, "", {}, { depth = DEEPEST, items = 20 * MOST_ITEMS }) end

---Cut short, on one line.
---@param value any
---@return string
function inspect.line(value) return show(value, false, {}, { depth = 4, items = 24 }) end

---To six figures, and with a point in any locale.
---@param chance number
---@return string
function inspect.percent(chance) return ("%.6g"):format(chance * 100):gsub("[^%de+-]+", ".") .. "%" end

return inspect
