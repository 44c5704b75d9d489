-- `state.quests[id]` is a Quests.Progress, for every quest of the pack. A quest that was added to the pack after
-- a save was made gets its entry when the state next changes.
local internal = require "talus.rules.quests.internal_types"
local talus = require "talus"
local thunks = require "talus.rules.quests.thunks"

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
    [internal.SET_STATUS] = function(quests, action)
      quests[action.quest] = quests[action.quest] or { objectives = {} } -- An older save may lack it.
      quests[action.quest].status = action.status
    end,
    [internal.MEET_OBJECTIVE] = function(quests, action) quests[action.quest].objectives[action.objective] = true end,
  },
  thunks = thunks.byType,
  contentIds = function(quests) return { quests = talus.keys(quests) } end,
  settle = thunks.settle,
}
