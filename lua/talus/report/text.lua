-- Figures and columns, for people to read.
local filename = require "talus.filename"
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

---A share that is left over. Nearly all must not read as all.
---@param share number
---@return string
function text.remainder(share)
  if share > 0.999 and share < 1 then return "over 99.9%" end
  return ("%.3g%%"):format(share * 100)
end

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

---The same for its difference, with signs.
---@param estimate talus.Estimate
---@return string mean
---@return string interval
function text.difference(estimate)
  local difference = assert(estimate.difference)
  local own = { mean = difference.mean, ci95 = difference.ci95, count = estimate.count, isShare = estimate.isShare }
  local function signed(words) return words:find "[1-9]" and words:gsub("^%d", "+%0") or words:gsub("^%-", "") end
  local mean, interval = text.estimate(own --[[@as talus.Estimate]])
  local low, high = interval:match "^(.*) to (.*)$"
  return signed(mean), low and signed(low) .. " to " .. signed(high) or ""
end

---The mean, which says so if its point was cut short.
---@param estimate talus.Estimate
---@return string
function text.mean(estimate) return text.estimate(estimate) .. (estimate.isPartial and " (partial)" or "") end

---@param words string[]
---@return string
function text.list(words)
  return words[2] and table.concat(words, ", ", 1, #words - 1) .. " and " .. words[#words] or words[1]
end

---@param trend talus.Trend
---@return string
function text.titleOf(trend)
  return text.shown(trend.name) .. (trend.category and "." .. text.shown(trend.category) or "")
end

---A parameter's name for a heading or a label, where that of a pack's value would be too long with its section.
---@param swept { name: string }
---@return string
function text.parameter(swept) return text.shown((swept.name:gsub("^pack%.[^.]+%.[^.]+%.", "pack…"))) end

---@param swept talus.Sweep Of `--sensitivity`.
---@return string
function text.raise(swept)
  return ("%s %s%s"):format(text.parameter(swept), swept.step > 0 and "+" or "", native.formatNumber(swept.step))
end

---Labels a point, as in "bonus=1 armour=2"; or under `--sensitivity`, "armour +1".
---@param sweeps talus.Sweep[]
---@param params table
---@return string
function text.point(sweeps, params)
  local words = {}
  for i, swept in ipairs(sweeps) do
    if swept.step and params[swept.name] == swept.values[2] then return text.raise(swept) end
    words[i] = not swept.step and text.parameter(swept) .. "=" .. text.shown(params[swept.name]) or nil
  end
  return words[1] and table.concat(words, " ") or "none"
end

---Names a point in full, as in " at bonus=1 armour=2"; or is empty if nothing is swept.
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

---`name=value` for each parameter that the sweeps give a point. One that is not raised there is left alone, since it may
---follow the one that is.
---@param sweeps talus.Sweep[]
---@param params table
---@return string[]
function text.settings(sweeps, params)
  local settings = {}
  for _, swept in ipairs(sweeps) do
    local value = params[swept.name]
    if not swept.step or value == swept.values[2] then
      settings[#settings + 1] = swept.name
        .. "="
        .. (type(value) == "number" and native.formatNumber(value) or tostring(value))
    end
  end
  return settings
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

---Quoted for this system's shell. That is for messages only, since results are the same bytes everywhere.
---@param words string[]
---@return string
function text.localCommandLine(words)
  if not filename.IS_WINDOWS then return text.commandLine(words) end
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = word:find "^[A-Za-z0-9_.\\/=+:-]+$" and word
      or '"' .. word:gsub('(\\*)"', '%1%1\\"'):gsub("\\+$", "%0%0") .. '"'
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
