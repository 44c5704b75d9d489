-- A program of any kind in words.
local effects = require "talus.explain.effects"
local native = require "talus.native"
local operators = require "talus.explain.operators"
local rules = require "talus.explain.rules"

---@param wording talus.Wording
---@param program talus.Program
---@param usualOpening? string For a rule that waits for no event and no intent.
---@return string
return function(wording, program, usualOpening)
  local source, kind = native.sourceOf(program), program.kind
  if kind == "rule" then return rules.describe(wording, source, usualOpening) end
  if kind == "effects" then return effects.list(wording, source) end
  return ((kind == "predicate" and operators.test or operators.value)(wording, source))
end
