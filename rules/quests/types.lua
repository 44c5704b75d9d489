---@alias Quests.Status "unstarted"|"active"|"complete"|"failed"

---@class Quests.Progress
---@field status Quests.Status
---@field objectives table<string, true> Those that have been met. They stay so.

return {
  START = "quests/start",
  -- Events, with `quest`.
  STARTED = "quests/started",
  COMPLETED = "quests/completed",
  FAILED = "quests/failed",
}
