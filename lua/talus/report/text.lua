-- Figures and columns, for people to read.
local native = require "talus.native"
local unicode = require "talus.cli.unicode" --[[@as talus.cli.unicode]]

local MOST_DECIMALS = 9

local text = {}

---A whole number with commas.
---@param number number
---@return string
function text.count(number) return (("%.0f"):format(number):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")) end

---@param number number
---@param noun string
---@return string
function text.counted(number, noun) return ("%s %s%s"):format(text.count(number), noun, number == 1 and "" or "s") end

---Any value, with no control codes.
---@param value any
---@return string
function text.shown(value) return native.printable(native.render("{{value}}", { value = value })) end

---@param number number
---@return string
function text.figure(number)
  if number % 1 == 0 then return native.formatNumber(number) end
  return (math.abs(number) < 1000 and "%.4g" or "%.1f"):format(number)
end

---@param share number
---@return string
function text.percent(share) return text.figure(share * 100) .. "%" end

---The mean and its interval, with enough decimals to show two digits of the interval's width.
---@param estimate talus.Estimate
---@return string mean
---@return string interval Empty if it has none.
function text.estimate(estimate)
  local scale, unit, interval = estimate.isShare and 100 or 1, estimate.isShare and "%" or "", estimate.ci95
  if not estimate.count then
    return (estimate.isShare and "%.6g" or "%.9g"):format(estimate.mean * scale) .. unit, ""
  end
  local spread = interval and (interval[2] - interval[1]) * scale or 0
  local function format(number) return text.figure(number * scale) .. unit end
  if spread > 10 ^ -MOST_DECIMALS then
    local decimals = 0
    while spread < 10 do
      spread, decimals = spread * 10, decimals + 1
    end
    format = function(number) return ("%." .. decimals .. "f"):format(number * scale) .. unit end
  end
  return format(estimate.mean), interval and format(interval[1]) .. " to " .. format(interval[2]) or ""
end

---@param series talus.Series
---@return string
function text.titleOf(series)
  return text.shown(series.name) .. (series.category and "." .. text.shown(series.category) or "")
end

---Names a point, as in " at bonus=1 armour=2"; or is empty if nothing is swept.
---@param sweeps talus.Sweep[]
---@param params table
---@return string
function text.at(sweeps, params)
  local words = { sweeps[1] and " at" }
  for _, swept in ipairs(sweeps) do
    words[#words + 1] = text.shown(swept.name) .. "=" .. text.shown(params[swept.name])
  end
  return table.concat(words, " ")
end

---Quoted for a POSIX shell.
---@param words string[]
---@return string
function text.commandLine(words)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = word:find "^[A-Za-z0-9_./+:,-][A-Za-z0-9_./=+:,%%-]*$" and word
      or "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  return table.concat(quoted, " ")
end

---The columns that text takes in a terminal: two for a wide character, and none for a combining mark.
text.width = unicode.width

---@param words string
---@param most integer Columns.
---@return string
function text.shortened(words, most)
  if text.width(words) <= most then return words end
  return unicode.truncate(words, most - 1) .. "…"
end

---Lines of aligned cells: the first columns to the left and the rest to the right.
---@param rows string[][]
---@param left? number How many those are; 1.
---@return string
function text.columns(rows, left)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do
      widths[i] = math.max(widths[i] or 0, text.width(cell))
    end
  end
  for number, row in ipairs(rows) do
    local cells = {}
    for i, cell in ipairs(row) do
      local padding = (" "):rep(widths[i] - text.width(cell))
      cells[i] = i <= (left or 1) and cell .. padding or padding .. cell
    end
    lines[number] = table.concat(cells, "  "):match "^.*%S" or ""
  end
  return table.concat(lines, "\n") .. "\n"
end

return text
