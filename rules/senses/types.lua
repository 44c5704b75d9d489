---What the slice keeps for a watcher.
---@class Senses.Watcher
---@field radius number|string Or the id of a derived stat.
---@field maps table<string|integer, talus.Grid> Each cell as it was last seen, or false.
---@field lastSeen table<string, Senses.Sighting> By the id of the entity.

---@class Senses.Sighting
---@field position talus.Place
---@field from? string Its monster.

return {
  WATCH = "senses/watch",
  UNWATCH = "senses/unwatch",
  LOOK = "senses/look",
  REVEAL = "senses/reveal",
}
