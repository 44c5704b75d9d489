-- The operators whose other operands stand beside them by name. engine/dsl/form.c has their signatures.
return {
  {
    name = "select",
    noun = "a selection",
    fields = {
      { name = "select", type = "enum", values = { "enemies", "allies", "all" }, literal = true, required = true },
      { name = "side", type = "string" },
      { name = "as", type = "string", literal = true },
      { name = "within", type = "number", min = 0 },
      { name = "of", type = "any" },
      { name = "shape", type = "enum", values = { "circle", "square", "diamond", "cone", "line" }, literal = true },
      { name = "facing", type = "any" },
      { name = "inSight", type = "boolean", literal = true },
      { name = "where", type = "predicate" },
      { name = "least", type = "number" },
      { name = "greatest", type = "number" },
      { name = "random", type = "boolean", literal = true },
    },
  },
  {
    name = "call",
    noun = "a call",
    fields = { { name = "call", type = "any", required = true }, { name = "with", type = "map", of = "any" } },
  },
}
