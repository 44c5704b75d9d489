-- A regular expression for the grammar of dice notation (engine/core/notation.c). It can't pair brackets, or compare
-- numbers: `2d6kh3` matches, though it keeps more dice than it rolls.

-- Each rule may use those before it, as <name>. `_` stands for the spaces that may follow a token.
local RULES = {
  { "number", "[0-9]+_" },
  { "match", "(([<>]_(=_)?|=_)(-_)?)?<number>" },
  { "suffix", "([kK][hHlL]?|[dD][hHlL])_(<number>)?|!_<match>?|[rR][oO]?_<match>" },
  { "pool", "([fF%]|0*([1-9][0-9]{0,5}|1000000))_<suffix>*([cC][sS]_<match>)?" },
  { "fumble", "<_(0*([1-9]|[1-8][0-9]|9[0-6])|=_(0*([1-8]?[0-9]|9[0-5])|-_0+))_" },
  { "openEnded", "(%|0*100)_[oO][eE]_<fumble>?" },
  { "atom", "<number>?[dD]_(<pool>|<openEnded>)|<number>" },
  { "operand", "(([-+]_)?\\(_)*([-+]_)?<atom>(\\)_)*" },
  { "notation", "^_<operand>([-+*]_<operand>)*$" },
}

local expanded = {}
for _, rule in ipairs(RULES) do
  expanded[rule[1]] = "(" .. rule[2]:gsub("<([A-Za-z]+)>", expanded) .. ")"
end
return (expanded.notation:gsub("_", "[ \\t\\r\\n]*"))
