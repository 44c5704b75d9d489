-- Recordings: a save, and then each step with the hash after it. docs/saves.md has the format.
local check = require "talus.check"
local listeners = require "talus.listeners"
local native = require "talus.native"
local saves = require "talus.saves"

---@class talus.Recorder
---Returns all that has been recorded so far, as the text that `store:replay` takes.
---@field text fun(self: talus.Recorder): string
---Ends the recording. Its text stays as it is.
---@field stop fun(self: talus.Recorder)

local HEAD = '{\n"talus": "recording",\n"format": %d,\n"history": %s,\n"hash": "%s",\n"start": %s,\n"steps": ['

local recording = {}

---@param action any
---@return string
local function written(action)
  local isClosure = type(action) == "function" or native.isThunk(action) or action.type == "talus/run"
  local isData, text = pcall(native.encodeTagged, action, "action")
  if isData then return text end
  local err = text --[[@as talus.Error]]
  if not native.isError(err) or err.code ~= "invalid_value" then error(err, 0) end
  local what = isClosure and "a function, a thunk or a program" or "an action that is not plain data"
  local message = "%s can't be written in a recording; dispatch it from one of a slice's `thunks`, by a plain action"
  error(check.newError("not_allowed", message:format(what), not isClosure and err.path or nil))
end

---@param store talus.Store
---@return talus.Recorder
function recording.record(store)
  native.checkAtRest(store, "record")
  local config, steps, pending = native.configOf(store), {}, nil
  local hash, start, format = store:hash(), saves.save(store), native.saveFormat(store)
  local writer = {}
  function writer.add(step)
    steps[#steps + 1] = ('\n{%s, "hash": "%s"}'):format(step, native.hash(store))
    format = math.max(format, native.saveFormat(store))
  end
  native.setRecorder(store, function(action, answers)
    if action then
      pending = '"action": ' .. written(action)
    elseif answers[1] == nil then
      writer.add(pending)
    else
      writer.add(('%s, "answers": %s'):format(pending, native.encodeTagged(answers, "answers")))
      format = 2
    end
  end)
  config.recorder = writer
  return {
    text = function()
      return HEAD:format(format, native.formatNumber(config.history), hash, start)
        .. table.concat(steps, ",")
        .. "\n]\n}"
    end,
    stop = function()
      if config.recorder ~= writer then return end
      native.setRecorder(store, nil)
      config.recorder = nil
    end,
  }
end

---@param step any
---@return string? name What a mismatch calls it; nil if it is no step.
local function nameOf(step)
  if not native.isView(step) or type(step.hash) ~= "string" then return nil end
  if step.answers ~= nil and not native.isView(step.answers) then return nil end
  if native.isView(step.action) then
    return type(step.action.type) == "string" and native.describe(step.action.type) or nil
  end
  return step.undo and "an undo" or step.redo and "a redo" or step.restore and "a restore" or nil
end

---@param text any
---@return table view
local function decode(text)
  local decoded = saves.decode("recording", text)
  local history, steps = decoded.history, decoded.steps
  if
    type(history) ~= "number"
    or history < 0
    or history % 1 ~= 0
    or type(decoded.hash) ~= "string"
    or not native.isView(steps)
  then
    saves.refuse("recording", "it lacks its history, its hash or its steps")
  end
  saves.verify(decoded.start, "recording")
  for number, step in native.next, steps do
    if type(number) ~= "number" or number < 1 or number > #steps or not nameOf(step) then
      saves.refuse("recording", ("its step %s is damaged"):format(native.describe(number)))
    end
    if step.restore then saves.verify(step.restore, "recording") end
  end
  return decoded
end

---A policy that gives a step's answers in turn. When they run out, the store pauses.
---@param store talus.Store
---@param answers any[]
---@return talus.Policy
local function giving(store, answers)
  local count = 0
  return function()
    count = count + 1
    if answers[count] == nil then return store end
    return answers[count]
  end
end

---@param store talus.Store
---@param step table
local function take(store, step)
  if step.action then
    listeners.setPolicies(store, step.answers and { ["*"] = giving(store, step.answers) })
    store:dispatch(step.action)
  elseif step.restore then
    saves.adopt(store, step.restore)
  else
    native.undoOrRedo(store, step.undo and "undo" or "redo")
  end
end

---@param store talus.Store
---@param decoded table
---@param afterStep fun(step: table)
---@param lost? talus.LostQuestion Of its start.
---@return integer? number The first step that differs; 0 for the start.
---@return string? how
local function findMismatch(store, decoded, afterStep, lost)
  afterStep {}
  if lost then return 0, "the rules no longer lead to the question that it was paused at" end
  if store:hash() ~= decoded.hash then return 0, "the game has other slices, or has migrated them" end
  for number = 1, #decoded.steps do
    local step = decoded.steps[number]
    local name = nameOf(step)
    local ok, err = pcall(take, store, step)
    afterStep(step)
    if not ok then return number, ("%s now fails: %s"):format(name, tostring(err)) end
    if store:hash() ~= step.hash then
      return number, ("after %s, the state or the dice are not as they were"):format(name)
    end
  end
end

---@param store talus.Store
---@param text string
---@param afterStep? fun(step: table) Also called at the start, with an empty one.
---@return integer steps
function recording.play(store, text, afterStep)
  native.checkAtRest(store, "replay")
  if native.isRecording(store) then
    native.raise("not_allowed", "a store can't replay while it is recording; stop the recorder first")
  end
  local config, decoded = native.configOf(store), decode(text)
  local before, hasOtherPack = saves.save(store), decoded.start.pack ~= native.fingerprint(config.content)
  -- These take their memory now, so that putting them back afterwards can't fail.
  local policies = native.policies(store)
  listeners.setPolicies(store, policies)
  afterStep, config.isPlayingRecording = afterStep or function() end, false
  local _, lost = saves.adopt(store, decoded.start)
  native.setQuiet(store, true)
  native.history(store, decoded.history)
  config.isPlayingRecording = true
  local ok, number, how = pcall(findMismatch, store, decoded, afterStep, lost)
  config.isPlayingRecording = false
  listeners.setPolicies(store, policies)
  native.history(store, 0)
  native.history(store, config.history)
  native.setQuiet(store, false)
  if ok and not number then return #decoded.steps end

  saves.adopt(store, saves.decode("save", before), true)
  if not ok then error(number, 0) end
  local where = number == 0 and "its start" or ("step %d of %d"):format(number, #decoded.steps)
  local message = ("the recording differs at %s: %s"):format(where, how)
  local err = check.newError("replay_mismatch", message .. (hasOtherPack and "; it was made with another pack" or ""))
  err.step = number
  error(err)
end

---@param store talus.Store
---@param text string
---@return integer steps
function recording.replay(store, text) return recording.play(store, text) end

return recording
