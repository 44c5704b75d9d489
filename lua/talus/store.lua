local addRoutes = require "talus.routes"
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local dialect = require "talus.dsl.dialect"
local gatherBefore = require "talus.before"
local history = require "talus.history"
local listeners = require "talus.listeners"
local log = require "talus.log"
local lookahead = require "talus.lookahead"
local native = require "talus.native"
local odds = require "talus.odds"
local questions = require "talus.questions"
local recording = require "talus.recording"
local saves = require "talus.saves"
local slices = require "talus.slice"
local strict = require "talus.strict"
local tables = require "talus.tables"
local world = require "talus.world"

---@class talus.Limits
---@field dispatches? integer In one transaction; 1,000,000.
---@field steps? integer In one transaction; 10,000,000.
---@field questions? integer In one transaction, with all its answers; 10,000.
---@field memory? integer Bytes of state, log and the open transaction; 1 GiB.

---@class talus.MiddlewareApi
---@field dispatch talus.Dispatch
---@field getState talus.GetState

---@alias talus.Middleware fun(api: talus.MiddlewareApi): fun(next: talus.Dispatch): talus.Dispatch

---@class talus.StoreOptions
---@field seed? integer|string From 0 to 2^53, or any string; 1.
---@field strict? boolean Raise on slips, such as an action that nothing handles; false.
---@field slices? talus.Slice[]
---@field content? talus.Pack From `talus.content.load`; by default an empty one.
---@field middleware? talus.Middleware[]
---@field history? integer How many transactions `undo` can take back; 0.
---@field logLimit? integer Messages kept; 1000.
---@field limits? talus.Limits
---@field policies? talus.Policies
---@field worldLog? talus.WorldLog
---@field onRuleError? fun(err: any) Told of a pack's rule or a scheduled action that failed and was rolled back alone.

-- The core checks the numbers, and `readOptions` below the lists, the limits and the pack.
local checkOptions = checker.options("a store's options", {
  { name = "seed", type = "any" },
  { name = "strict", type = "boolean" },
  { name = "slices", type = "any" },
  { name = "content", type = "any" },
  { name = "middleware", type = "any" },
  { name = "history", type = "any" },
  { name = "logLimit", type = "any" },
  { name = "limits", type = "any" },
  { name = "policies", type = "any" },
  { name = "onRuleError", type = "function" },
  { name = "worldLog", type = "function" },
})
local checkLimits = checker.options("limits", {
  { name = "dispatches", type = "any" },
  { name = "steps", type = "any" },
  { name = "memory", type = "any" },
  { name = "questions", type = "any" },
})

---What a store is made of, and what the library keeps with it.
---@class talus.StoreConfig
---@field slices talus.Slice[]
---@field middleware talus.Middleware[]
---@field content talus.Pack
---@field history integer
---@field limits talus.Limits
---@field logLimit? integer
---@field strict? boolean
---@field onRuleError? function
---@field worldLog? talus.WorldLog
---@field keptVersions table<string, integer> From the last save, for slices that the game no longer has.
---@field chain? talus.Dispatch Through all the middleware.
---@field recorder? { add: fun(step: string) }
---@field isPlayingRecording? boolean

local MIDDLEWARE_FORM = "of the form function(api) return function(next) return function(action)"

---Calls one of the two outer functions of a middleware. One of another form fails here, on an argument that it does
---not expect.
---@param outer any
---@param argument talus.MiddlewareApi|talus.Dispatch
---@param position integer
---@return function inner
local function unwrap(outer, argument, position)
  local path = ("middleware[%d]"):format(position)
  if type(outer) ~= "function" then check.refuse(outer, "middleware", MIDDLEWARE_FORM, path) end
  local ok, inner = pcall(outer, argument)
  if not ok and not (type(inner) == "string" and inner:find "attempt to") then error(inner, 0) end
  if not ok then
    local form =
      "middleware failed as it was set up: %s; check that it is %s, and not Rodux's function(nextDispatch, store)"
    native.raise("invalid_argument", form:format(inner, MIDDLEWARE_FORM), path)
  end
  if type(inner) ~= "function" then check.refuse(inner, "middleware", MIDDLEWARE_FORM, path) end
  return inner
end

---@param middleware talus.Middleware[]
---@param api talus.MiddlewareApi
---@param last talus.Dispatch
---@return talus.Dispatch
local function chain(middleware, api, last)
  local wrappers = {}
  for i, layer in ipairs(middleware) do
    wrappers[i] = unwrap(layer, api, i)
  end
  for i = #wrappers, 1, -1 do
    last = unwrap(wrappers[i], last, i)
  end
  return last
