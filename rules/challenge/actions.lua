-- The actions that every game has. An extension adds its own.
local types = require "talus.rules.challenge.types"

---@class Challenge.Actions
local actions = {}

---Has a profile try an approach to a challenge, and returns a Challenge.Result. Asking again reuses that result.
---@param profile string
---@param challenge string
---@param approach string
---@return talus.Action
function actions.resolve(profile, challenge, approach)
  return { type = types.RESOLVE, profile = profile, challenge = challenge, approach = approach }
end

---Sets one of a profile's attributes. Its skill scores follow.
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

---Adds seconds to the game's count of time spent, which is not the store's clock.
---@param seconds integer
---@return talus.Action
function actions.spendTime(seconds) return { type = types.SPEND_TIME, seconds = seconds } end

---Restarts the dice from a seed of 1 to 2,147,483,646. It is for the start of a game.
---@param seed integer
---@return talus.Action
function actions.seed(seed) return { type = types.SEED, seed = seed } end

---Emits the public part of a result as the event `rpg.result`.
---@param result Challenge.Result
---@return talus.Action
function actions.publish(result) return { type = types.PUBLISH, result = result } end

return actions
