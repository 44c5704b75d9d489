-- `talus replay --html`: gathers what each step did, as text, for viewer.js to show.
local inspect = require "talus.inspect"
local markup = require "talus.report.markup"
local log = require "talus.log"
local native = require "talus.native"
local outline = require "talus.outline"
local trace = require "talus.trace"

local element = markup.element

-- The page holds no more than this of one step, to stay small and quick. It says how many are left out.
local MOST_LINES, MOST_CARDS = 2000, 200

-- They are joined into one script. viewer.js starts the page, so it comes last.
local SCRIPTS = { "elements.js", "values.js", "search.js", "log.js", "panels.js", "viewer.js" }

---Of lists, tables with string keys, strings, numbers and true; false is null. It has no size limit, and is
---safe within a script element.
---@param value any
---@return string
local function json(value)
  if type(value) == "string" then return (native.quoteJson(value):gsub("<", "\\u003c")) end
  if value == true then return "true" end
  if type(value) ~= "table" then return type(value) == "number" and native.formatNumber(value) or "null" end
  local items, isObject = {}, next(value) ~= nil and value[1] == nil
  for i, key in ipairs(native.keys(value)) do
    items[i] = (isObject and json(key) .. ":" or "") .. json(value[key])
  end
  return (isObject and "{%s}" or "[%s]"):format(table.concat(items, ","))
end

---The dice of a message that has the data of a Rolemaster roll, by attempt. Any rule may log fields of these
---names, so their shape is checked.
---@param data table
---@return { value: number, sides: number, subtracted: boolean?, dropped: boolean? }[][]? attempts Nil for any other message.
local function attemptsOf(data)
  if type(data.breakdown) ~= "string" or type(data.dice) ~= "table" then return nil end
  local attempts = {}
  for i, key in ipairs(native.keys(data.dice)) do
    local die = data.dice[key]
    if key ~= i or type(die) ~= "table" or type(die.value) ~= "number" or type(die.sides) ~= "number" then
      return nil
    end
    if die.sequence == 1 then attempts[#attempts + 1] = {} end
    if not attempts[1] then return nil end
    table.insert(attempts[#attempts], {
      value = die.value,
      sides = die.sides,
      subtracted = die.subtracted == true or nil,
      dropped = die.dropped == true or nil,
    })
  end
  return attempts
end

---@param store talus.Store
---@param message talus.Message
---@return table
local function cardOf(store, message)
  local data, badges, fields = message.data, {}, {}
  local attempts = attemptsOf(data)
  for i, badge in ipairs(message.badges) do
    badges[i] = trace.badgeLabel(store, badge)
  end
  for _, key in ipairs(native.keys(data)) do
    local isInRoll = attempts and (key == "dice" or key == "breakdown")
    if not isInRoll then fields[#fields + 1] = { inspect.step(key), inspect.block(data[key]) } end
  end
  return {
    seq = message.seq,
    text = native.printable(message.text),
    badges = badges,
    audience = message.audience and native.printable(log.describeAudience(message.audience)),
    roll = attempts and { attempts = attempts, breakdown = native.printable(data.breakdown) },
    fields = fields,
  }
end

---@param store talus.Store
---@param since integer
---@return table[]
local function cardsSince(store, since)
  local cards = {}
  for i, message in ipairs(store:messages { since = since, all = true, last = MOST_CARDS }) do
    cards[i] = cardOf(store, message)
  end
  return cards
end

---@param step table
---@return string
local function titleOf(step)
  if step.action then return (select(2, trace.describe(step.action))) end
  return step.undo and "undo" or step.redo and "redo" or step.restore and "restore" or "start"
end

---@param store talus.Store
---@return { addStep: fun(step: table), page: fun(path: string, mismatch: string|false): string }
return function(store)
  local steps, lines, lineCount, told, start, changes = {}, {}, 0, 0, nil, nil
  local tracer = trace.attach(store, function(depth, kind, text)
    lineCount = lineCount + 1
    if lineCount <= MOST_LINES then lines[lineCount] = { depth, kind, text } end
  end)

  local function addStep(step)
    local state, changed = store:getState(), {}
    if step.action then tracer.flush() end
    start, changes = start or json(outline.of(state)), changes or outline.follow(state)
    for i, change in ipairs(changes()) do
      changed[i] = { change.path, change.before or false, change.after or false }
    end
    steps[#steps + 1] = json {
      title = titleOf(step),
      turn = state.clock.turn,
      lines = lines,
      linesLeftOut = lineCount > MOST_LINES and lineCount - MOST_LINES or nil,
      cards = step.restore and {} or cardsSince(store, told),
      restoredCards = step.restore and cardsSince(store, 0) or nil,
      messageCount = native.messageCount(store),
      changes = changed,
    }
    lines, lineCount, told = {}, 0, native.messageCount(store)
  end

  local function page(path, mismatch)
    ---@type talus.cli.assets
    local assets = require "talus.cli.assets"
    local data = ('{"start":%s,"steps":[\n%s\n]}'):format(start, table.concat(steps, ",\n"))
    local script = { '"use strict";' }
    for i, name in ipairs(SCRIPTS) do
      script[i + 1] = assets["viewer/" .. name]
    end
    local body = element("body", {
      element(
        "header",
        { element("h1", { path }), mismatch and element("p", { class = "mismatch", (mismatch:gsub("%s*\n%s*", " ")) }) }
      ),
      markup.trusted(assets["viewer/body.html"]),
      element("script", { id = "recording", type = "application/json", markup.trusted(data) }),
      element("script", { markup.trusted(table.concat(script, "\n")) }),
    })
    return markup.page(native.printable(path) .. ": replay", assets["viewer/viewer.css"], body, true)
  end
  return { addStep = addStep, page = page }
end
