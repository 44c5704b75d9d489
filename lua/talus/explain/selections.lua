-- A `select` in words.
local native = require "talus.native"
local paths = require "talus.explain.paths"

local NOUNS = { enemies = { "enemy", "enemies" }, allies = { "ally", "allies" }, all = { "creature", "creatures" } }

---"Whose health is 3" reads better than "for which that enemy's health is 3".
---@param words string
---@param candidate string
---@param isSimple boolean? It says just one thing, so its start is its subject.
---@param isPlural boolean
---@return string
local function clause(words, candidate, isSimple, isPlural)
  local rest = isSimple and words:sub(1, #candidate) == candidate and words:sub(#candidate + 1) or ""
  if rest:find "^'s " then return "whose" .. rest:sub(3) end
  if rest:find "^ is " then return (isPlural and "that are" or "that is") .. rest:sub(4) end
  return "for which " .. words
end

---@param wording talus.Wording
---@param given table
---@param operators table
---@return string
local function area(wording, given, operators)
  local centre = operators.term(wording, given.of or { ref = "actor" })
  if not given.within then return "in sight of " .. centre end
  local radius = operators.term(wording, given.within)
  local words = given.shape and ("in a %s of %s from %s"):format(given.shape, radius, centre)
    or ("within %s of %s"):format(radius, centre)
  if given.facing then words = words .. " toward " .. operators.term(wording, given.facing) end
  return given.inSight and words .. ", and in sight of there" or words
end

---@param wording talus.Wording
---@param node table
---@param operators table The module that words its operands, and which requires this one.
---@return string words Without an article, if it gives a list.
---@return boolean isList
---@return boolean hasClause
return function(wording, node, operators)
  local given = {}
  for key, value in pairs(node) do
    if value ~= native.null then given[key] = value end
  end
  local one, many = NOUNS[given.select][1], NOUNS[given.select][2]
  local measure, candidate = given.least or given.greatest, given.as or ("that " .. one)
  local inner, isList = paths.naming(wording, given.as or "it", candidate), not measure and not given.random
  local words = isList and "living " .. many or (measure and "the living " or "a random living ") .. one
  if given.side then
    words = words .. " on the side " .. operators.argument(wording, { type = "string" }, given.side)
  end
  if given.within or given.inSight then words = words .. " " .. area(wording, given, operators) end
  if given.as then words = ("%s (called %s)"):format(words, given.as) end
  if given.where ~= nil then
    local test, isCompound = operators.test(inner, given.where)
    words = words .. " " .. clause(test, candidate, not isCompound, isList)
  end
  if measure then
    local extreme = ("%s is %s"):format(operators.term(inner, measure), given.least and "least" or "greatest")
    words = words
      .. (given.where ~= nil and ", and of those the one " or " ")
      .. clause(extreme, candidate, true, false)
    if given.random then words = words .. ", with a tie settled at random" end
  end
  return words, isList, (measure or given.within or given.inSight or given.where) ~= nil
end
