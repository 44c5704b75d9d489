-- What modifiers add to a pack, and to linked programs.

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

local CHECK = {
  { name = "actor", type = "entity", required = true },
  { name = "skill", type = "string" },
  { name = "attribute", type = "string" },
  { name = "tags", type = "list", of = "string" },
}

-- This file is loaded while `talus` is, so it can't require that module until later.
local function programs() return require "talus.rules.modifiers.programs" end

---@type talus.Extension
return {
  operators = {
    packModifiers = {
      linked = true,
      fields = CHECK,
      gives = "number",
      value = function(...) return programs().sumFromPack(...) end,
    },
    temporaryModifiers = {
      linked = true,
      fields = CHECK,
      gives = "number",
      value = function(...) return programs().sumTemporary(...) end,
    },
  },
  effects = {
    spendModifiers = {
      linked = true,
      fields = CHECK,
      intents = function(...) return programs().spendTemporary(...) end,
    },
  },
  sections = {
    addTo("rules.conditions", "modifiers", { "actor", "magnitude" }),
    addTo("content.ancestries", "traits", { "actor" }),
    addTo("content.items", "modifiers", { "actor" }),
  },
}
