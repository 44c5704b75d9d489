-- What modifiers add to a pack.

---@param section string
---@param after string
---@param binds string[]
---@return talus.SectionDeclaration
local function addTo(section, after, binds)
  local modifier = {
    type = "record",
    noun = "check modifier",
    sentence = "add {{amount}} to checks[ of {{skills|or}}][ or by {{attributes|or}}][ or tagged {{tags|or}}]",
    fields = {
      { name = "amount", type = "expression", of = "number", literal = true, binds = binds, required = true },
      { name = "skills", type = "list", of = { type = "id", section = "skills" } },
      { name = "attributes", type = "list", of = { type = "id", section = "attributes" } },
      { name = "tags", type = "list", of = "string" },
    },
  }
  return {
    name = section,
    fields = { { name = "checkModifiers", after = after, type = "list", of = modifier, default = {} } },
  }
end

---@type talus.Extension
return {
  sections = {
    addTo("rules.conditions", "modifiers", { "actor", "magnitude" }),
    addTo("content.ancestries", "traits", { "actor" }),
    addTo("content.items", "modifiers", { "actor" }),
  },
}
