-- Sweeps: the values that a parameter takes in turn, and the grid that several make.
local command = require "talus.cli.command"
local native = require "talus.native"
local parameters = require "talus.sim.parameters"
local talus = require "talus"

local MOST_POINTS, MOST_DECIMALS = 10000, 9

local sweep = { MOST_POINTS = MOST_POINTS }

---@return any never
local function refuseSize()
  return command.misuse(("the sweeps have more than %d points; take larger steps"):format(MOST_POINTS))
end

---The least power of ten that makes them all whole, so that steps of 0.1 don't drift.
---@param numbers number[]
---@return integer?
local function scaleOf(numbers)
  local scale = 1
  for _ = 0, MOST_DECIMALS do
    local isWhole = true
    for _, number in ipairs(numbers) do
      local scaled = math.floor(number * 1.0 * scale + 0.5)
      isWhole = isWhole and math.abs(scaled) <= 2 ^ 53 and scaled / scale == number
    end
    if isWhole then return scale end
    scale = scale * 10
  end
end

---Adds the values of `FROM..TO` or `FROM..TO:STEP`.
---@param texts string[]
---@param range string
local function addRange(texts, range)
  local fromText, toText, stepText = range:match "^(.-)%s*%.%.%s*([^:%s]*)%s*:?%s*(.*)$"
  local from, to = parameters.parseNumber(fromText or ""), parameters.parseNumber(toText or "")
  local step = (stepText or "") == "" and 1 or parameters.parseNumber(stepText)
  local scale = from and to and step and step ~= 0 and scaleOf { from, to, step }
  if not scale or stepText == "" and scale > 1 then
    local form = "a range is whole numbers, as in -2..4, or has a step, as in 0..1:0.25; not %s"
    command.misuse(form:format(native.describe(range)))
  end
  local function scaled(number) return math.floor(number * 1.0 * scale + 0.5) end
  for value = scaled(from), scaled(to), scaled(math.abs(step --[[@as number]])) * (to < from and -1 or 1) do
    if #texts > MOST_POINTS then refuseSize() end
    texts[#texts + 1] = talus.formatNumber(value / scale)
  end
end

---@param params table
---@param flag string `name=-2..4` or `name=a,b,c`
---@return talus.Sweep
local function parseOne(params, flag)
  local name, list = parameters.splitSetting(params, flag, "--sweep")
  if not name then return command.misuse(list) end
  local texts, values, seen = {}, {}, {}
  for item in (list .. ","):gmatch "%s*(.-)%s*," do
    if item == "" then command.misuse(("the sweep of %s has an empty value; write it as 1,2,3"):format(name)) end
    if type(params[name]) == "number" and (item:find "%.%." or item:find "^%d+%-%d+$") then
      addRange(texts, item)
    else
      texts[#texts + 1] = item
    end
  end
  for i, text in ipairs(texts) do
    local value, refusal = parameters.parseValue(params, name, text)
    if refusal then return command.misuse(refusal) end
    if seen[value] then command.misuse(("the sweep of %s has %s twice"):format(name, native.describe(value))) end
    values[i], seen[value] = value, true
  end
  return { name = name, values = values }
end

---@param params table
---@param flags string[]
---@param settings string[] Those of `--set` and `--policy`.
---@return talus.Sweep[]
function sweep.parse(params, flags, settings)
  local sweeps, taken, size = {}, {}, 1
  for _, setting in ipairs(settings) do
    local name = parameters.splitSetting(params, setting, "--set") or ""
    taken[name] = ("also has a %s; leave one out"):format(parameters.playerOf(name) and "--policy or --set" or "--set")
  end
  for i, flag in ipairs(flags) do
    sweeps[i] = parseOne(params, flag)
    local name = sweeps[i].name
    if taken[name] then command.misuse(("the swept parameter %s %s"):format(name, taken[name])) end
    taken[name], size = "is swept twice; give all its values at once, as in 1..3,10", size * #sweeps[i].values
    if size > MOST_POINTS then refuseSize() end
  end
  return sweeps
end

---The parameters at each point. The last sweep changes fastest.
---@param params table
---@param sweeps talus.Sweep[]
---@return table[]
function sweep.grid(params, sweeps)
  local points = { params }
  for _, swept in ipairs(sweeps) do
    local finer = {}
    for _, point in ipairs(points) do
      for _, value in ipairs(swept.values) do
        finer[#finer + 1] = talus.toTable(point)
        finer[#finer][swept.name] = value
      end
    end
    points = finer
  end
  return points
end

return sweep
