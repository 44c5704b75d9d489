-- A trial's metrics as the cells of a CSV row. Each thread makes those of its own trials, for `--rows`.
local native = require "talus.native"
local tables = require "talus.tables"

-- A cell never holds a control code, so these can separate its parts.
local rows = { BETWEEN_CELLS = "\t", SERIES = "\1", BREAKDOWN = "\2", IS_GIVEN = "\3" }

---A value as a cell of CSV, in which text stays text.
---@param value any
---@return string
function rows.cell(value)
  if value == nil then return "" end
  if type(value) == "number" then return native.formatNumber(value) end
  if type(value) == "boolean" then return tostring(value) end
  local words = native.printable(type(value) == "string" and value or native.render("{{value}}", { value = value }))
  -- A spreadsheet would run these as formulas; some also split at a semicolon, quoted or not.
  words = words:gsub("^[ ]*[=+@-]", "'%0"):gsub(';([ "]*[=+@-])', ";'%1")
  return (words == "" or words:find '[ ",;]') and '"' .. words:gsub('"', '""') .. '"' or words
end

---Two lines: the keys of the columns that the trial has, and its cells. The keys of a metric's parts sort in their order.
---That of a point is its metric's name, SERIES and its position; that of a part has BREAKDOWN and its name. A breakdown
---also has an empty cell under its name and IS_GIVEN, since the names that it leaves out count as 0.
---@param metrics table<string, any>
---@return string
function rows.encode(metrics)
  local keys, cells = {}, {}
  local function add(key, cell)
    keys[#keys + 1], cells[#keys + 1] = key, cell
  end
  for name, value in tables.pairs(metrics) do
    name = native.printable(name)
    if type(value) ~= "table" and not native.isView(value) then
      add(name, rows.cell(value))
    else
      if value[1] == nil then add(name .. rows.IS_GIVEN, "") end
      for part, number in tables.pairs(value) do
        local key = value[1] and ("%s%4d"):format(rows.SERIES, part) or rows.BREAKDOWN .. native.printable(part)
        add(name .. key, native.formatNumber(number))
      end
    end
  end
  return table.concat(keys, rows.BETWEEN_CELLS) .. "\n" .. table.concat(cells, rows.BETWEEN_CELLS)
end

return rows
