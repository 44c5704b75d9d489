---What the slice keeps for an entity. A monster knows its entry's abilities without being told.
---@class Abilities.Record
---@field known table<string, boolean>
---@field readyAt table<string, integer> The turn on which each cooldown ends.

return {
  USE = "abilities/use",
  USE_ITEM = "abilities/useItem",
  ACT = "abilities/act",
  LEARN = "abilities/learn",
  FORGET = "abilities/forget",
  -- Events, with `source`, `target`, and `ability` or `item`.
  USED = "abilities/used",
  ITEM_USED = "abilities/itemUsed",
}
