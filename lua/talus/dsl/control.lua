-- The effects that hold other effects. engine/dsl/form.c has their signatures.

local BODY = { name = "do", type = "effects", required = true }

---@type talus.EffectDeclaration[]
return {
  {
    name = "if",
    sentence = "if {{when}}, {{then}}[, and otherwise {{else}}]",
    fields = {
      { name = "when", type = "predicate", required = true },
      { name = "then", type = "effects", required = true },
      { name = "else", type = "effects" },
    },
  },
  {
    name = "repeat",
    sentence = "{{times}} times, {{do}}",
    fields = { { name = "times", type = "whole", min = 0, required = true }, BODY },
  },
  {
    name = "forEach",
    sentence = "for each {{as}} in {{in}}, {{do}}",
    fields = {
      { name = "in", type = "list", of = "any", required = true },
      { name = "as", type = "string", literal = true, required = true },
      BODY,
    },
  },
  {
    name = "let",
    sentence = "with {{name}} as {{value}}, {{in}}",
    fields = {
      { name = "name", type = "string", literal = true, required = true },
      { name = "value", type = "any", required = true },
      { name = "in", type = "effects", required = true },
    },
  },
  -- A list of lists of effects, which no type describes.
  {
    name = "steps",
    sentence = "apply each of {{steps}} before the next is worked out",
    yields = true,
    bare = true,
    fields = { { name = "steps", type = "any" } },
  },
}
