-- `cup:sorted`: the faces of a roll without their order.
local defined = require "talus.random.defined"
local native = require "talus.native"

local MOST_SIDES, MOST_LISTED_FACES = 1000, 1e6

---@param a number
---@param b number
---@return boolean
local function isHigher(a, b) return a > b end

---@param cup talus.Cup
---@param variables? table
---@return integer[]
local function rollFaces(cup, variables)
  local faces = {}
  for _, die in ipairs(cup:roll(variables).dice) do
    if not die.dropped then faces[#faces + 1] = die.subtracted and -die.value or die.value end
  end
  table.sort(faces, isHigher)
  return faces
end

local mainSource = native.stream(nil)
local mergedFaces = defined.define(
  function(text, variables) return rollFaces(native.cup(mainSource, text), variables) end
)

---The multinomial distribution; or false if it has too many hands.
---@param count integer
---@param faces integer[]
---@param key string
---@return talus.Distribution|false
local function listHands(count, faces, key)
  local shares, distinct, size = {}, {}, count
  for _, face in ipairs(faces) do
    distinct[#distinct + 1] = not shares[face] and face or nil
    shares[face] = (shares[face] or 0) + 1 / #faces
  end
  for i = 1, #distinct - 1 do
    size = size * (count + i) / i
  end
  if size > MOST_LISTED_FACES then return false end
  table.sort(distinct, isHigher)
  local hands, hand = { key = key, outcomes = {}, p = {}, residual = 0 }, {}
  -- The hand has `filled` faces, and its next is none higher than the `first`.
  local function complete(filled, first, p)
    if filled == count then
      hands.outcomes[#hands.p + 1], hands.p[#hands.p + 1] = native.storable(hand, "hand"), p
      return
    end
    for position = first, #distinct do
      local face, chance = distinct[position], p
      for last = filled + 1, count do
        hand[last], chance = face, chance * shares[face] * (count - last + 1) / (last - filled)
        if last == count or position < #distinct then complete(last, position + 1, chance) end
      end
    end
  end
  complete(0, 1, 1)
  return hands
end

---@param exploration talus.Exploration
---@param source talus.Source
---@param cup talus.Cup
---@param variables? table
---@return integer[]
local function drawHand(exploration, source, cup, variables)
  local count, faces = native.plainDice(cup, variables, MOST_SIDES)
  local known, key = defined.distributions(exploration, listHands), count and count .. "d" .. table.concat(faces, ",")
  if key and known[key] == nil then known[key] = listHands(count, faces, key) end
  local hands = key and known[key]
  if hands then return (native.storable(hands.outcomes[native.listed(source, key, hands.p, 0)], "hand")) end
  return native.mayRoll() and mergedFaces(tostring(cup), variables) or rollFaces(cup, variables)
end

---@param cup talus.Cup
---@param variables? table
---@return integer[]
return function(cup, variables)
  local source = native.cupSource(cup)
  local path, number, mostRuns = native.startMerge(source)
  local faces = number and drawHand(defined.exploration(number, mostRuns), source, cup, variables)
    or rollFaces(cup, variables)
  if path then native.endMerge(source, path, select(2, native.storable(faces, "faces"))) end
  return faces
end
