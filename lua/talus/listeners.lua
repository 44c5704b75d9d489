-- A store's reactions, subscribers and policies. In engine/binding/dispatch, deferred.c, notify.c and ask.c read them.
--
-- A simulation takes back all that a trial registered by restoring one value. So the listeners of a
-- checkpoint are frozen, and the first change after one is made to a copy.
local check = require "talus.check"
local native = require "talus.native"
local strict = require "talus.strict"
local tables = require "talus.tables"

---@alias talus.Listener { callback: function } One for each registration, even of the same function.

---In order, with false where one has been removed. It also has each one's position, by the listener.
---@class talus.ListenerList
---@field count integer

---@class talus.Listeners
---@field actions table<string, talus.ListenerList>
---@field events table<string, talus.ListenerList>
---@field subscribers table<string, talus.ListenerList> Under the name "".
---@field counts table<talus.ListenerKind, integer>
---@field policies? talus.Policies|false Replaced, and never changed.
---@field isFrozen? boolean
---@field report fun(failures: any[]) Raises what subscribers raised.
---@field snapshot fun(action: table): table, integer Copies an action that the core can't hold.

local listeners = {}

---@param failures any[]
local function report(failures)
  local first = failures[1]
  if #failures == 1 and not native.isError(first) then error(first, 0) end
  local lines = { "the change was committed, but a subscriber failed:" }
  for i, failure in ipairs(failures) do
    lines[i + 1] = tostring(failure)
  end
  local wrapper = check.newError("subscriber_error", table.concat(lines, "\n  "))
  wrapper.errors = failures
  error(wrapper)
end

---@alias talus.ListenerKind "actions"|"events"|"subscribers"

---@param list talus.ListenerList
---@param listener talus.Listener
local function append(list, listener)
  list[#list + 1] = listener
  list[listener], list.count = #list, list.count + 1
end

---@param list talus.ListenerList
---@return talus.ListenerList
local function compacted(list)
  local copy = { count = 0 }
  for _, listener in ipairs(list) do
    if listener then append(copy, listener) end
  end
  return copy
end

---@param all talus.Listeners
---@param kind talus.ListenerKind
---@param name string
---@param listener talus.Listener
local function insert(all, kind, name, listener)
  all[kind][name] = all[kind][name] or { count = 0 }
  append(all[kind][name], listener)
  all.counts[kind] = all.counts[kind] + 1
end

---@param all talus.Listeners
---@param kind talus.ListenerKind
---@param name string
---@param listener talus.Listener
local function remove(all, kind, name, listener)
  local list = all[kind][name]
  if not (list and list[listener]) then return end
  local rest = list.count - 1
  list[list[listener]], list[listener], list.count, all.counts[kind] = false, nil, rest, all.counts[kind] - 1
  if 2 * rest < #list then all[kind][name] = rest > 0 and compacted(list) or nil end
end

---@return talus.Listeners
local function new()
  local counts = { actions = 0, events = 0, subscribers = 0 }
  return { actions = {}, events = {}, subscribers = {}, counts = counts, report = report, snapshot = tables.snapshot }
end

---@param reactions talus.Listeners
---@param subscribers talus.Listeners
---@return talus.Listeners
local function copy(reactions, subscribers)
  local all = new()
  for kind, source in pairs { actions = reactions, events = reactions, subscribers = subscribers } do
    for name, list in pairs(source[kind]) do
      all[kind][name] = compacted(list)
    end
    all.counts[kind] = source.counts[kind]
  end
  all.policies = reactions.policies
  return all
end

---@param store talus.Store
---@param change function
---@param ... any
local function update(store, change, ...)
  local all = native.getListeners(store)
  if all.isFrozen then all = copy(all, all) end
  change(all, ...)
  native.setListeners(store, all)
end

---@param store talus.Store
---@param kind talus.ListenerKind
---@param name string
---@param callback function
---@return fun() remove
local function add(store, kind, name, callback)
  check.type(callback, "function", kind == "subscribers" and "a subscriber" or "a reaction")
  local listener = { callback = callback }
  update(store, insert, kind, name, listener)
  return function() update(store, remove, kind, name, listener) end
end

---Gives a new store the reactions of its slices.
---@param store talus.Store
---@param reactions table<string, talus.Reaction>[] Those of each slice, by event.
function listeners.start(store, reactions)
  local all = new()
  for _, own in ipairs(reactions) do
    for name, callback in pairs(own) do
      insert(all, "events", name, { callback = callback })
    end
  end
  native.setListeners(store, all)
end

---@param all talus.Listeners
---@param policies? talus.Policies
local function putPolicies(all, policies) all.policies = policies and next(policies) and policies or false end

---After one call, another needs no memory, so a replay can always put the store's own back.
---@param store talus.Store
---@param policies? talus.Policies They are the store's from now on.
function listeners.setPolicies(store, policies) update(store, putPolicies, policies) end

---The fork has the original's policies too. It keeps its own subscribers, which are those of its logger.
---@param fork talus.Store
---@param original talus.Store
function listeners.copyReactions(fork, original)
  native.setListeners(fork, copy(native.getListeners(original), native.getListeners(fork)))
end

---@param store talus.Store
---@param actionType string
---@param reaction talus.Reaction
---@return fun() remove
function listeners.onAction(store, actionType, reaction)
  check.store(store)
  check.type(actionType, "string", "an action's type")
  local config = native.configOf(store)
  if config.strict then strict.checkActionType(config.content, actionType) end
  return add(store, "actions", actionType, reaction)
end

---@param store talus.Store
---@param name string
---@param reaction talus.Reaction
---@return fun() remove
function listeners.onEvent(store, name, reaction)
  check.store(store)
  check.type(name, "string", "an event's name")
  local config = native.configOf(store)
  if config.strict then strict.checkEvent(config.content, name) end
  return add(store, "events", name, reaction)
end

---@param store talus.Store
---@param subscriber talus.Subscriber
---@return fun() unsubscribe
function listeners.subscribe(store, subscriber)
  check.store(store)
  return add(store, "subscribers", "", subscriber)
end

return listeners
