-- Expressions and predicates in words. They come as the JSON that was written, and are known to be sound.
local inspect = require "talus.inspect"
local native = require "talus.native"
local paths = require "talus.explain.paths"
local selection = require "talus.explain.selections"
local text = require "talus.explain.text"

-- How loosely a phrase hangs together. A looser one gets brackets inside a tighter one.
local ATOM, PRODUCT, SUM, LOOSE = 0, 1, 2, 3

local operators = {}

---@param wording talus.Wording
---@param node any
---@param loosest integer
---@return string
local function operand(wording, node, loosest)
  local words, looseness = operators.value(wording, node)
  return looseness > loosest and "(" .. words .. ")" or words
end

---@param wording talus.Wording
---@param list any[]
---@param loosest integer
---@return string[]
local function operands(wording, list, loosest)
  local words = {}
  for i, node in ipairs(list) do
    words[i] = operand(wording, node, loosest)
  end
  return words
end

---@alias talus.Phraser fun(wording: talus.Wording, given: any, node: table): string, integer

---@param word string
---@param looseness integer
---@param isInAnyOrder? boolean
---@return talus.Phraser
local function infix(word, looseness, isInAnyOrder)
  return function(wording, list)
    if #list < 2 then return operators.value(wording, list[1] or 0) end
    local words = operands(wording, list, isInAnyOrder and looseness or looseness - 1)
    words[1] = operand(wording, list[1], looseness)
    return table.concat(words, " " .. word .. " "), looseness
  end
end

---@param form string
---@param loosest integer
---@return talus.Phraser
local function around(form, loosest)
  return function(wording, given) return form:format(operand(wording, given, loosest)), LOOSE end
end

---@param form string
---@return talus.Phraser
local function between(form)
  return function(wording, list)
    return form:format(operand(wording, list[1], ATOM), operand(wording, list[2], ATOM)), ATOM
  end
end

