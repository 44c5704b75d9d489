-- `shuffle` and `draw`. While odds are found they go by kinds of item, so that equal items are not told apart.
local check = require "talus.check"
local native = require "talus.native"
local tables = require "talus.tables"

local piles = {}

-- How many shuffles have gone by kinds, and whether they may.
local mergedShuffles, mayMerge = 0, true

---@class talus.Kinds
---@field items any[] One of each kind, in the order that they first come.
---@field counts integer[]
---@field of table<any, integer> Each item's kind.
---@field total integer

---@param list any[]
---@param length integer
---@return talus.Kinds
local function kindsOfList(list, length)
  local items, counts, of = {}, {}, {}
  for i = 1, length do
    local item = list[i]
    local kind = of[item] or #counts + 1
    items[kind], counts[kind] = item, (counts[kind] or 0) + 1
    if item == item then of[item] = kind end
  end
  return { items = items, counts = counts, of = of, total = length }
end

---@param pile table<any, integer>
---@return talus.Kinds
local function kindsOfCounts(pile)
  local items, counts, total = tables.keys(pile), {}, 0
  for kind, item in ipairs(items) do
    check.whole(pile[item], 0, 2 ^ 32, ("the count of %s"):format(native.describe(item)))
    counts[kind], total = math.floor(pile[item]), total + math.floor(pile[item])
  end
  return { items = items, counts = counts, of = {}, total = total }
end

---@param source talus.Source
---@param kinds talus.Kinds It uses up their counts.
---@param pattern string Only lists that have the same one fall alike on the same dice.
---@return any[]
local function shuffleKinds(source, kinds, pattern)
  mergedShuffles = mergedShuffles + 1
  local shuffled, counts = {}, kinds.counts
  for left = kinds.total, 1, -1 do
    local present, p = {}, {}
    native.spend(#counts)
    for kind, count in ipairs(counts) do
      if count > 0 then
        present[#p + 1], p[#p + 1] = kind, count / left
      end
    end
    local kind = present[p[2] and native.listed(source, pattern .. table.concat(counts, " "), p, 0) or 1]
    shuffled[left], counts[kind] = kinds.items[kind], counts[kind] - 1
  end
  return shuffled
end

---@param kinds talus.Kinds
---@param list any[]
---@return string
local function patternOf(kinds, list)
  local order = {}
  for i = 1, kinds.total do
    order[i] = kinds.of[list[i]] or 0
  end
  return table.concat(order, " ") .. ";"
end

---@param source talus.Source
---@param list any[]
---@return any[]
function piles.shuffle(source, list)
  local length = native.listLength(list, "what is shuffled")
  local path, isExploring = native.startMerge(source)
  local kinds = kindsOfList(list, path and length or 0)
  local hasEquals = #kinds.counts < kinds.total
  local shuffled = {}
  for i = 1, length do
    shuffled[i] = list[i]
  end
  if hasEquals and isExploring and mayMerge then
    shuffled = shuffleKinds(source, kinds, patternOf(kinds, shuffled))
  else
    for i = length, 2, -1 do
      local other = native.int(source, 1, i)
      shuffled[i], shuffled[other] = shuffled[other], shuffled[i]
    end
  end
  if hasEquals then native.endMerge(source, path, patternOf(kinds, shuffled)) end
  return shuffled
end

---Calls a function that finds odds. If a rule rolls a shuffle back and then shuffles another list, it has odds only
---die by die, so the function is called again in that way.
---@param find fun(): any
---@return talus.Odds
function piles.tryMerging(find)
  local before, outer = mergedShuffles, mayMerge
  local ok, result = pcall(find)
  if not ok and mergedShuffles > before and native.isError(result) and result.code == "not_allowed" then
    mayMerge = false
    ok, result = pcall(find)
    mayMerge = outer
  end
  if not ok then error(result, 0) end
  return result
end

---How many of `count` among `total` come in a hand of `size`: the hypergeometric distribution.
---@param source talus.Source
---@param count integer
---@param total integer
---@param size integer
---@return integer
local function drawOfKind(source, count, total, size)
  local least, most = math.max(0, size - (total - count)), math.min(count, size)
  if least == most then return least end
  native.spend(most - least)
  -- From the likeliest number outwards, since the chance of the ends may be too small for a double.
  local mode = math.max(least, math.min(most, math.floor((size + 1) * ((count + 1) / (total + 2)))))
  local function ratio(k) return (count - k) / (k + 1) * (size - k) / (total - count - size + k + 1) end
  local weights, sum, numbers, p = { [mode] = 1 }, 1, {}, {}
  for k = mode, most - 1 do
    weights[k + 1] = weights[k] * ratio(k)
    sum = sum + weights[k + 1]
  end
  for k = mode - 1, least, -1 do
    weights[k] = weights[k + 1] / ratio(k)
    sum = sum + weights[k]
  end
  for k = least, most do
    if weights[k] / sum > 0 then
      numbers[#p + 1], p[#p + 1] = k, weights[k] / sum
    end
  end
  return numbers[native.listed(source, ("draw %.0f %.0f %.0f"):format(count, total, size), p, 0)]
end

---@param source talus.Source
---@param kinds talus.Kinds
---@param size integer
---@return integer[] taken Of each kind.
local function take(source, kinds, size)
  local path, isExploring = native.startMerge(source)
  local taken, total = {}, kinds.total
  for kind, count in ipairs(kinds.counts) do
    taken[kind] = isExploring and drawOfKind(source, count, total, size) or 0
    total, size = total - count, size - taken[kind]
  end
  for left = kinds.total, kinds.total - size + 1, -1 do
    local position, kind = native.int(source, 1, left), 1
    while position > kinds.counts[kind] - taken[kind] do
      position, kind = position - (kinds.counts[kind] - taken[kind]), kind + 1
    end
    native.spend(math.floor(kind / 8))
    taken[kind] = taken[kind] + 1
  end
  if path then native.endMerge(source, path, table.concat(taken, " ")) end
  return taken
end

---Neither result shows the order of drawing, or there would be a branch for each order.
---@param source talus.Source
---@param pile table A list, or a table of counts.
---@param size integer
---@return any[] hand
---@return table rest Of the same form as the pile.
function piles.draw(source, pile, size)
  if type(pile) ~= "table" and not native.isView(pile) then
    check.refuse(pile, "a pile", "a list, or a table of counts such as { ace = 4, king = 4 }")
  end
  -- Counts of the numbers from 1 up would pass for a list, so they may be wrapped.
  local wrapped = (type(pile.counts) == "table" or native.isView(pile.counts)) and pile.counts
  local isList = not wrapped and pile[1] ~= nil
  pile = wrapped or pile
  local kinds = isList and kindsOfList(pile, native.listLength(pile, "a pile")) or kindsOfCounts(pile)
  check.whole(size, 0, math.min(kinds.total, 1e6), "how many are drawn")
  native.spend(#kinds.counts + size)
  local taken, hand, rest = take(source, kinds, math.floor(size)), {}, {}
  for kind = 1, #taken do
    local item = kinds.items[kind]
    for _ = 1, taken[kind] do
      hand[#hand + 1] = item
    end
    if not isList and kinds.counts[kind] > taken[kind] then rest[item] = kinds.counts[kind] - taken[kind] end
  end
  for i = 1, isList and kinds.total or 0 do
    local kind = kinds.of[pile[i]] or check.refuse(pile[i], "an item of a pile", "equal to itself")
    taken[kind] = taken[kind] - 1
    if taken[kind] < 0 then rest[#rest + 1] = pile[i] end
  end
  return hand, wrapped and { counts = rest } or rest
end

return piles
