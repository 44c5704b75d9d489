-- What a pack's check knows of `ref` paths.

---@class talus.Shape
---@field name string
---@field section? string The next step is an id in it.
---@field optional? boolean Any id will do while that section is empty.
---@field fields? string[] What can come after that; nil for anything.
---@field number? boolean Whether it gives one.
---@field isSlice? boolean A bundled slice provides it.

local NOTHING = {}

local paths = {}

---@type table<"root"|"entity", talus.Shape[]>
paths.shapes = {
  root = {
    { name = "flags" },
    { name = "memory" },
    { name = "reputation", section = "factions", fields = NOTHING, number = true },
    { name = "lore", section = "lore", fields = NOTHING },
    { name = "purse", fields = NOTHING, number = true },
    { name = "world", fields = { "day", "turn" } },
    { name = "quests", section = "quests", fields = { "status", "objectives" }, isSlice = true },
  },
  -- For `actor.hp`, the first that has such an id is suggested.
  entity = {
    { name = "id", fields = NOTHING },
    { name = "name", fields = NOTHING },
    { name = "level", fields = NOTHING, number = true },
    { name = "alive", fields = NOTHING },
    { name = "side", fields = NOTHING },
    { name = "position" },
    { name = "attr", section = "attributes", fields = NOTHING, number = true },
    { name = "mod", section = "attributes", fields = NOTHING, number = true },
    { name = "res", section = "resources", fields = NOTHING, number = true },
    { name = "max", section = "resources", fields = NOTHING, number = true },
    { name = "derived", section = "derivedStats", fields = NOTHING, number = true },
    { name = "inventory", section = "items", fields = NOTHING, number = true },
    { name = "conditions", section = "conditions", fields = NOTHING },
    { name = "skills", section = "skills", optional = true, fields = NOTHING, number = true, isSlice = true },
  },
}

---Whether the language itself gives the name a meaning there.
---@param scope "root"|"entity"
---@param name string
---@return boolean
function paths.isTaken(scope, name)
  for _, shape in ipairs(paths.shapes[scope]) do
    if shape.name == name then return not shape.isSlice end
  end
  return scope == "root" and (name == "actor" or name == "target" or name == "party")
end

return paths
