-- A store's reactions and subscribers. engine/lua/deferred.c and notify.c read them.
--
-- They are replaced and never changed in place: a list that is being run stays as it was, and a
-- simulation takes back all that a trial registered by restoring one value.
local check = require "talus.check"
local native = require "talus.native"
local tables = require "talus.tables"

---@alias talus.Listener { callback: function } One for each registration, even of the same function.

---@class talus.Listeners
---@field actions table<string, talus.Listener[]>
---@field events table<string, talus.Listener[]>
---@field subscribers talus.Listener[]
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

---@param source table
---@param key any
---@param value any
---@return table
local function with(source, key, value)
  local copy = tables.shallowCopy(source)
  copy[key] = value
  return copy
end

---@param list talus.Listener[]
---@param listener talus.Listener
---@return talus.Listener[]
local function without(list, listener)
  local rest = {}
  for _, other in ipairs(list) do
    if other ~= listener then rest[#rest + 1] = other end
  end
  return rest
end

---@param store talus.Store
---@param kind "actions"|"events"|"subscribers"
---@param name? string
---@param change fun(list: talus.Listener[]): talus.Listener[]
local function update(store, kind, name, change)
  local all = native.getListeners(store)
  local changed = change(name and (all[kind][name] or {}) or all[kind])
  if name then changed = with(all[kind], name, changed[1] and changed) end
  native.setListeners(store, with(all, kind, changed))
end

---@param store talus.Store
---@param kind "actions"|"events"|"subscribers"
---@param name? string
---@param callback function
---@return fun() remove
local function add(store, kind, name, callback)
  check.type(callback, "function", name and "a reaction" or "a subscriber")
  local listener = { callback = callback }
  update(store, kind, name, function(list) return with(list, #list + 1, listener) end)
  return function()
    update(store, kind, name, function(list) return without(list, listener) end)
  end
end

---Gives a new store the reactions of its slices.
---@param store talus.Store
---@param slices talus.Slice[]
function listeners.start(store, slices)
  local events = {}
  for _, slice in ipairs(slices) do
    for name, callback in pairs(slice.onEvent or {}) do
      events[name] = events[name] or {}
      table.insert(events[name], { callback = callback })
    end
  end
  native.setListeners(
    store,
    { actions = {}, events = events, subscribers = {}, report = report, snapshot = tables.snapshot }
  )
end

---The fork keeps its own subscribers, which are those of its logger.
---@param fork talus.Store
---@param original talus.Store
function listeners.copyReactions(fork, original)
  native.setListeners(fork, with(native.getListeners(original), "subscribers", native.getListeners(fork).subscribers))
end

---@param store talus.Store
---@param actionType string
---@param reaction talus.Reaction
---@return fun() remove
function listeners.onAction(store, actionType, reaction)
  check.store(store)
  check.type(actionType, "string", "an action's type")
  return add(store, "actions", actionType, reaction)
end

---@param store talus.Store
---@param name string
---@param reaction talus.Reaction
---@return fun() remove
function listeners.onEvent(store, name, reaction)
  check.store(store)
  check.type(name, "string", "an event's name")
  return add(store, "events", name, reaction)
end

---@param store talus.Store
---@param subscriber talus.Subscriber
---@return fun() unsubscribe
function listeners.subscribe(store, subscriber)
  check.store(store)
  return add(store, "subscribers", nil, subscriber)
end

return listeners
