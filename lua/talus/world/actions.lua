-- The world's actions: their fields, which the core checks as it does a pack's, and what each reports.

local ID = { name = "id", type = "string", required = true }

---@type table<string, talus.ActionDeclaration>
return {
  ["world/spawn"] = {
    fields = {
      { name = "id", type = "string" },
      { name = "from", type = "id", section = "monsters" },
      { name = "name", type = "string" },
      { name = "ancestry", type = "id", section = "ancestries" },
      { name = "side", type = "string" },
      { name = "party", type = "boolean" },
      { name = "disposition", type = "enum", values = { "ally", "neutral", "hostile" } },
      { name = "level", type = "number", min = 0 },
      { name = "attr", type = "map", keys = { type = "id", section = "attributes" }, of = "number" },
      { name = "inventory", type = "map", keys = { type = "id", section = "items" }, of = { type = "whole", min = 0 } },
      { name = "position", type = "place" },
      { name = "extra", type = "any" },
    },
    reports = { spawned = { event = "world/spawned" } },
  },
  ["world/despawn"] = { fields = { ID }, reports = { despawned = { event = "world/despawned" } } },
  ["world/equip"] = {
    fields = { ID, { name = "item", type = "id", section = "items", required = true } },
    reports = { equipped = { event = "world/equipped" } },
  },
  ["world/unequip"] = {
    fields = { ID, { name = "slot", type = "string", required = true } },
    reports = { unequipped = { event = "world/unequipped", runsOut = true } },
  },
  ["world/setAttribute"] = {
    fields = {
      ID,
      { name = "attribute", type = "id", section = "attributes", required = true },
      { name = "value", type = "number", required = true },
    },
    reports = { attributeSet = { event = "world/attributeSet" } },
  },
  ["world/setLevel"] = {
    fields = { ID, { name = "level", type = "number", min = 0, required = true } },
    reports = { levelSet = { event = "world/levelSet" } },
  },
  -- These four start with `talus/`, since a game for release 0.1.0 may have its own `world/move`. The first three make
  -- the reports of the effects with their names.
  ["talus/move"] = { fields = { ID, { name = "to", type = "place", required = true } } },
  ["talus/setTerrain"] = {
    fields = {
      { name = "at", type = "place", required = true },
      { name = "terrain", type = "id", section = "talus:terrains", required = true },
    },
  },
  ["talus/setComponent"] = {
    fields = { ID, { name = "component", type = "string", required = true }, { name = "value", type = "any" } },
  },
  ["talus/setMap"] = {
    fields = {
      { name = "map", type = "union", types = { "string", "whole" }, required = true },
      { name = "grid", type = "any" },
    },
    reports = { mapSet = { event = "world/mapSet" } },
  },
  ["world/remember"] = {
    fields = { { name = "key", type = "string", required = true }, { name = "value", type = "any" } },
    reports = { remembered = { event = "world/remembered" } },
  },
  ["world/advanceDay"] = {
    fields = { { name = "days", type = "whole", min = 1 } },
    reports = { dayAdvanced = { event = "world/dayAdvanced" } },
  },
}
