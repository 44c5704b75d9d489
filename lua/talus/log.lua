-- Writing to the message log, and reading it: for an audience, translated and folded.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local native = require "talus.native"
local tables = require "talus.tables"

---@alias talus.Audience string|string[]

---@class talus.MessageOptions
---@field badges? string[]
---@field audience? talus.Audience Only a reader of such an audience sees the message.

---@class talus.Message
---@field seq integer From 1.
---@field turn integer
---@field text string
---@field template string
---@field data table
---@field badges string[]
---@field audience? talus.Audience
---@field count? integer When folding: how many messages this one stands for.

---@class talus.MessageQuery
---@field last? integer Only so many of the newest.
---@field since? integer Only those with a higher `seq`.
---@field audience? string Its messages as well as the public ones.
---@field all? boolean The messages of every audience.
---@field templates? table<string, string|false> Replacements, by template; false silences.
---@field fold? boolean|string Folds repeats. A string is the template, of `text` and `count`.

-- The core checks these two as the message is added.
local checkOptions = checker.options("a message's options", {
  { name = "badges", type = "any" },
  { name = "audience", type = "any" },
})
local checkQuery = checker.options("a query for messages", {
  { name = "last", type = "whole", min = 0, max = math.huge },
  { name = "since", type = "whole", min = 0, max = math.huge },
  { name = "audience", type = "string" },
  { name = "all", type = "boolean" },
  { name = "templates", type = "any" }, -- It may be long, so only the entries that are used are read.
  { name = "fold", type = "union", types = { "boolean", "string" } },
})

local MOST_WRITER_VALUES = 16
local MOST_BYTES = 2 ^ 30 -- The default of limits.memory.
local FOLDED = "{{text}} (x{{count}})"

local log = {}

---Adds a message to the log. Each `{{name}}` in the template is filled from `data` when the message is read.
---@param template string
---@param data? table
---@param options? talus.MessageOptions
---@return talus.Action
function log.add(template, data, options)
  if options ~= nil then
    options = native.copy(options)
    checkOptions(options)
  end
  return { type = "talus/log", template = template, data = data, options = options }
end

---The names that a template reads, in the order they first appear.
---@param template string
---@return string[]
local function namesIn(template)
  local names, seen = {}, {}
  for path in template:gmatch "{{([^{}]*)}}" do
    local name = path:match("^[^.]*"):match "^ *(.-) *$"
    if name ~= "" and not seen[name] then
      names[#names + 1], seen[name] = name, true
    end
  end
  return names
end

---Prepares a message, as `talus.dice` prepares a roll. In a thunk, call the result with the
---template's values in order. That is the same as dispatching `add`, but quicker.
---@param template string
---@param options? talus.MessageOptions
---@return fun(...: any)
function log.writer(template, options)
  check.type(template, "string", "a message's template")
  options = tables.toTable(log.add(template, nil, options).options)
  local names = namesIn(template)
  check.whole(#names, 0, MOST_WRITER_VALUES, "the number of names in a writer's template")
  return native.logWriter(template, names, options, function(dispatch, ...)
    local data = {}
    for i, name in ipairs(names) do
      data[name] = (select(i, ...))
    end
    dispatch(log.add(template, data, options))
  end)
end

---@param audience? talus.Audience
---@return string[]
local function listOf(audience) return type(audience) == "table" and audience or { audience } end

---@param audience talus.Audience
---@param reader? string
---@return boolean
local function includes(audience, reader)
  for _, name in ipairs(listOf(audience)) do
    if name == reader then return true end
  end
  return false
end

---An audience in words.
---@param audience talus.Audience
---@return string
function log.describeAudience(audience) return table.concat(listOf(audience), ", ") end

---A line that the world is about to log.
---@class talus.WorldLine
---@field template string
---@field data table
---@field source? string Who caused it.
---@field target? string Whom it is about.

---Gives who may read a line: an audience or a list of them; true or nil for everyone; or false to drop it.
---@alias talus.WorldLog fun(state: table, line: talus.WorldLine): talus.Audience|boolean|nil

---The store's option `worldLog`, as the core calls it.
---@param worldLog talus.WorldLog
---@return fun(state: table, template: string, data: table, source?: string): talus.Audience|false|nil
function log.addresser(worldLog)
  return function(state, template, data, source)
    local line = { template = template, data = data, source = source, target = data.target }
    local audience = native.copy((native.observe(worldLog, state, line)))
    if audience == true then return nil end
    return not (type(audience) == "table" and next(audience) == nil) and audience
  end
end

---Iterates over what the reader may see, newest first, rendering nothing. When folding, it gives only the
---newest of each run of equal messages.
---@param store talus.Store
---@param query talus.MessageQuery
---@return fun(): seq: integer?, template: string?, count: integer?
local function visible(store, query)
  local seq, since = native.messageCount(store), query.since or 0
  return function()
    while seq > since do
      local template, audience, run = native.peekMessage(store, seq)
      if not template then return end
      local translated = query.templates and query.templates[template]
      local isVisible = translated ~= false and (audience == nil or query.all or includes(audience, query.audience))
      local count = isVisible and not query.fold and 1 or seq - run < since and math.floor(seq - since) or run
      seq = seq - count
      if isVisible then return seq + count, translated or template, count end
    end
  end
end

---@param a string[]
---@param b string[]
---@return boolean
local function areEqual(a, b)
  for i = 1, math.max(#a, #b) do
    if a[i] ~= b[i] then return false end
  end
  return true
end

---@param a talus.Message
---@param b talus.Message
---@return boolean
local function looksTheSame(a, b)
  return a.text == b.text and areEqual(a.badges, b.badges) and areEqual(listOf(a.audience), listOf(b.audience))
end

---@param store talus.Store
---@param query talus.MessageQuery
---@return talus.Message[]
local function newestFirst(store, query)
  local found, most = {}, query.last or math.huge
  local room = native.configOf(store).limits.memory or MOST_BYTES
  for seq, template, count in visible(store, query) do
    if #found == most and not query.fold then break end
    local message, newer = native.readMessage(store, seq, template), found[#found]
    if not message then break end -- A finalizer has pushed it out of the log.
    room = room - #message.text
    if room < 0 then
      native.raise("limit_exceeded", "these messages have more text than limits.memory; ask for fewer, with `last`")
    end
    if query.fold and newer and looksTheSame(message, newer) then
      newer.count = newer.count + count
    elseif #found == most then
      break
    else
      message.count = query.fold and count or nil
      found[#found + 1] = message
    end
  end
  return found
end

---@param store talus.Store
---@param query? talus.MessageQuery
---@return talus.Message[] oldestFirst
function log.messages(store, query)
  check.store(store)
  query = query or {}
  checkQuery(query)
  check.optional(query.templates, "table", "templates")
  local found, messages, fold = newestFirst(store, query), {}, query.fold
  for i = #found, 1, -1 do
    local message = found[i]
    if fold and message.count > 1 then
      local data = { text = message.text, count = message.count }
      message.text = native.render(type(fold) == "string" and fold or FOLDED, data)
    end
    messages[#messages + 1] = message
  end
  return messages
end

return log
