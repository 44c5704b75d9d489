local internal = require "talus.rules.quests.internal_types"
local selectors = require "talus.rules.quests.selectors"
local talus = require "talus"
local types = require "talus.rules.quests.types"

-- A pack decides how many objectives there are, so each costs steps. Otherwise a pack could hang the game.
local STEPS_PER_OBJECTIVE = 16
local ANNOUNCEMENTS = {
  active = { event = types.STARTED, log = talus.log.writer "New quest: {{what}}" },
  complete = { event = types.COMPLETED, log = talus.log.writer "Quest complete: {{what}}" },
  failed = { event = types.FAILED, log = talus.log.writer "Quest failed: {{what}}" },
}

-- These two are asked after every change, and their answers seldom differ, so the answers are cached.
local activeQuests = talus.createSelector(selectors.active)

local newQuests = talus.createSelector(function(state)
  local ids = {}
  for _, id in ipairs(talus.content.of(state):ids "quests") do
    if not state.quests[id] then ids[#ids + 1] = id end
  end
  return ids
end)

---@param dispatch talus.Dispatch
---@param quest table
---@param status Quests.Status
local function setStatus(dispatch, quest, status)
  dispatch { type = internal.SET_STATUS, quest = quest.id, status = status }
  ANNOUNCEMENTS[status].log(quest.name or quest.id)
  dispatch(talus.actions.emit(ANNOUNCEMENTS[status].event, { quest = quest.id }))
end

---@type talus.Reaction
local function start(dispatch, getState, action)
  local may, reason, sentence = selectors.canStart(getState(), action.quest)
  if not may then return false, reason, sentence end
  setStatus(dispatch, talus.content.get(getState(), "quests", action.quest), "active")
  return true
end

---@param dispatch talus.Dispatch
---@param getState talus.GetState
---@param id string
local function review(dispatch, getState, id)
  local state = getState()
  local quest, progress = talus.content.get(state, "quests", id), state.quests[id]
  local bindings = { actor = state.world.party[1] }
  talus.spend(#quest.objectives * STEPS_PER_OBJECTIVE)
  if quest.failWhen and talus.dsl.passes(quest.failWhen, bindings, state) then
    setStatus(dispatch, quest, "failed")
    return
  end
  local isDone = true
  for _, objective in ipairs(quest.objectives) do
    if not progress.objectives[objective.id] and talus.dsl.passes(objective.when, bindings, state) then
      dispatch { type = internal.MEET_OBJECTIVE, quest = id, objective = objective.id }
    end
    isDone = isDone and progress.objectives[objective.id]
  end
  local effects = quest.onComplete
  -- The quest stays active while its effects read someone who is not there, as when the party is empty.
  if not isDone or effects and (effects.needsActor and not bindings.actor or effects.needsTarget) then return end
  setStatus(dispatch, quest, "complete")
  if effects then dispatch(talus.dsl.actions.run(effects, bindings)) end
end

---Runs whenever the queue has emptied after a change.
---@param dispatch talus.Dispatch
---@param getState talus.GetState
local function settle(dispatch, getState)
  for _, id in ipairs(newQuests(getState())) do
    dispatch { type = internal.SET_STATUS, quest = id, status = "unstarted" }
  end
  for _, id in ipairs(activeQuests(getState())) do
    dispatch(talus.actions.attempt(talus.thunk("quests/review", review, id)))
  end
end

return { byType = { [types.START] = start }, settle = settle }
