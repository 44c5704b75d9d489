-- `state.quests[id]` is a Quests.Progress, for every quest of the pack. One that is newer than a save
-- gets its entry when the state next changes.
local common = require "talus.rules.common"
local selectors = require "talus.rules.quests.selectors"
local talus = require "talus"
local types = require "talus.rules.quests.types"

local SET_STATUS, MEET = "quests/setStatus", "quests/meet"
local NEWS = {
  active = { event = types.STARTED, log = talus.log.writer "New quest: {{what}}" },
  complete = { event = types.COMPLETED, log = talus.log.writer "Quest complete: {{what}}" },
  failed = { event = types.FAILED, log = talus.log.writer "Quest failed: {{what}}" },
}

-- It is asked after every change, and the answer seldom differs.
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
  dispatch { type = SET_STATUS, quest = quest.id, status = status }
  NEWS[status].log(common.nameOf(quest))
  dispatch(talus.actions.emit(NEWS[status].event, { quest = quest.id }))
end

---@type talus.Reaction
local function start(dispatch, getState, action)
  local may, reason, sentence = selectors.canStart(getState(), action.quest)
  if not may then return false, reason, sentence end
  setStatus(dispatch, common.entry(getState(), "quests", action.quest), "active")
  return true
end

---@param dispatch talus.Dispatch
---@param getState talus.GetState
---@param id string
local function review(dispatch, getState, id)
  local state = getState()
  local quest, progress = common.entry(state, "quests", id), state.quests[id]
  local bindings = { actor = state.world.party[1] }
  common.spendOn(#quest.objectives)
  if quest.failWhen and common.passes(quest.failWhen, bindings, state) then
    setStatus(dispatch, quest, "failed")
    return
  end
  local isDone = true
  for _, objective in ipairs(quest.objectives) do
    if not progress.objectives[objective.id] and common.passes(objective.when, bindings, state) then
      dispatch { type = MEET, quest = id, objective = objective.id }
    end
    isDone = isDone and progress.objectives[objective.id]
  end
  if not (isDone and common.isBound(quest.onComplete, bindings)) then return end
  setStatus(dispatch, quest, "complete")
  common.run(dispatch, quest.onComplete, bindings)
end

return talus.slice {
  name = "quests",
  scope = "root",
  initial = function(content)
    local quests = {}
    for _, id in ipairs(content:ids "quests") do
      quests[id] = { status = "unstarted", objectives = {} }
    end
    return quests
  end,
  on = {
    [SET_STATUS] = function(quests, action)
      quests[action.quest] = quests[action.quest] or { objectives = {} } -- It may be newer than a save.
      quests[action.quest].status = action.status
    end,
    [MEET] = function(quests, action) quests[action.quest].objectives[action.objective] = true end,
  },
  thunks = { [types.START] = start },
  contentIds = function(quests) return { quests = talus.keys(quests) } end,
  settle = function(dispatch, getState)
    for _, id in ipairs(newQuests(getState())) do
      dispatch { type = SET_STATUS, quest = id, status = "unstarted" }
    end
    for _, id in ipairs(activeQuests(getState())) do
      dispatch(talus.actions.attempt(talus.thunk("quests/review", review, id)))
    end
  end,
}
