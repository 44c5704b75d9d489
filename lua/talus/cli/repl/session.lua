-- What a line of the repl can use, and what is shown after it.
local inspect = require "talus.inspect"
local native = require "talus.native"
local outline = require "talus.outline"
local question = require "talus.cli.repl.question"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"
local trace = require "talus.trace"

local UNDO_STEPS, MOST_LINES, BAR_WIDTH = 1000, 30, 30

local HELP = [[
Type Lua. New messages and changes of state are shown after each line. Tab completes a name.

  store, state, talus      The game's store, its live state, and the library
  dispatch(action)         As in: dispatch { type = "talus/tick" }
  answer, answer(option)   Shows the open question, or answers it; so does typing just an option, or its number
  undo, redo               One dispatch back, or forward
  odds(action, [measure])  A chart of the exact odds of its result, or of measure(state, result)
  log, log(count)          The latest messages
  trace                    Shows every action, die and intent from now on; or stops that

A local lasts only for its own line.]]

---@param line string
local function say(line) io.stdout:write(line, "\n") end

---@param lines string[]
---@param style string
local function sayFew(lines, style)
  for i = 1, math.min(#lines, MOST_LINES) do
    say(terminal.paint(style, lines[i]))
  end
  if #lines > MOST_LINES then say(terminal.paint(style, ("  and %d more"):format(#lines - MOST_LINES))) end
end

---@param odds talus.Odds
local function chart(odds)
  local rows, largest = {}, 0
  for i, value in ipairs(odds.values) do
    rows[i], largest = { inspect.line(value), ("%.4f%%"):format(odds.p[value] * 100) }, math.max(largest, odds.p[value])
  end
  local number = 0
  for row in text.columns(rows):gmatch "[^\n]+" do
    number = number + 1
    say(
      (
        ("%s  %s")
          :format(row, ("█"):rep(math.floor(odds.p[odds.values[number]] / largest * BAR_WIDTH + 0.5)))
          :gsub(" +$", "")
      )
    )
  end
  if odds.mean then say(("mean %.6g"):format(odds.mean)) end
  local form = odds.isComplete and "%.3g is unexplored"
    or "NOT COMPLETE: %.3g is unexplored, so these chances are too low"
  if odds.residual > 0 then say(form:format(odds.residual)) end
end

---Most checks return a table, and their success is what is meant.
---@param _ table
---@param result any
---@return any
local function itsOutcome(_, result)
  if inspect.isTable(result) and result.success ~= nil then return result.success end
  return result == nil and "nil" or result
end

---@class talus.ReplSession
---@field environment table
---@field answerOf fun(source: string): function? What to run in place of a line that is meant as an answer.
---@field evaluate fun(chunk: function, source: string)
---@field report fun()
---@field options fun(): string[] Those of the open question, as they may be typed.

---@param store talus.Store
---@return talus.ReplSession
return function(store)
  local config, changes, told = native.configOf(store), outline.follow(store:getState()), native.messageCount(store)
  config.history = math.max(config.history, UNDO_STEPS)
  native.history(store, config.history)
  local tracer, isTracing, hasShownQuestion = nil, false, false
  store:subscribe(function()
    told, hasShownQuestion = math.min(told, native.messageCount(store)), false
  end)

  local function sayMessages(query)
    local lines = {}
    for i, message in ipairs(store:messages(query)) do
      lines[i] = "  says " .. trace.sentence(store, message)
    end
    sayFew(lines, "36")
  end

  -- These may be typed without brackets.
  local words = {
    help = function() say(HELP) end,
    log = function(count) sayMessages { last = count or 10, all = true } end,
    undo = function() return not store:undo() and say "There is nothing to undo." or nil end,
    redo = function() return not store:redo() and say "There is nothing to redo." or nil end,
    trace = function()
      tracer = tracer
        or trace.attach(store, function(depth, kind, words)
          if isTracing and kind ~= "question" then say(terminal.paint("2", trace.line(depth, kind, words))) end
        end)
      isTracing = not isTracing
      say(isTracing and "Tracing is on." or "Tracing is off.")
    end,
  }
  local environment = setmetatable(
    { talus = talus, store = store, state = store:getState(), dispatch = store.dispatch },
    { __index = _G }
  )
  for name, run in pairs(words) do
    environment[name] = function(...) run(...) end
  end
  function environment.odds(action, measure, options) chart(store:odds(action, measure or itsOutcome, options)) end

  function environment.answer(option)
    if option ~= nil then return store:dispatch(talus.actions.answer(option)) end
    hasShownQuestion = false
    if not store:pending() then say "There is no question to answer." end
  end

  local function sayChanges()
    if tracer then tracer.flush() end
    if not isTracing then sayMessages { since = told, all = true } end
    told = native.messageCount(store)
    local lines = {}
    for i, change in ipairs(changes()) do
      lines[i] = "  changes " .. outline.describe(change)
    end
    sayFew(lines, "33")
  end

  local function report()
    sayChanges()
    local asked = not hasShownQuestion and store:pending()
    for _, line in ipairs(asked and question.lines(asked) or {}) do
      say(terminal.paint("1", line))
    end
    hasShownQuestion = true
  end

  local function show(isDispatch, ...)
    sayChanges()
    local shown = {}
    for i = 1, select("#", ...) do
      shown[i] = inspect.block((select(i, ...)))
    end
    -- Most actions return nothing, which a dispatch gives as nil.
    if shown[1] and not (#shown == 1 and (...) == nil and isDispatch) then say(table.concat(shown, "  ")) end
  end

  local function isCommand(word) return (words[word] or word == "answer") and type(environment[word]) == "function" end

  local function answerOf(source)
    local asked, typed = store:pending(), source:match "^%s*(.-)%s*$"
    if not asked or isCommand(typed) then return nil end
    local option = question.match(asked, typed)
    if option ~= nil then
      return function() show(true, store:dispatch(talus.actions.answer(option))) end
    end
    -- Lua would only print nil or the number, which would hide the slip.
    local isUnknownName = typed:find "^[%a_][%w_]*$" and environment[typed] == nil and load("local " .. typed)
    if isUnknownName or typed:find "^%d+$" then
      return function() terminal.complain(question.refusal(asked, typed)) end
    end
  end

  local function evaluate(chunk, source)
    local word = source:match "^%s*(%a+)%s*$"
    if isCommand(word) then return environment[word]() end
    show(source:find "dispatch" or source:find "answer%s*[(\"'{]", chunk())
  end

  local function options()
    local asked = store:pending()
    return asked and question.labels(asked) or {}
  end
  return { environment = environment, answerOf = answerOf, evaluate = evaluate, report = report, options = options }
end