end

---@param config talus.StoreConfig
---@param state table
---@param seed? integer|string
---@return talus.Store
local function assemble(config, state, seed)
  local limits, names, settlers = config.limits, world.names(config.slices, config.content), {}
  local intercepted, before = gatherBefore(config.slices, config.content)
  names[#names + 1] = intercepted
  local store = native.newStore(
    state,
    seed,
    config.logLimit,
    limits.dispatches,
    limits.steps,
    limits.memory,
    limits.questions,
    config.content,
    names
  )
  native.configOf(store, config)
  native.history(store, config.history)
  local reactions = slices.reactions(config.slices, config.content)
  if config.strict then strict.start(config, reactions) end
  listeners.start(store, reactions)
  addRoutes(store, config.slices, config.strict)
  for _, slice in ipairs(config.slices) do
    if slice.settle then
      table.insert(settlers, slice.name)
      table.insert(settlers, slice.settle)
    end
  end
  local handOn =
    native.wire(store, settlers, config.onRuleError, before, config.worldLog and log.addresser(config.worldLog))
  config.chain = chain(config.middleware, { dispatch = store.dispatch, getState = store.getState }, handOn)
  if config.middleware[1] then native.setMiddleware(store, config.chain) end
  lookahead.register(store)
  return store
end

---@param original talus.Store
---@return talus.Store
local function fork(original)
  native.checkAtRest(original, "fork", true)
  local config, state = tables.shallowCopy(native.configOf(original)), {}
  config.recorder = nil
  for name, value in native.next, original:getState() do
    state[name] = value
  end
  local store = assemble(config, state)
  native.copyDiceAndLog(store, original)
  listeners.copyReactions(store, original)
  if native.pending(original) then
    local _, lost = saves.adopt(store, saves.decode("save", saves.save(original)), true)
    if lost then error(lost.error, 0) end
  end
  return store
end

local methods = native.storeMethods
methods.messages = log.messages
methods.onAction, methods.onEvent, methods.subscribe = listeners.onAction, listeners.onEvent, listeners.subscribe
methods.undo, methods.redo, methods.history = history.undo, history.redo, history.steps
methods.clearHistory = history.clear
methods.fork, methods.preview, methods.odds = fork, odds.preview, odds.survey
methods.save, methods.restore = saves.save, saves.restore
methods.saveFile, methods.restoreFile = saves.saveFile, saves.restoreFile
methods.pending, methods.setPolicy = questions.pending, questions.setPolicy
methods.solve = require("talus.solver").solve
methods.setContent = require "talus.reload"
methods.record, methods.replay = recording.record, recording.replay

---@param options talus.StoreOptions
---@return talus.StoreConfig
local function readOptions(options)
  checkOptions(options)
  checkLimits(options.limits or {})
  check.list(options.middleware or {}, "middleware")
  if type(options.slices) == "table" and type(rawget(options.slices, "name")) == "string" then
    native.raise("invalid_argument", "slices must be a list, even of one; put the slice in braces")
  end
  check.list(options.slices or {}, "slices")
  local content = options.content
  if content == nil then content = dialect.emptyPack() end
  if not native.isPack(content) then check.refuse(content, "content", "a pack, from talus.content.load or parse") end
  return {
    slices = tables.shallowCopy(options.slices or {}),
    middleware = tables.shallowCopy(options.middleware or {}),
    limits = tables.shallowCopy(options.limits or {}),
    content = content,
    history = options.history == nil and 0 or options.history,
    logLimit = options.logLimit,
    strict = options.strict,
    onRuleError = options.onRuleError,
    worldLog = options.worldLog,
    keptVersions = {},
  }
end

---Makes a store from slices, a pack and a seed, all of them optional. It raises for a bad option or slice, and if two
---slices have one name.
---@param options? talus.StoreOptions
---@return talus.Store
return function(options)
  local config, state = readOptions(options or {}), { world = world.FIRST_STATE }
  for _, slice in ipairs(config.slices) do
    local name = slices.check(slice).name
    if state[name] ~= nil then
      native.raise("invalid_argument", ('two slices are named "%s"; rename one'):format(name))
    end
    state[name] = slices.firstState(slice, config.content)
  end
  local store = assemble(config, state, options and options.seed)
  if options and options.policies ~= nil then
    listeners.setPolicies(store, tables.shallowCopy(questions.checkPolicies(options.policies)))
  end
  return store
end