---@param ofTwo string
---@param ofMore string
---@return talus.Phraser
local function extreme(ofTwo, ofMore)
  return function(wording, list)
    if #list < 2 then return operators.value(wording, list[1]) end
    return ("the %s of %s"):format(#list == 2 and ofTwo or ofMore, text.series(operands(wording, list, PRODUCT), "and")),
      LOOSE
  end
end

---@param wording talus.Wording
---@param map table<string, any>
---@return string? words Nil if it is empty.
local function members(wording, map)
  local words = {}
  for i, key in ipairs(native.keys(map)) do
    words[i] = key .. " as " .. operand(wording, map[key], ATOM)
  end
  return words[1] and text.series(words, "and")
end

---@param wording talus.Wording
---@param node table A call.
---@return string
function operators.formula(wording, node)
  local arguments = type(node.with) == "table" and members(wording, node.with)
  return "the formula "
    .. wording.nameOf("talus:formulas", node.call)
    .. (arguments and " (with " .. arguments .. ")" or "")
end

---A game's own operator wins over a built-in one of the same name.
---@param wording talus.Wording
---@param node table
---@return table? declared
local function ownOperator(wording, node)
  local name = next(node)
  return next(node, name) == nil and wording.operators[name] or nil
end

---@param wording talus.Wording
---@param declared table
---@param node table
---@return string
local function ownWords(wording, declared, node)
  local given, name = node[declared.name], text.spaced(declared.name)
  local usual = declared.of and declared.of.type == "boolean" and name .. " holds" or "the " .. name
  return text.fill(
    declared.sentence or usual,
    declared.fields,
    function(field) return operators.argument(wording, field, given[field.name]) end
  )
end

---@type table<string, talus.Phraser>
local VALUES = {
  add = infix("plus", SUM, true),
  sub = infix("minus", SUM),
  mul = infix("times", PRODUCT, true),
  div = infix("divided by", PRODUCT),
  min = extreme("lesser", "least"),
  max = extreme("greater", "greatest"),
  floor = around("%s, rounded down", PRODUCT),
  ceil = around("%s, rounded up", PRODUCT),
  round = around("%s, rounded", PRODUCT),
  abs = around("%s without its sign", ATOM),
  neg = around("the negative of %s", ATOM),
  length = function(wording, given)
    if type(given) == "table" and given.select and not ownOperator(wording, given) then
      local words, isList, hasClause = selection(wording, given, operators)
      if isList then return "the number of " .. words, hasClause and LOOSE or ATOM end
    end
    return "the length of " .. operand(wording, given, ATOM), LOOSE
  end,
  select = function(wording, _, node)
    local words, isList, hasClause = selection(wording, node, operators)
    return isList and "the " .. words or words, hasClause and LOOSE or ATOM
  end,
  call = function(wording, _, node) return "the result of " .. operators.formula(wording, node), ATOM end,
  distance = between "the distance from %s to %s",
  toward = between "the next cell from %s toward %s",
  away = between "the next cell from %s away from %s",
  terrain = function(wording, given) return "the terrain at " .. operand(wording, given, ATOM), ATOM end,
  mod = function(wording, list)
    return ("the remainder of %s divided by %s"):format(
      operand(wording, list[1], ATOM),
      operand(wording, list[2], ATOM)
    ),
      LOOSE
  end,
  clamp = function(wording, list)
    local words = operands(wording, list, SUM)
    return ("%s, kept between %s and %s"):format(words[1], words[2], words[3]), LOOSE
  end,
  roll = function(wording, dice)
    if type(dice) == "string" then return dice, dice:find "[-+* ]" and SUM or ATOM end
    return "a roll of " .. operand(wording, dice, ATOM), PRODUCT
  end,
  ref = function(wording, path, node)
    local otherwise = node["else"]
    if otherwise == nil or otherwise == 0 and path:find "%.inventory%." then return paths.value(wording, path), ATOM end
    return ("%s (or else %s)"):format(paths.value(wording, path), operand(wording, otherwise, SUM)), ATOM
  end,
  cond = function(wording, test, node)
    local form = "%s if %s, and otherwise %s"
    return form:format(
      operand(wording, node["then"], SUM),
      operators.test(wording, test),
      operand(wording, node["else"], SUM)
    ),
      LOOSE
  end,
  choose = function(wording, options, node)
    local list = type(options) == "table" and (options[1] ~= nil and options or options.list)
    local words = list and text.series(operands(wording, list, SUM), "or")
      or "one of " .. operand(wording, options, SUM)
    return ("%s, as %s chooses"):format(words, operand(wording, node.who, SUM)), LOOSE
  end,
  object = function(wording, map) return "an object with " .. (members(wording, map) or "nothing"), LOOSE end,
  concat = function(wording, list)
    return "the text made of " .. text.series(operands(wording, list, SUM), "and"), LOOSE
  end,
  list = function(wording, list) return "[" .. table.concat(operands(wording, list, SUM), ", ") .. "]", ATOM end,
}

---@param node table
---@param known table<string, any>
---@return string
local function operatorOf(node, known)
  for name in pairs(node) do
    if known[name] then return name end
  end
  local names = table.concat(native.keys(node), ", ")
  error(("the operator in { %s } has no words; add them to lua/talus/explain/operators.lua"):format(names))
end

---@param wording talus.Wording
---@param node any
---@return string words
---@return integer looseness
function operators.value(wording, node)
  if node == native.null then return "nothing", ATOM end
  if type(node) == "number" then return native.formatNumber(node), ATOM end
  if type(node) ~= "table" then return type(node) == "string" and '"' .. node .. '"' or tostring(node), ATOM end
  if node[1] ~= nil or not next(node) then return VALUES.list(wording, node, node) end
  local own = ownOperator(wording, node)
  if own then
    return (own.of and own.of.type == "boolean" and "whether " or "") .. ownWords(wording, own, node), LOOSE
  end
  local name = operatorOf(node, VALUES)
  return VALUES[name](wording, node[name], node)
end

---To stand among the words of a sentence.
---@param wording talus.Wording
---@param node any
---@return string
function operators.term(wording, node) return operand(wording, node, ATOM) end

---The value of a field of an effect, an intent or a game's operator.
---@param wording talus.Wording
---@param field table
---@param node any
---@return string? words Nil if it is left out.
function operators.argument(wording, field, node)
  if node == nil or node == native.null and field.type ~= "any" then node = field.default end
  if node == nil then return nil end
  if field.type == "predicate" then return (operators.test(wording, node)) end
  if type(node) == "string" and field.type == "id" then return wording.nameOf(field.section, node) end
  if type(node) == "string" and field.type ~= "any" then return node end
  if field.type == "number" and type(node) == "table" and node.ref then
    return "(" .. operators.value(wording, node) .. ")"
  end
  if field.type == "map" then return members(wording, node) end
  return operand(wording, node, ATOM)
end

---@alias talus.TestPhraser fun(wording: talus.Wording, given: any, isDenied: boolean, node: table): string, boolean?

---@param holds string
---@param fails string
---@return talus.TestPhraser
local function comparison(holds, fails)
  return function(wording, list, isDenied)
    return ("%s %s %s"):format(
      operand(wording, list[1], SUM),
      isDenied and fails or holds,
      operand(wording, list[2], SUM)
    )
  end
end

---@param needsAll boolean
---@return talus.TestPhraser
local function junction(needsAll)
  return function(wording, list, isDenied)
    if #list < 2 then return operators.test(wording, list[1] == nil and needsAll or list[1] or false, isDenied) end
    local words = {}
    for i, node in ipairs(list) do
      local part, isCompound = operators.test(wording, node, isDenied)
      words[i] = isCompound and "(" .. part .. ")" or part
    end
    return table.concat(words, needsAll ~= isDenied and " and " or " or "), true
  end
end

---@type table<string, talus.TestPhraser>
local TESTS = {
  all = junction(true),
  any = junction(false),
  eq = comparison("is", "is not"),
  ne = comparison("is not", "is"),
  gt = comparison("is more than", "is at most"),
  gte = comparison("is at least", "is less than"),
  lt = comparison("is less than", "is at least"),
  lte = comparison("is at most", "is more than"),
  sees = comparison("can see", "can't see"),
  ["in"] = comparison("is one of", "is not one of"),
  ["not"] = function(wording, node, isDenied) return operators.test(wording, node, not isDenied) end,
  call = function(wording, _, isDenied, node)
    return operators.formula(wording, node) .. (isDenied and " does not hold" or " holds")
  end,
  chance = function(wording, odds, isDenied)
    local chance = type(odds) == "number" and "a chance of " .. inspect.percent(odds)
      or "a chance of " .. operand(wording, odds, ATOM)
    return chance .. (isDenied and " fails" or " comes up")
  end,
  exists = function(wording, path, isDenied)
    -- These may exist, and be false.
    local own = not (path:find "%.alive$" or path:find "^flags%.") and paths.state(wording, path, isDenied)
    return own or paths.value(wording, path) .. (isDenied and " does not exist" or " exists")
  end,
  test = function(wording, node, isDenied)
    local own = type(node) == "table"
      and type(node.ref) == "string"
      and not node["else"]
      and paths.state(wording, node.ref, isDenied)
    return own or operand(wording, node, ATOM) .. (isDenied and " is false, 0 or empty" or " is not false, 0 or empty")
  end,
}

---@param wording talus.Wording
---@param node any
---@param isDenied? boolean
---@return string words
---@return boolean? isCompound
function operators.test(wording, node, isDenied)
  isDenied = isDenied or false
  if type(node) == "boolean" then return tostring(node ~= isDenied) end
  local own = ownOperator(wording, node)
  if own then return (isDenied and "it is not so that " or "") .. ownWords(wording, own, node) end
  local name = operatorOf(node, TESTS)
  return TESTS[name](wording, node[name], isDenied, node)
end

return operators
