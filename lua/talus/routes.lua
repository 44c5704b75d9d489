-- The table from which the core finds what an action does, with one look-up of its type.
local native = require "talus.native"

-- A route is a list of these three, each false if there is none. engine/lua/route.c reads it.
local BUILTIN = 1 -- Its number.
local REDUCERS = 2 -- A function, then its slice's view (or, for a classic reducer, name); and so on.
local THUNKS = 3
local OTHER_TYPES = 1 -- The key of the route for any type that has none.

---@param route table
---@param part integer
---@param value any
local function append(route, part, value)
  route[part] = route[part] or {}
  table.insert(route[part], value)
end

---@param slices talus.Slice[]
---@return table<string|integer, table>
local function emptyRoutes(slices)
  local routes = { [OTHER_TYPES] = { false, false, false } }
  for _, slice in ipairs(slices) do
    for _, handlers in ipairs { slice.on or {}, slice.thunks or {} } do
      for actionType in pairs(handlers) do
        routes[actionType] = { false, false, false }
      end
    end
  end
  for actionType, number in pairs(native.builtins) do
    routes[actionType] = { false, false, false }
    routes[actionType][BUILTIN] = number
  end
  return routes
end

---@param slices talus.Slice[]
---@param state table
---@return table<string|integer, table>
return function(slices, state)
  local routes = emptyRoutes(slices)
  for _, slice in ipairs(slices) do
    for actionType, reducer in pairs(slice.on or {}) do
      append(routes[actionType], REDUCERS, reducer)
      append(routes[actionType], REDUCERS, state[slice.name])
    end
    for _, route in pairs(slice.reducer and routes or {}) do
      append(route, REDUCERS, slice.reducer)
      append(route, REDUCERS, slice.name)
    end
    for actionType, thunk in pairs(slice.thunks or {}) do
      append(routes[actionType], THUNKS, thunk)
    end
  end
  return routes
end
