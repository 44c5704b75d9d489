local command = require "talus.cli.command"
local notation = require "talus.cli.notation"
local talus = require "talus"

local MOST_ROWS, BAR_WIDTH = 60, 40
local LEAST_SHOWN = 0.00005 -- What would print as 0.00%.
local EIGHTHS = { [0] = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" }

---@alias talus.OddsRow { low: integer, high: integer, p: number }

---The positions of the first and last totals that get a row of their own.
---@param odds talus.Odds
---@return integer, integer
local function shownRange(odds)
  local values, first, last = odds.values, 1, #odds.values
  if last <= MOST_ROWS and odds.residual == 0 then return first, last end
  local below, above = odds.p[values[first]], odds.p[values[last]]
  while below < LEAST_SHOWN do
    first = first + 1
    below = below + odds.p[values[first]]
  end
  while above < LEAST_SHOWN do
    last = last - 1
    above = above + odds.p[values[last]]
  end
  return first, last
end

---Neighbouring totals share a row if there are too many. Each thin tail has one.
---@param odds talus.Odds
---@return talus.OddsRow[]
local function rowsOf(odds)
  local first, last = shownRange(odds)
  local perRow, rows = math.ceil((last - first + 1) / MOST_ROWS), {}
  for i, value in ipairs(odds.values) do
    if i == 1 or i == last + 1 or i >= first and i <= last and (i - first) % perRow == 0 then
      rows[#rows + 1] = { low = value, p = 0 }
    end
    local row = rows[#rows]
    row.high, row.p = value, row.p + odds.p[value]
  end
  return rows
end

---@param p number
---@return string
local function percent(p) return p < LEAST_SHOWN and "<0.01%" or ("%.2f%%"):format(p * 100) end

---@param text string
---@param odds talus.Odds
local function printChart(text, odds)
  local rows, labels, width, tallest, variance = rowsOf(odds), {}, #"total", 0, 0
  for i, row in ipairs(rows) do
    labels[i] = row.low == row.high and tostring(row.low) or ("%d to %d"):format(row.low, row.high)
    if i == #rows and row.low < row.high and odds.residual > 0 then labels[i] = row.low .. " or more" end
    width, tallest = math.max(width, #labels[i]), math.max(tallest, row.p)
  end
  for _, value in ipairs(odds.values) do
    variance = variance + (value - odds.mean) ^ 2 * odds.p[value]
  end
  local mean = math.abs(odds.mean) < 1e-9 and 0 or odds.mean --[[@as number]]
  local shownMean = (math.abs(mean) < 1e4 and "%.6g" or "%.1f"):format(mean)
  io.stdout:write(("%s: mean %s, standard deviation %.4g\n\n"):format(text, shownMean, math.sqrt(variance)))
  local line, atLeast = "%" .. width .. "s  %7s  %8s%s\n", 1
  io.stdout:write(line:format("total", "chance", "at least", ""))
  for i, row in ipairs(rows) do
    local eighths = math.floor(row.p / tallest * BAR_WIDTH * 8 + 0.5)
    local bar = ("█"):rep(math.floor(eighths / 8)) .. EIGHTHS[eighths % 8]
    io.stdout:write(line:format(labels[i], percent(row.p), percent(atLeast), bar ~= "" and "  " .. bar or ""))
    atLeast = atLeast - row.p
  end
end

---@param text string
---@param odds talus.Odds
local function printJson(text, odds)
  local shares = {}
  for i, value in ipairs(odds.values) do
    shares[i] = { value, odds.p[value] }
  end
  io.stdout:write(
    talus.json.encode { format = 1, notation = text, mean = odds.mean, residual = odds.residual, p = shares },
    "\n"
  )
end

---@type talus.Command
return {
  summary = "Chart the exact odds of dice",
  usage = "NOTATION [--format table|json]",
  example = "talus odds 4d6kh3",
  flags = {
    {
      name = "--format",
      value = "FORMAT",
      parse = command.oneOf { "table", "json" },
      default = "table",
      help = "table, or json with every total (default table)",
    },
  },
  run = function(operands, options)
    notation.use(operands, function(text)
      local write = options["--format"] == "json" and printJson or printChart
      write((text:gsub("%s+", " ")), talus.dice(text):odds())
    end)
  end,
}
