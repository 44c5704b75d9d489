-- `cup:sorted`: the faces of a roll without their order.
local defined = require "talus.random.defined"
local native = require "talus.native"

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

-- With more dice, a binomial coefficient could pass the largest number.
local MOST_SIDES, MOST_DICE, MOST_LISTED_FACES = 1000, 1000, 5e6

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

local mergedFaces = defined.define(
  function(text, stream, variables) return rollFaces(native.cup(native.stream(stream), text), variables) end
)

---The table may hold much else, which would keep equal calls apart.
---@param text string
---@param variables any
---@return table
local function namedIn(text, variables)
  local named = {}
  for path in text:gmatch "@([A-Za-z0-9_.]+)" do
    local from, to = variables, named
    for name, dot in path:gmatch "([^.]+)(%.?)" do
      from = (type(from) == "table" or native.isView(from)) and from[name] or nil
      to[name] = type(from) == "number" and from or dot ~= "" and (to[name] or {}) or to[name]
      to = type(to[name]) == "table" and to[name] or {}
    end
  end
  return named
end

---The multinomial distribution; or false if it has too many hands.
---@param count integer
---@param faces integer[]
---@param highest integer The first die that is kept, from the highest.
---@param lowest integer The last.
---@return table|false
local function listHands(count, faces, highest, lowest)
  local shares, distinct, size = {}, {}, count
  for _, face in ipairs(faces) do
    distinct[#distinct + 1] = not shares[face] and face or nil
    shares[face] = (shares[face] or 0) + 1 / #faces
  end
  for i = 1, #distinct - 1 do
    size = size * (count + i) / i
  end
  if size > MOST_LISTED_FACES or count > MOST_DICE then return false end
  table.sort(distinct, isHigher)
  local hands, hand, positions = { outcomes = {}, p = {} }, {}, {}
  -- The hand has `filled` faces, and its next is none higher than the `first`.
  local function complete(filled, first, p)
    if filled == count then
      local kept, digest = native.storable({ unpack(hand, highest, lowest) }, "hand")
      local position = positions[digest] or #hands.p + 1
      positions[digest], hands.outcomes[position], hands.p[position] = position, kept, (hands.p[position] or 0) + p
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
---@param cup talus.Cup
---@param variables? table
---@return integer[]
local function drawHand(exploration, cup, variables)
  local source, stream = native.cupSource(cup)
  local count, faces, highest, lowest = native.plainDice(cup, variables, MOST_SIDES)
  if not count then
    local text = tostring(cup)
    return native.mayRoll() and mergedFaces(text, stream, namedIn(text, variables)) or rollFaces(cup, variables)
  end
  local known = defined.distributions(exploration, listHands)
  local key = ("%d %d %d %s"):format(count, highest, lowest, table.concat(faces, ","))
  if known[key] == nil then known[key] = listHands(count, faces, highest, lowest) end
  if not known[key] then return rollFaces(cup, variables) end
  return (native.storable(known[key].outcomes[native.listed(source, key, known[key].p, 0)], "hand"))
end

---@param cup talus.Cup
---@param variables? table
---@return integer[]
return function(cup, variables)
  local source = native.cupSource(cup)
  local path, number, mostRuns = native.startMerge(source)
  local faces = number and drawHand(defined.exploration(number, mostRuns), cup, variables) or rollFaces(cup, variables)
  if path then native.endMerge(source, path, select(2, native.storable(faces, "faces"))) end
  return faces
end
