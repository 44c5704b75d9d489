-- The fields of the world's actions, which the core checks as it does a pack's.

local ID = { name = "id", type = "string", required = true }

---@type table<string, talus.FieldDeclaration[]>
return {
  ["world/spawn"] = {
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
    { name = "skills", type = "map", of = "whole" },
    { name = "abilities", type = "list", of = { type = "id", section = "abilities" } },
    { name = "extra", type = "any" },
  },
  ["world/despawn"] = { ID },
  ["world/equip"] = { ID, { name = "item", type = "id", section = "items", required = true } },
  ["world/unequip"] = { ID, { name = "slot", type = "string", required = true } },
  ["world/setAttribute"] = {
    ID,
    { name = "attribute", type = "id", section = "attributes", required = true },
    { name = "value", type = "number", required = true },
  },
  ["world/setLevel"] = { ID, { name = "level", type = "number", min = 0, required = true } },
  ["world/remember"] = { { name = "key", type = "string", required = true }, { name = "value", type = "any" } },
  ["world/advanceDay"] = { { name = "days", type = "whole", min = 1 } },
}
