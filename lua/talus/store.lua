local addRoutes = require "talus.routes"
local check = require "talus.check"
local checkSlice = require "talus.slice"
local dialect = require "talus.dsl.dialect"
local listeners = require "talus.listeners"
local log = require "talus.log"
local native = require "talus.native"
local world = require "talus.world"

---@class talus.Limits
---@field dispatches? integer In one transaction; 1,000,000.
---@field steps? integer In one transaction; 10,000,000.
---@field memory? integer Bytes of state, log and the open transaction; 1 GiB.

---@class talus.MiddlewareApi
---@field dispatch talus.Dispatch
---@field getState talus.GetState

---@alias talus.Middleware fun(api: talus.MiddlewareApi): fun(next: talus.Dispatch): talus.Dispatch

---@class talus.StoreOptions
---@field seed? integer|string From 0 to 2^53, or any string; 1.
---@field slices? talus.Slice[]
---@field content? talus.Pack From `talus.content.load`; by default an empty one.
---@field middleware? talus.Middleware[]
---@field logLimit? integer Messages kept; 1000.
---@field limits? talus.Limits
---@field onRuleError? fun(err: any) Told of a pack's rule or a scheduled action that failed and was rolled back alone.

local OPTIONS = { "seed", "slices", "content", "middleware", "logLimit", "limits", "onRuleError" }
local LIMITS = { "dispatches", "steps", "memory" }

local methods = native.storeMethods
methods.messages = log.messages
methods.onAction = listeners.onAction
methods.onEvent = listeners.onEvent
methods.subscribe = listeners.subscribe

---@param slice talus.Slice
---@param content talus.Pack
---@return any
local function firstState(slice, content)
  local state = slice.initial
  if type(state) == "function" then
    state = native.observe(state, content)
    if slice.on and state ~= nil then check.table(state, ("what %s.initial returns"):format(slice.name)) end
  end
  -- A reducer ported from Redux gives its own default.
  if state == nil and slice.reducer then state = native.observe(slice.reducer, nil, { type = "talus/init" }) end
  if state == nil then return {} end
  return state
end

---@param slices talus.Slice[]
---@param content talus.Pack
---@return table state
---@return table settlers Each slice's name, then its settle thunk.
local function gather(slices, content)
  check.list(slices, "slices")
  local state, settlers = { world = world.FIRST_STATE }, {}
  for _, slice in ipairs(slices) do
    local name = checkSlice(slice).name
    if state[name] ~= nil then
      native.raise("invalid_argument", ('two slices are named "%s"; rename one'):format(name))
    end
    state[name] = firstState(slice, content)
    if slice.settle then
      table.insert(settlers, name)
      table.insert(settlers, slice.settle)
    end
  end
  return state, settlers
end

---@param middleware talus.Middleware[]
---@param api talus.MiddlewareApi
---@param last talus.Dispatch
---@return talus.Dispatch
local function chain(middleware, api, last)
  local function checked(value, position)
    if type(value) ~= "function" then
      local form = "of the form function(api) return function(next) return function(action)"
      check.refuse(value, "middleware", form, ("middleware[%d]"):format(position))
    end
    return value
  end
  local wrappers = {}
  for i, layer in ipairs(middleware) do
    wrappers[i] = checked(checked(layer, i)(api), i)
  end
  for i = #wrappers, 1, -1 do
    last = checked(wrappers[i](last), i)
  end
  return last
end

---@param options? talus.StoreOptions
---@return talus.Store
return function(options)
  options = options or {}
  check.fields(options, OPTIONS, "a store's options")
  local slices, middleware, limits = options.slices or {}, options.middleware or {}, options.limits or {}
  check.fields(limits, LIMITS, "limits")
  check.list(middleware, "middleware")
  check.optional(options.onRuleError, "function", "onRuleError")

  local content = options.content
  if content == nil then content = dialect.emptyPack() end
  if not native.isPack(content) then check.refuse(content, "content", "a pack, from talus.content.load or parse") end

  local state, settlers = gather(slices, content)
  local store = native.newStore(
    state,
    options.seed,
    options.logLimit,
    limits.dispatches,
    limits.steps,
    limits.memory,
    content,
    world.names(slices)
  )
  listeners.start(store, slices)
  addRoutes(store, slices)
  local handOn = native.wire(store, settlers, options.onRuleError)
  if middleware[1] then
    native.setMiddleware(store, chain(middleware, { dispatch = store.dispatch, getState = store.getState }, handOn))
  end
  return store
end
