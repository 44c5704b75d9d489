-- What previews, odds, the solver and the search share. See engine/binding/odds/lookahead.h.
local native = require "talus.native"
local questions = require "talus.questions"

local lookahead = {}

---A store can look ahead at rest, or in one of its policies.
---@param store talus.Store
---@param name string Of the method.
function lookahead.checkAllowed(store, name)
  if store == nil or native.askingStore() ~= store then native.checkAtRest(store, name, true) end
end

---What is measured or scored by default: the action's own results.
---@param _ table
---@param ... any
---@return any ...
function lookahead.results(_, ...) return ... end

---The core calls it in a thunk, so this makes sure that it can only look.
---@param store talus.Store
---@param look function It gets the state, and the action's results.
---@return function judge
function lookahead.judge(store, look)
  local state = store:getState()
  return function(_, ...) return native.observe(look, state, ...) end
end

---@param store talus.Store
---@param given? talus.Policies
---@return talus.Policies|false
function lookahead.policies(store, given)
  -- A replay has no policies, so a rule that is being recorded must not lean on them.
  local isRecorded = native.isRecording(store) or native.configOf(store).isPlayingRecording
  return questions.merged(not (isRecorded and native.runningStore() == store) and native.policies(store) or nil, given)
end

-- A policy is given only the state, and a bot needs the store.
---@type table<table, talus.Store>
local storesByState = setmetatable({}, { __mode = "kv" })

---@param store talus.Store
function lookahead.register(store) storesByState[store:getState()] = store end

---@param state any
---@return talus.Store?
function lookahead.storeOf(state) return storesByState[state] end

return lookahead
