-- Tells the core what each type of action does, so that a dispatch costs one look-up.
local lostWrites = require "talus.lost_writes"
local native = require "talus.native"
local strict = require "talus.strict"
local worldActions = require "talus.world.actions"

---@class talus.Route
---@field reducers any[] A function, then its slice's view (or, for a classic reducer, name); and so on.
---@field thunks talus.Reaction[]

local OTHER_TYPES = {} -- The key of the route for any type that has none.

---@param slices talus.Slice[]
---@return table<any, talus.Route>
local function emptyRoutes(slices)
  local routes = {}
  local function add(actionType) routes[actionType] = { reducers = {}, thunks = {} } end
  add(OTHER_TYPES)
  for _, actionType in ipairs(native.builtinTypes) do
    add(actionType)
  end
  for actionType in pairs(worldActions) do
    add(actionType)
  end
  for _, slice in ipairs(slices) do
    for _, handlers in ipairs { slice.on or {}, slice.thunks or {} } do
      for actionType in pairs(handlers) do
        add(actionType)
      end
    end
  end
  return routes
end

---@param route talus.Route
---@param reducer function
---@param slice any
local function addReducer(route, reducer, slice)
  table.insert(route.reducers, reducer)
  table.insert(route.reducers, slice)
end

---A classic reducer is given every action, so with one there is no telling which are handled.
---@param store talus.Store
---@param routes table<any, talus.Route>
local function addStrictChecks(store, routes)
  table.insert(routes["world/spawn"].thunks, 1, strict.checkSpawn)
  local others, known = routes[OTHER_TYPES], {}
  for actionType in pairs(routes) do
    if actionType ~= OTHER_TYPES then known[actionType] = true end
  end
  others.thunks[1] = not others.reducers[1] and strict.refuserOfActions(store, native.keys(known)) or nil
  -- A scheduled action is checked now, since an error when it fell due would stop the clock for good.
  table.insert(routes["talus/after"].thunks, 1, function(dispatch, getState, after)
    local action = after.action
    local route = action and action.type and (routes[action.type] or others)
    if route == others and others.thunks[1] or route == routes["world/spawn"] then
      route.thunks[1](dispatch, getState, native.copy(action))
    end
  end)
end

---@param store talus.Store
---@param slices talus.Slice[]
---@param isStrict? boolean
return function(store, slices, isStrict)
  local routes, state = emptyRoutes(slices), store:getState()
  for _, slice in ipairs(slices) do
    for actionType, reducer in pairs(slice.on or {}) do
      addReducer(routes[actionType], isStrict and lostWrites.guard(reducer) or reducer, state[slice.name])
    end
    for _, route in pairs(slice.reducer and routes or {}) do
      addReducer(route, slice.reducer, slice.name)
    end
    for actionType, thunk in pairs(slice.thunks or {}) do
      table.insert(routes[actionType].thunks, thunk)
    end
  end
  if isStrict then addStrictChecks(store, routes) end
  for actionType, route in pairs(routes) do
    native.addRoute(store, actionType ~= OTHER_TYPES and actionType or nil, route.reducers, route.thunks)
  end
end
