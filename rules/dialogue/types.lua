---The slice is empty between conversations.
---@class Dialogue.Conversation
---@field id string
---@field node string
---@field actor? string
---@field speaker? string

return {
  BEGIN = "dialogue/begin",
  CHOOSE = "dialogue/choose",
  LEAVE = "dialogue/leave",
  -- An event, with `dialogue`, `node`, `option`, `source` and `target`.
  CHOSEN = "dialogue/chosen",
}
