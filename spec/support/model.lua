-- What the manual says of state and views, in plain Lua, for the property specs to compare with.
--
-- A model is { state, handles }. A handle pairs a view with its table: one of `state`, or once it
-- has been removed, a copy of its last value.
local talus = require "talus"

local model = {}

--- `twins`, if given, is told each table's copy.
function model.copy(value, twins)
  if type(value) ~= "table" then return value end
  local twin = {}
  for key, item in pairs(value) do
    twin[key] = model.copy(item, twins)
  end
  if twins then twins[value] = twin end
  return twin
end

function model.snapshot(world)
  local twins, handles = {}, {}
  local state = model.copy(world.state, twins)
  for i, handle in ipairs(world.handles) do
    handles[i] = { view = handle.view, table = twins[handle.table] or handle.table, isLive = handle.isLive }
  end
  return { state = state, handles = handles, messages = world.messages, draws = world.draws }
end

--- Every table under `root`, mapped to a place that holds it.
function model.places(root, found)
  found = found or { [root] = {} }
  for key, item in pairs(root) do
    if type(item) == "table" and not found[item] then
      found[item] = { parent = root, key = key }
      model.places(item, found)
    end
  end
  return found
end

function model.length(list)
  local length = 0
  while list[length + 1] ~= nil do
    length = length + 1
  end
  return length
end

local Draft = {}
Draft.__index = Draft

function model.openDraft(world, slice)
  local root = world.state[slice]
  return setmetatable({ world = world, root = root, homes = model.places(root), written = {} }, Draft)
end

function Draft:owns(node) return self.homes[node] ~= nil end

--- What is stored for a value: the draft's own tables as they are, and anything else copied.
function Draft:take(value, guests)
  if type(value) ~= "table" or self:owns(value) then return value end
  local fresh = {}
  for key, item in talus.pairs(value) do
    fresh[key] = self:take(item, guests)
    if type(item) == "table" and fresh[key] == item then
      table.insert(guests, { parent = fresh, key = key })
    elseif type(item) == "table" then
      guests[fresh[key]] = { parent = fresh, key = key }
    end
  end
  return fresh
end

--- False for a cycle.
function Draft:set(parent, key, value)
  if parent[key] == value then return true end
  local guests = {}
  local stored = self:take(value, guests)
  if type(stored) == "table" and model.places(stored)[parent] then return false end
  for node, place in pairs(guests) do
    if type(node) == "table" then self.homes[node] = place end
  end
  for _, place in ipairs(guests) do
    table.insert(self.written, place)
  end
  parent[key] = stored
  table.insert(self.written, { parent = parent, key = key })
  if type(stored) == "table" and stored ~= value then self.homes[stored] = { parent = parent, key = key } end
  return true
end

--- A table stays in its original place if that is still in the state, or else in the first that is.
function Draft:close()
  local reached = model.places(self.root)
  local function holds(place, node) return reached[place.parent] and place.parent[place.key] == node end
  local function keeper(node)
    if holds(self.homes[node], node) then return self.homes[node] end
    for _, place in ipairs(self.written) do
      if holds(place, node) then return place end
    end
  end
  for _, handle in ipairs(self.world.handles) do
    if self:owns(handle.table) and not reached[handle.table] then
      handle.table, handle.isLive = model.copy(handle.table), false
    end
  end
  local copies = {}
  for parent in pairs(reached) do
    for key, item in pairs(parent) do
      local place = type(item) == "table" and keeper(item)
      if place and (place.parent ~= parent or place.key ~= key) then
        table.insert(copies, { parent = parent, key = key, value = model.copy(item) })
      end
    end
  end
  for _, copy in ipairs(copies) do
    copy.parent[copy.key] = copy.value
  end
end

return model
