-- Sweeps: the values that a parameter takes in turn, and the grid that several make.
--
-- Points that are compared with each other follow each other in the grid, as a group. `--compare` is the last sweep, and
-- each group has its values. `--sensitivity` is one group: a sweep of two values for each parameter, raised one at a time.
local command = require "talus.cli.command"
local native = require "talus.native"
local parameters = require "talus.sim.parameters"
local talus = require "talus"

local MOST_POINTS, MOST_DECIMALS = 10000, 9
-- Each thread has a Lua state open for each point of a group.
local MOST_COMPARED = 100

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

---The values of `FROM..TO` or `FROM..TO:STEP`.
---@param range string
---@return integer count
---@return fun(position: integer): number valueAt
function sweep.range(range)
  local fromText, toText, stepText = range:match "^(.-)%s*%.%.%s*([^:%s]*)%s*:?%s*(.*)$"
  local from, to = parameters.parseNumber(fromText or ""), parameters.parseNumber(toText or "")
  local step = (stepText or "") == "" and 1 or parameters.parseNumber(stepText)
  local isRange = from and to and step and step ~= 0
  local scale = isRange and scaleOf { from, to, step }
  if isRange and not scale then
    local form = "the range %s has more than %d decimal places, or 15 digits in all; "
      .. "round its numbers, or use another unit for the parameter"
    command.misuse(form:format(native.describe(range), MOST_DECIMALS))
  end
  if not scale or stepText == "" and scale > 1 then
    local form = "a range is whole numbers, as in -2..4, or has a step, as in 0..1:0.25; not %s"
    command.misuse(form:format(native.describe(range)))
  end
  local function scaled(number) return math.floor(number * 1.0 * scale + 0.5) end
  local first, stride = scaled(from), scaled(math.abs(step --[[@as number]])) * (to < from and -1 or 1)
  local span = math.abs(scaled(to) - first)
  return math.floor((span - span % math.abs(stride)) / math.abs(stride)) + 1,
    function(position)
      return assert(parameters.parseNumber(talus.formatNumber((first + (position - 1) * stride) / scale)))
    end
end

---@param params table
---@param flag string `name=-2..4` or `name=a,b,c`
---@param flagName string
---@return talus.Sweep
local function parseOne(params, flag, flagName)
  local name, list = parameters.splitSetting(params, flag, flagName)
  if not name then return command.misuse(list) end
  local texts, values, seen = {}, {}, {}
  for item in (list .. ","):gmatch "%s*(.-)%s*," do
    if item == "" then command.misuse(("the sweep of %s has an empty value; write it as 1,2,3"):format(name)) end
    if type(params[name]) == "number" and (item:find "%.%." or item:find "^%d+%-%d+$") then
      local count, valueAt = sweep.range(item)
      if #texts + count > MOST_POINTS then refuseSize() end
      for position = 1, count do
        texts[#texts + 1] = talus.formatNumber(valueAt(position))
      end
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

---@alias talus.Raise { name: string, step: number }

---Of `--sensitivity a,b:0.1`.
---@type talus.FlagParser
function sweep.parseRaises(flag)
  local raises = { text = flag }
  for item in (flag .. ","):gmatch "%s*(.-)%s*," do
    local name, stepText = item:match "^(.-)%s*:%s*([-+.%d][^:]*)$"
    local step = not name and 1 or parameters.parseShare(stepText)
    if item == "" or item:find "=" or not step or step == 0 then
      return nil, "parameters, each with a step if that is not 1, as in hp,armour,aim:0.05"
    end
    raises[#raises + 1] = { name = name or item, step = step }
  end
  return raises
end

---@param params table
---@param name string
---@param flag string
---@return string name
function sweep.numberNamed(params, name, flag)
  local known, refusal = parameters.splitSetting(params, name .. "=", flag)
  if not known then command.misuse(refusal) end
  if type(params[name]) ~= "number" then
    command.misuse(("%s takes numbers, and %s is not one; try --compare"):format(flag, native.printable(name)))
  end
  return name
end

---@param params table
---@param flags talus.Raise[][]
---@return talus.Sweep[]
local function raised(params, flags)
  local sweeps, isTaken = {}, {}
  for _, raises in ipairs(flags) do
    for _, raise in ipairs(raises) do
      local name = sweep.numberNamed(params, raise.name, "--sensitivity")
      if isTaken[name] then command.misuse(("--sensitivity has %s twice"):format(name)) end
      local value = params[name]
      local sum = native.snapSum(value + raise.step, math.abs(value) + math.abs(raise.step))
      local changed = parameters.parseNumber(talus.formatNumber(sum))
      if not changed or changed == value then command.misuse(("%s can't be changed by that step"):format(name)) end
      sweeps[#sweeps + 1], isTaken[name] = { name = name, values = { value, changed }, step = raise.step }, true
    end
  end
  return sweeps
end

---Refusals to vary the parameters that are set.
---@param params table
---@param settings string[]
---@return table<string, string> By name.
function sweep.taken(params, settings)
  local taken = {}
  for _, setting in ipairs(settings) do
    local name = parameters.splitSetting(params, setting, "--set") or ""
    taken[name] = ("also has a %s; leave one out"):format(parameters.playerOf(name) and "--policy or --set" or "--set")
  end
  return taken
end

---@param params table
---@param options table<string, any>
---@param settings string[] Those of `--set` and `--policy`.
---@return talus.Sweep[]
function sweep.parse(params, options, settings)
  local sweeps, taken, size = raised(params, options["--sensitivity"] or {}), sweep.taken(params, settings), 1
  if (options["--compare"] or {})[2] then command.misuse "--compare takes one parameter; for another, add a --sweep" end
  for _, flagName in ipairs { "--sweep", "--compare" } do
    for _, flag in ipairs(options[flagName] or {}) do
      local swept = parseOne(params, flag, flagName)
      local name = swept.name
      if taken[name] then command.misuse(("the swept parameter %s %s"):format(name, taken[name])) end
      taken[name], size = "is swept twice; give all its values at once, as in 1..3,10", size * #swept.values
      if size > MOST_POINTS then refuseSize() end
      swept.compared, sweeps[#sweeps + 1] = flagName == "--compare" or nil, swept
      if swept.compared and #swept.values < 2 then
        command.misuse(("--compare needs two values or more, as in %s=a,b"):format(name))
      end
    end
  end
  if sweep.groupSize(sweeps) > MOST_COMPARED then
    command.misuse(("at most %d points can be compared; for more, use --sweep"):format(MOST_COMPARED))
  end
  return sweeps
end

---How many points are in each group. The first of a group is what the others are compared with.
---@param sweeps talus.Sweep[]
---@return integer
function sweep.groupSize(sweeps)
  local last = sweeps[#sweeps] or {}
  return last.step and #sweeps + 1 or last.compared and #last.values or 1
end

---@param params table
---@param name string
---@param value any
---@return table changed A copy.
function sweep.with(params, name, value)
  local changed = talus.toTable(params)
  changed[name] = value
  return changed
end

---The parameters at each point. The last sweep changes fastest.
---@param params table
---@param sweeps talus.Sweep[]
---@return table[]
function sweep.grid(params, sweeps)
  local points = { params }
  for _, swept in ipairs(sweeps) do
    if swept.step then
      points[#points + 1] = sweep.with(params, swept.name, swept.values[2])
    else
      local finer = {}
      for _, point in ipairs(points) do
        for _, value in ipairs(swept.values) do
          finer[#finer + 1] = sweep.with(point, swept.name, value)
        end
      end
      points = finer
    end
  end
  return points
end

return sweep
