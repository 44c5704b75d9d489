-- What loot adds to a pack.

local ENTRY = {
  type = "record",
  noun = "loot entry",
  sentence = "{{item}}[ ({{quantity}} of them)], at a weight of {{weight}}[, if {{when}}]",
  fields = {
    { name = "weight", type = "expression", of = { type = "number", min = 0 }, literal = true, default = 1 },
    { name = "when", type = "predicate", rolls = true },
    { name = "item", type = "id", section = "items" },
    { name = "quantity", type = "expression", of = "number", literal = true, rolls = true, default = 1 },
  },
}

---@type talus.Extension
return {
  sections = {
    {
      name = "content.lootTables",
      noun = "loot table",
      fields = {
        {
          name = "rolls",
          type = "expression",
          of = { type = "whole", min = 0 },
          literal = true,
          rolls = true,
          default = 1,
        },
        { name = "entries", type = "list", of = ENTRY, default = {} },
      },
    },
    {
      name = "content.monsters",
      fields = { { name = "loot", after = "behaviour", type = "id", section = "lootTables" } },
    },
  },
}
