local command = require "talus.cli.command"
local dice = require "talus.report.dice"
local disk = require "talus.cli.disk"
local native = require "talus.native"
local notation = require "talus.cli.notation"
local talus = require "talus"
local width = require("talus.report.text").width

local BAR_WIDTH, MOST_NOTATIONS = 40, 8
local EIGHTHS = { [0] = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" }

---@param cells string[]
---@param widths integer[] That of a cell which is set to the left is negative.
local function printLine(cells, widths)
  for i, cell in ipairs(cells) do
    local padding = (" "):rep(math.abs(widths[i]) - width(cell))
    cells[i] = widths[i] < 0 and cell .. padding or padding .. cell
  end
  io.stdout:write((table.concat(cells, "  "):gsub(" +$", "")), "\n")
end

---@param entries talus.DiceOdds[]
local function printChart(entries)
  local rows, tallest, barWidth = dice.rows(entries), 0, math.floor(BAR_WIDTH / (#entries) ^ 1.5 + 0.5)
  local heads, widths = { "total" }, { #"total" }
  for i, entry in ipairs(entries) do
    io.stdout:write(dice.summary(entry), "\n")
    heads[3 * i - 1], heads[3 * i], heads[3 * i + 1] = entries[2] and entry.text or "chance", "at least", ""
    widths[3 * i - 1], widths[3 * i], widths[3 * i + 1] = math.max(7, width(heads[3 * i - 1])), 8, -barWidth
    for _, row in ipairs(rows) do
      widths[1], tallest = math.max(widths[1], #row.label), math.max(tallest, row.p[i])
    end
  end
  io.stdout:write "\n"
  printLine(heads, widths)
  for _, row in ipairs(rows) do
    local cells = { row.label }
    for i = 1, #entries do
      local eighths = math.floor(row.p[i] / tallest * barWidth * 8 + 0.5)
      cells[3 * i - 1], cells[3 * i] = dice.percent(row.p[i]), dice.percent(row.atLeast[i])
      cells[3 * i + 1] = ("█"):rep(math.floor(eighths / 8)) .. EIGHTHS[eighths % 8]
    end
    printLine(cells, widths)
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

---Words that read as one notation are one, as in `2d6 + 3`.
---@param words string[]
---@return string[][] notations The words of each.
local function split(words)
  if pcall(talus.dice, table.concat(words, " ")) then return { words } end
  local notations = {}
  for i, word in ipairs(words) do
    local isWhole = word:find "^%d*[dD][%dfF%%{]" or not word:find "^[-+]" and pcall(talus.dice, word)
    if not isWhole then return { words } end
    notations[i] = { word }
  end
  return notations[1] and notations or { words }
end

---@type talus.Command
return {
  summary = "Chart the exact odds of dice",
  usage = "NOTATION... [--format table|json] [--report FILE.html]",
  example = "talus odds 4d6kh3 3d6+2",
  flags = {
    {
      name = "--format",
      value = "FORMAT",
      parse = command.oneOf { "table", "json" },
      default = "table",
      help = "table, or a line of json for each, with every total (default table)",
    },
    { name = "--report", value = "FILE.html", parse = command.path, help = "Also write a page of charts" },
  },
  run = function(operands, options)
    local notations, entries, report = split(operands), {}, options["--report"]
    if #notations > MOST_NOTATIONS then command.misuse "at most 8 notations can be charted together" end
    if report then disk.checkOutput("--report", report, {}) end
    for i, words in ipairs(notations) do
      notation.use(
        words,
        function(text) entries[i] = { text = native.printable((text:gsub("%s+", " "))), odds = talus.dice(text):odds() } end
      )
    end
    for _, entry in ipairs(options["--format"] == "json" and entries or {}) do
      printJson(entry.text, entry.odds)
    end
    if options["--format"] ~= "json" then printChart(entries) end
    if report then disk.write(report, dice.page(entries)) end
  end,
}
