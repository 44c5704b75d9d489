-- What a scenario gets in place of functions that would make one run differ from the next, or spoil its output.
local installGuard = require "talus.sim.guard"
local native = require "talus.native"
local tables = require "talus.tables"
local talus = require "talus"
local warnings = require "talus.sim.warnings"

local LARGEST_SEED = 2 ^ 32 - 1

local createStore, freshSeed = talus.createStore, talus.newSeed
local methods = tables.shallowCopy(native.storeMethods)

local confinement = {}

---The scenario's store, once its `setup` is over.
---@type talus.Store?
local trialsStore

---@param message string
---@return function
local function refuser(message)
  return function() talus.raise("not_allowed", message) end
end

---@param ... any
local function printToStandardError(...)
  local words = { ... }
  for i = 1, select("#", ...) do
    words[i] = tostring(words[i])
  end
  io.stderr:write(table.concat(words, "\t") .. "\n")
end

---@return integer
local function rollSeed() return talus.random.stream("talus/seeds").int(0, LARGEST_SEED) end

---Every thread must set up the same game, and a trial must follow the run's seed.
---@return integer
local function newSeed()
  freshSeed() -- It raises within a rule, as it would in the game.
  return trialsStore and trialsStore:dispatch(rollSeed) or 1
end

---@param original talus.Store
---@return talus.Store
local function fork(original)
  local store = methods.fork(original)
  if trialsStore then warnings.noteStore(store, "copied") end
  return store
end

---@param restore function
---@return function
local function notingRestore(restore)
  return function(store, source)
    local unknown, lost = restore(store, source)
    if trialsStore then warnings.noteStore(store, "copied") end
    if lost then return unknown, lost end
    return unknown
  end
end

---Call it before a scenario is loaded.
---@param isStrict? boolean
function confinement.start(isStrict)
  trialsStore = nil
  rawset(math, "random", refuser "math.random does not follow the seed; use talus.random or talus.dice in a thunk")
  rawset(math, "randomseed", function() end) -- Some libraries call it as they load.
  rawset(os, "exit", refuser "a scenario can't end the program; raise an error to stop the run")
  rawset(os, "setlocale", refuser "a scenario can't set the locale, which all its threads share")
  rawset(_G, "print", printToStandardError)
  io.output(io.stderr)
  installGuard()
  rawset(talus, "newSeed", newSeed)
  native.storeMethods.fork = fork
  native.storeMethods.restore = notingRestore(methods.restore)
  native.storeMethods.restoreFile = notingRestore(methods.restoreFile)
  rawset(talus, "createStore", function(options)
    if isStrict and (options == nil or type(options) == "table") then
      options = tables.shallowCopy(options or {})
      options.strict = true
    end
    local store = createStore(options)
    if trialsStore then warnings.noteStore(store, "made", not options or options.seed == nil) end
    return store
  end)
end

---@param store talus.Store What `setup` has returned.
function confinement.startTrials(store) trialsStore = store end

return confinement
