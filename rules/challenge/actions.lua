-- The actions that every game has. An extension adds its own.
local types = require "talus.rules.challenge.types"

local actions = {}

---Tries an approach. It returns a Challenge.Result.
---@param profile string
---@param challenge string
---@param approach string
---@return talus.Action
function actions.resolve(profile, challenge, approach)
  return { type = types.RESOLVE, profile = profile, challenge = challenge, approach = approach }
end

---@param profile string
---@param attribute string
---@param score integer
---@return talus.Action
function actions.setAttribute(profile, attribute, score)
  return { type = types.SET_ATTRIBUTE, profile = profile, attribute = attribute, score = score }
end

---Raises a goal's revision, so that its approaches may be tried again. It returns the new revision.
---@param challenge string
---@return talus.Action
function actions.advance(challenge) return { type = types.ADVANCE, challenge = challenge } end

---@param seconds integer
---@return talus.Action
function actions.spendTime(seconds) return { type = types.SPEND_TIME, seconds = seconds } end

---@param seed integer
---@return talus.Action
function actions.seed(seed) return { type = types.SEED, seed = seed } end

---Emits the public part of a result as the event `rpg.result`.
---@param result Challenge.Result
---@return talus.Action
function actions.publish(result) return { type = types.PUBLISH, result = result } end

return actions
