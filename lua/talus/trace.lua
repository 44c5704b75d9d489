-- Telling what happens within a dispatch, line by line, for the logger, the repl and the replay viewer.
local check = require "talus.check"
local inspect = require "talus.inspect"
local log = require "talus.log"
local native = require "talus.native"
local questions = require "talus.questions"

---@alias talus.TraceKind "action"|"thunk"|"queue"|"die"|"question"|"answer"|"intent"|"message"|"result"|"failure"
---@alias talus.Teller fun(depth: integer, kind: talus.TraceKind, text: string)

---@class talus.Tracer
---@field wrap fun(next: talus.Dispatch): talus.Dispatch A layer of middleware.
---@field flush fun() Tells of what the queue did after the last dispatch in it.

-- The core gives each note once, so the tracers of a store share them out.
local inboxes = setmetatable({}, { __mode = "k" })

local trace = {}

---@param store talus.Store
---@return boolean isWatched False in a preview, or while odds are worked out.
local function collect(store)
  local notes = native.takeNotes(store)
  for _, inbox in ipairs(inboxes[store]) do
    for _, note in ipairs(notes or {}) do
      inbox[#inbox + 1] = note
    end
  end
  return notes ~= nil
end

---@param question talus.Question
---@return string
function trace.question(question)
  local name = question.name and (" (%s)"):format(native.printable(question.name)) or ""
  return ("%s%s: %s"):format(native.printable(question.who), name, inspect.line(question.options))
end

---@param question talus.Question
---@param option any
---@return string
function trace.answer(question, option)
  return ("%s, and gets %s"):format(trace.question(question), inspect.line(option))
end

---@param note any[]
---@return talus.TraceKind
---@return string
local function describeNote(note)
  local kind, number = note[2], native.formatNumber
  if kind == "face" then
    local die = note[3] == 1 and "d" .. number(note[4]) or ("%s to %s"):format(number(note[3]), number(note[4]))
    return "die", ("%s: %s"):format(die, number(note[5]))
  end
  if kind == "chance" then
    return "die", ("%s chance: %s"):format(inspect.percent(note[3]), note[4] and "yes" or "no")
  end
  if kind == "weighted" then return "die", ("by weight: %d of %d"):format(note[4] + 1, note[3]) end
  if kind == "answer" then
    local name = note[4] ~= native.null and note[4] or nil
    return "answer", trace.answer({ who = note[3], name = name, options = note[5] }, note[6])
  end
  return "intent", note[3] .. " " .. inspect.line(note[4])
end

---@param action any
---@return talus.TraceKind
---@return string
function trace.describe(action)
  if native.isThunk(action) then return "thunk", native.printable(action.type) end
  if type(action) == "function" then return "thunk", "(function)" end
  if not inspect.isTable(action) or type(action.type) ~= "string" then return "action", inspect.line(action) end
  local fields = {}
  for key, value in pairs(native.isView(action) and native.copy(action) or action) do
    if key ~= "type" then fields[key] = value end
  end
  return "action", native.printable(action.type) .. (next(fields) ~= nil and " " .. inspect.line(fields) or "")
end

---What the store's slices call a badge, or else its id.
---@param store talus.Store
---@param badge string
---@return string
function trace.badgeLabel(store, badge)
  for _, slice in ipairs(native.configOf(store).slices) do
    if slice.badges and slice.badges[badge] then return native.printable(slice.badges[badge]) end
  end
  return native.printable(badge)
end

---@param store talus.Store
---@param message talus.Message
---@return string
function trace.sentence(store, message)
  local words = { native.printable(message.text) }
  for i, badge in ipairs(message.badges) do
    words[i + 1] = ("[%s]"):format(trace.badgeLabel(store, badge))
  end
  words[#words + 1] = message.audience and ("(for %s)"):format(native.printable(log.describeAudience(message.audience)))
  return table.concat(words, " ")
end

---@param store talus.Store
---@param teller talus.Teller
---@return talus.Tracer
function trace.new(store, teller)
  local inbox, depth, told, cause, isReplaying = {}, 0, native.messageCount(store), nil, false
  inboxes[store] = inboxes[store] or {}
  table.insert(inboxes[store], inbox)
  native.takeNotes(store, true)

  -- An answer runs its action again, and all that came before the question has been told.
  local function tell(...)
    if not isReplaying then teller(...) end
  end

  local function tellMessages(count, level)
    for seq = told + 1, math.min(count, native.messageCount(store)) do
      local template = native.peekMessage(store, seq)
      if template then tell(level, "message", trace.sentence(store, native.readMessage(store, seq, template))) end
    end
    told = count
  end

  local function flush(level)
    for i = 1, #inbox do
      tellMessages(inbox[i][1], level)
      if inbox[i][2] == "resume" then
        isReplaying = false
      else
        tell(level, describeNote(inbox[i]))
      end
      inbox[i] = nil
    end
    tellMessages(native.messageCount(store), level)
  end

  ---With no dispatch open, this is an outermost one, or else comes from the queue.
  local function begin()
    local chain = check.newError("", "").chain or {}
    if #chain > 1 then
      flush(1)
      if chain[2] ~= cause and chain[3] then tell(0, "queue", native.printable(chain[2])) end
      cause = chain[3] and chain[2]
      return chain[3] and 1 or 0
    end
    for i = #inbox, 1, -1 do
      inbox[i] = nil
    end
    told, cause, isReplaying = native.messageCount(store), nil, native.isReplaying(store)
    return 0
  end

  local function finish(outer, level, ok, ...)
    collect(store)
    flush(level + 1)
    depth = outer
    if not ok and (...) == questions.PAUSED then error((...), 0) end
    if not ok then
      tell(
        level + 1,
        "failure",
        "rolled back: " .. (type((...)) == "string" and native.printable((...)) or inspect.line((...)))
      )
      error((...), 0)
    end
    local results = {}
    for i = 1, (...) ~= nil and select("#", ...) or 0 do
      results[i] = inspect.line((select(i, ...)))
    end
    if results[1] then tell(level + 1, "result", table.concat(results, ", ")) end
    return ...
  end

  local function flushed(level, ...)
    collect(store)
    flush(level)
    return ...
  end

  local function wrap(next)
    return function(action)
      if not collect(store) then return next(action) end
      local outer, level = depth, depth == 0 and begin() or depth
      flush(level)
      -- A message has a line of its own, told before a failure can take it back.
      if type(action) == "table" and action.type == "talus/log" then return flushed(level, next(action)) end
      tell(level, trace.describe(action))
      depth = level + 1
      return finish(outer, level, pcall(next, action))
    end
  end

  return {
    wrap = wrap,
    flush = function()
      collect(store)
      flush(1)
      local question = native.pending(store)
      if question then tell(1, "question", trace.question(question)) end
    end,
  }
end

---Adds a tracer to a store that has been made, outside its own middleware.
---@param store talus.Store
---@param tell talus.Teller
---@return talus.Tracer
function trace.attach(store, tell)
  local tracer, config = trace.new(store, tell), native.configOf(store)
  config.chain = tracer.wrap(config.chain)
  native.setMiddleware(store, config.chain)
  return tracer
end

local SIGNS = {
  action = "",
  thunk = "",
  queue = "then, ",
  die = "rolls ",
  question = "waits for ",
  answer = "asks ",
  intent = "applies ",
  message = "says ",
  result = "returns ",
  failure = "",
}

---@param depth integer
---@param kind talus.TraceKind
---@param text string
---@return string
function trace.line(depth, kind, text) return ("  "):rep(depth) .. SIGNS[kind] .. text end

return trace
