-- What skills add to a pack, to a spawn and to programs.

---@type talus.Extension
return {
  sections = {
    {
      name = "content.skills",
      noun = "skill",
      fields = {
        { name = "attribute", type = "id", section = "attributes" },
        { name = "tags", type = "list", of = "string" },
      },
    },
    {
      name = "content.monsters",
      fields = {
        {
          name = "skills",
          after = "attributes",
          type = "map",
          keys = { type = "id", section = "skills" },
          of = "whole",
        },
      },
    },
  },
  actions = { ["world/spawn"] = { fields = { { name = "skills", type = "map", of = "whole" } } } },
  paths = {
    entity = {
      {
        name = "skills",
        section = "skills",
        optional = true,
        fields = {},
        number = true,
        sentence = "{{who}}'s rank in {{what}}",
      },
    },
  },
}
