-- The paths that a program can read in the world.

local NOTHING = {}

---@type table<"root"|"entity", talus.PathDeclaration[]>
return {
  root = {
    {
      name = "flags",
      open = true,
      sentence = "the flag {{what}}",
      exists = { "the flag {{what}} is on", "the flag {{what}} is off" },
    },
    { name = "memory", open = true, sentence = "the memory {{what}}" },
    {
      name = "reputation",
      open = true,
      section = "factions",
      fields = NOTHING,
      number = true,
      sentence = "the standing with {{what}}",
    },
    {
      name = "lore",
      open = true,
      section = "lore",
      fields = NOTHING,
      sentence = "the knowledge of {{what}}",
      exists = { "{{what}} is known", "{{what}} is not known" },
    },
    { name = "purse", fields = NOTHING, number = true },
    { name = "world", fields = { "day", "turn" }, sentence = "the {{what}}" },
  },
  -- For `actor.hp`, the first that has such an id is suggested.
  entity = {
    { name = "id", fields = NOTHING },
    { name = "name", fields = NOTHING },
    { name = "level", fields = NOTHING, number = true },
    { name = "alive", fields = NOTHING },
    { name = "side", fields = NOTHING },
    { name = "position" },
    { name = "attr", section = "attributes", fields = NOTHING, number = true, sentence = "{{who}}'s {{what}}" },
    { name = "mod", section = "attributes", fields = NOTHING, number = true, sentence = "{{who}}'s {{what}} modifier" },
    { name = "res", section = "resources", fields = NOTHING, number = true, sentence = "{{who}}'s {{what}}" },
    { name = "max", section = "resources", fields = NOTHING, number = true, sentence = "{{who}}'s maximum {{what}}" },
    { name = "derived", section = "derivedStats", fields = NOTHING, number = true, sentence = "{{who}}'s {{what}}" },
    {
      name = "inventory",
      section = "items",
      fields = NOTHING,
      number = true,
      sentence = "{{who}}'s number of {{what}}",
      exists = { "{{who}} has {{what}}", "{{who}} has no {{what}}" },
    },
    {
      name = "conditions",
      section = "conditions",
      fields = NOTHING,
      sentence = "{{who}}'s turns left of {{what}}",
      exists = { "{{who}} is {{what}}", "{{who}} is not {{what}}" },
    },
    {
      name = "applied",
      section = "conditions",
      fields = { "magnitude", "source" },
      sentence = "{{who}}'s {{what}}",
      yields = true,
    },
    {
      name = "components",
      sentence = "{{who}}'s {{what}}",
      exists = { "{{who}} has {{what}}", "{{who}} has no {{what}}" },
      yields = true,
    },
  },
}
