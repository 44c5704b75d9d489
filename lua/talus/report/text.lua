-- Figures and columns, for people to read.
local text = {}

---A whole number with commas.
---@param number number
---@return string
function text.count(number) return (("%.0f"):format(number):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")) end

---@param number number
---@param noun string
---@return string
function text.counted(number, noun) return ("%s %s%s"):format(text.count(number), noun, number == 1 and "" or "s") end

---In characters, taking each as one column.
---@param cell string
---@return integer
local function width(cell) return select(2, cell:gsub("[^\128-\191]", "")) end

---Lines of aligned cells: the first column to the left and the rest to the right.
---@param rows string[][]
---@return string
function text.columns(rows)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do
      widths[i] = math.max(widths[i] or 0, width(cell))
    end
  end
  for number, row in ipairs(rows) do
    local cells = {}
    for i, cell in ipairs(row) do
      local padding = (" "):rep(widths[i] - width(cell))
      cells[i] = i == 1 and cell .. padding or padding .. cell
    end
    lines[number] = table.concat(cells, "  "):match "^.*%S" or ""
  end
  return table.concat(lines, "\n") .. "\n"
end

return text
