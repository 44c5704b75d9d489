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
    for _, actionType in ipairs(slice.handles or {}) do
      add(actionType)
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

---@param store talus.Store
---@param slices talus.Slice[]
---@param routes table<any, talus.Route>
local function addStrictChecks(store, slices, routes)
  table.insert(routes["world/spawn"].thunks, 1, strict.checkSpawn)
  local known = {}
  for actionType in pairs(routes) do
    if actionType ~= OTHER_TYPES then known[actionType] = true end
  end
  strict.guardFunctions(store, known)
  local refuse = strict.refuserOfActions(store, slices, native.keys(known))
  routes[OTHER_TYPES].thunks[1] = refuse
  -- A scheduled action is checked now, since an error when it fell due would stop the clock for good.
  table.insert(routes["talus/after"].thunks, 1, function(dispatch, getState, after)
    local action = after.action
    local actionType = action and action.type
    if actionType == "world/spawn" then strict.checkSpawn(dispatch, getState, native.copy(action)) end
    if refuse and actionType and not known[actionType] then refuse(dispatch, getState, native.copy(action)) end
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
  if isStrict then addStrictChecks(store, slices, routes) end
  for actionType, route in pairs(routes) do
    native.addRoute(store, actionType ~= OTHER_TYPES and actionType or nil, route.reducers, route.thunks)
  end
end
