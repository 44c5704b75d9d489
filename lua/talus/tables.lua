-- Table functions that take views and plain tables alike, with the same results on every Lua.
local check = require "talus.check"
local native = require "talus.native"

local tables = {}

local ORDERED = { number = true, string = true, boolean = true }

---Returns the keys of a table or a view as a list: numbers ascending, then strings by bytes.
---@param source table
---@return any[]
function tables.keys(source)
  check.table(source, "the argument")
  if native.isView(source) then
    local keys = {}
    for key in native.next, source do
      keys[#keys + 1] = key
    end
    native.spendOnElements(#keys)
    return keys
  end
  local keys = native.keys(source)
  if #keys > 0 and not ORDERED[type(keys[#keys])] then
    native.raise("invalid_argument", "only keys that are numbers, strings or booleans have an order")
  end
  return keys
end

---Iterates in a fixed order: numbers ascending, then strings by bytes. Clearing keys meanwhile is safe.
---@generic K, V
---@param source table<K, V>
---@return fun(source: table<K, V>, key?: K): K, V
---@return table<K, V>?
function tables.pairs(source)
  if native.isView(source) then return native.next, source end
  local keys, position = tables.keys(source), 0
  return function()
    repeat
      position = position + 1
    until keys[position] == nil or source[keys[position]] ~= nil
    local key = keys[position]
    if key == nil then return nil, nil end
    return key, source[key]
  end
end

---Returns a plain table with the keys of `source`, and for each what is at a path within its item: `pluck(t, "res",
---"hp")[key]` is `t[key].res.hp`. An item with nothing there is left out. For a view it is one call into the core.
---@param source table
---@param ... string|integer With no keys, it gives the items themselves.
---@return table
function tables.pluck(source, ...)
  check.table(source, "what is plucked from")
  local path = { ... }
  for i = 1, select("#", ...) do
    local key = path[i]
    if type(key) ~= "string" and (type(key) ~= "number" or key % 1 ~= 0) then
      check.refuse(key, "a key to pluck", "a string or a whole number")
    end
  end
  if native.isView(source) then return native.pluck(source, ...) end
  local plucked, count = {}, 0
  for key, item in next, source do
    local value = item
    for i = 1, #path do
      if type(value) == "table" or native.isView(value) then
        value = value[path[i]]
      else
        value = nil
      end
    end
    plucked[key], count = value, count + 1
  end
  native.spendOnElements(count)
  return plucked
end

---@param list any[]
---@param position integer
---@return integer?, any
local function nextItem(list, position)
  local item = list[position + 1]
  if item ~= nil then return position + 1, item end
end

---Iterates over a list or a view of one, from 1 until the first nil, on every Lua.
---@generic V
---@param list V[]
---@return fun(list: V[], position: integer): integer, V
---@return V[]
---@return integer
function tables.ipairs(list)
  check.table(list, "the list")
  return nextItem, list, 0
end

---Adds a value to a list or a view of one: `insert(list, value)` at the end, or `insert(list, position, value)`. A nil
---value or a position out of range raises.
---@param list any[]
---@param ... any
function tables.insert(list, ...)
  check.table(list, "the list")
  local last, count = #list + 1, select("#", ...)
  local position, value = ...
  if count == 1 then
    position, value = last, position
  end
  if count > 2 or value == nil then
    native.raise("invalid_argument", "talus.insert takes a list, an optional position, and a value that is not nil")
  end
  check.whole(position, 1, last, "the position")
  -- At the end first, so that a value which can't be stored is refused before anything has moved.
  list[last] = value
  if position == last then return end
  value = list[last]
  for i = last, position + 1, -1 do
    list[i] = list[i - 1]
  end
  list[position] = value
end

---Removes an item from a list or a view of one, closes the gap, and returns the item.
---@generic V
---@param list V[]
---@param position? integer The last, if not given.
---@return V?
function tables.remove(list, position)
  check.table(list, "the list")
  local last = #list
  position = position or last
  if position == last + 1 or (position == 0 and last == 0) then return nil end
  check.whole(position, 1, last, "the position")
  local removed = list[position]
  for i = position, last - 1 do
    list[i] = list[i + 1]
  end
  list[last] = nil
  return removed
end

---@param a any
---@param b any
---@return boolean
local function ascending(a, b)
  if type(a) ~= type(b) or not ORDERED[type(a)] then
    local message = "can't compare %s with %s; give talus.sort a function that can"
    native.raise("invalid_argument", message:format(native.describe(a), native.describe(b)))
  end
  return native.comesBefore(a, b)
end

---Merges each pair of sorted runs of `width` items.
---@param from any[]
---@param into any[]
---@param width integer
---@param before fun(a: any, b: any): boolean
local function mergeRuns(from, into, width, before)
  local count = #from
  for first = 1, count, 2 * width do
    local middle, last = first + width - 1, math.min(first + 2 * width - 1, count)
    local left, right = first, middle + 1
    for i = first, last do
      if left > middle or (right <= last and before(from[right], from[left])) then
        into[i], right = from[right], right + 1
      else
        into[i], left = from[left], left + 1
      end
    end
  end
end

---A stable sort, in place. By default numbers ascend and strings go by bytes.
---@generic V
---@param list V[]
---@param before? fun(a: V, b: V): boolean
function tables.sort(list, before)
  check.optional(before, "function", "the comparison")
  local items, spare = {}, {}
  for i, item in tables.ipairs(list) do
    items[i] = item
  end
  native.spendOnElements(#items)
  local width = 1
  while width < #items do
    mergeRuns(items, spare, width, before or ascending)
    items, spare, width = spare, items, width * 2
  end
  for i = 1, #items do
    list[i] = items[i]
  end
end

---@param value any
---@param copies table<table, table> Those made so far, so that a cycle ends.
---@param isKept fun(source: table): any Whether a table goes in as it is.
---@return any
local function copy(value, copies, isKept)
  if type(value) ~= "table" then return native.copy(value) end
  if isKept(value) then return value end
  if not copies[value] then
    local twin = {}
    copies[value] = twin
    for key, item in pairs(value) do
      twin[key] = copy(item, copies, isKept)
    end
  end
  return copies[value]
end

---A deep copy in plain tables. A grid gives a free-standing grid; a scalar or a thunk, itself.
---@generic T
---@param value T
---@return T
function tables.toTable(value) return copy(value, {}, native.isThunk) end

---The same, but any table with a metatable is an object, and is not copied.
---@param value any
---@return any copy
---@return integer entries How many it has, at any depth.
function tables.snapshot(value)
  local twin, entries, seen = copy(value, {}, getmetatable), 0, {}
  local function count(source)
    if type(source) ~= "table" or getmetatable(source) or seen[source] then return end
    seen[source] = true
    for _, item in pairs(source) do
      entries = entries + 1
      count(item)
    end
  end
  count(twin)
  return twin, entries
end

---@generic T: table
---@param source T A plain table.
---@return T
function tables.shallowCopy(source)
  local twin = {}
  for key, value in pairs(source) do
    twin[key] = value
  end
  return twin
end

---Deep, for plain tables and grids.
---@param a any
---@param b any
---@return boolean
function tables.equal(a, b)
  if a == b then return true end
  if type(a) ~= "table" or type(b) ~= "table" then
    return native.isGrid(a) and native.isGrid(b) and a.width == b.width and tables.equal(a:read(), b:read())
  end
  for key, value in pairs(a) do
    if value ~= b[key] and not tables.equal(value, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

-- LuaJIT 2.1.0-beta3, as Debian 12 has it, can miscompile the loops of these two: a copy comes out empty, and a
-- comparison crashes the process. No hot path calls them, so they are left to the interpreter.
local jit = rawget(_G, "jit")
if jit then
  jit.off(tables.shallowCopy)
  jit.off(tables.equal)
end

return tables
