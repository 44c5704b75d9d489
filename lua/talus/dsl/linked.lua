-- The effects and operators that only a linked program has. engine/dsl/form.c has their signatures.

local IN, KEY = { name = "in", type = "any", required = true }, { name = "key", type = "any", required = true }

---@param name string
---@param field table
---@return table
local function bare(name, field) return { name = name, linked = true, bare = true, fields = { field } } end

---@param section string
---@return talus.FieldDeclaration
local function byId(section) return { name = section, type = "map", of = "number" } end

return {
  ---@type talus.EffectDeclaration[]
  effects = {
    bare("firstOf", { name = "choices", type = "effects" }),
    bare("resolve", { name = "do", type = "effects" }),
    { name = "put", linked = true, fields = { IN, KEY, { name = "value", type = "any" } } },
    {
      name = "causedBy",
      linked = true,
      fields = { { name = "source", type = "entity" }, { name = "do", type = "effects", required = true } },
    },
    bare("simultaneously", { name = "do", type = "effects" }),
    bare("dispatch", { name = "action", type = "any" }),
    bare("result", { name = "value", type = "any" }),
    {
      name = "propose",
      linked = true,
      fields = {
        { name = "name", type = "string", literal = true, required = true },
        { name = "fields", type = "map", of = "any", required = true },
        { name = "then", type = "effects", required = true },
        { name = "else", type = "effects" },
      },
    },
    {
      name = "log",
      linked = true,
      fields = {
        { name = "template", type = "string", literal = true, required = true },
        { name = "data", type = "map", of = "any" },
      },
    },
    {
      name = "announce",
      linked = true,
      fields = { { name = "event", type = "string", literal = true, required = true }, { name = "data", type = "any" } },
    },
  },
  ---@type talus.OperatorDeclaration[]
  operators = {
    { name = "lookup", linked = true, fields = { IN, KEY, { name = "else", type = "any" } } },
    { name = "weighted", linked = true, fields = { { name = "weights", type = "any", required = true } } },
    {
      name = "sumOver",
      linked = true,
      gives = "number",
      fields = {
        { name = "entity", type = "entity", required = true },
        byId "ancestries",
        byId "monsters",
        byId "items",
        byId "conditions",
      },
    },
  },
}
