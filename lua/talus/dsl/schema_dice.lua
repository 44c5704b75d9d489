-- A regular expression for the grammar of dice notation (engine/core/notation_parser.h). It can't pair brackets, tell
-- what they hold, or compare numbers: `2d6kh3` matches, though it keeps more dice than it rolls.

-- Each rule may use those before it, as <name>. `~` stands for the spaces that may follow a token.
local RULES = {
  { "number", "[0-9]+~" },
  { "variable", "@[A-Za-z_][A-Za-z0-9_]*(\\.[A-Za-z_][A-Za-z0-9_]*)*~" },
  { "computed", "<variable>|\\(~([-+*/×xX(),A-Za-z0-9_.@]~)+\\)~" },
  { "amount", "<number>|<computed>" },
  { "match", "(([<>]~(=~)?|=~)(-~)?)?<amount>" },
  { "selection", "([kK][hHlL]?|[dD][hHlL])~<amount>?" },
  { "face", "(-~)?<amount>" },
  { "suffix", "<selection>|![oOpP]?~<match>?|[rR][oO]?~<match>|[mM]([iI][nN]?|[aA][xX]?)~<face>" },
  { "sides", "([fF%]|0*([1-9][0-9]{0,5}|1000000))~|<computed>|\\{~<face>(,~<face>)*\\}~" },
  { "pool", "<sides><suffix>*([cC][sS]~<match>([cC][sSfF]~<match>)*)?" },
  { "fumble", "<~(0*([1-9]|[1-8][0-9]|9[0-6])|=~(0*([1-8]?[0-9]|9[0-5])|-~0+)|(=~)?<computed>)~" },
  { "term", "[dD]~(<pool>|((%|0*100)~|<computed>)[oO][eE]~<fumble>?)" },
  { "label", "\\[[^\\]\\[]+\\]~" },
  { "opening", "([-+]~)?(\\{|(([A-Za-z]{3,5})~)?\\()~" },
  { "closing", "(\\)~<term>?|\\}~<selection>*)<label>?" },
  { "operand", "<opening>*([-+]~)?((<number>|<variable>)?<term>|<number>|<variable>)<label>?<closing>*" },
  { "notation", "^~<operand>(([-+*/,xX]|×)~<operand>)*$" },
}

local expanded = {}
for _, rule in ipairs(RULES) do
  expanded[rule[1]] = "(" .. rule[2]:gsub("<([A-Za-z]+)>", expanded) .. ")"
end
return (expanded.notation:gsub("~", "[ \\t\\r\\n]*"))
