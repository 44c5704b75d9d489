-- Small seeded changes to a pack, of the kinds that a schema and the checker could judge differently.
local native = require "talus.native"
local talus = require "talus"

local mutation = {}

local SCALARS = talus.json.decode [==[[null, true, false, 0, 1, 2, -1, 0.5, 1e16, -1e16, "", "x", "3", "-1.5", "1-2",
  "a/b", "a.b", "a..b", ".a", "a[0]", "purse", "flags.a", "1d6", "ally", "world/damaged", "world/nothing", "1\n",
  "all", "enemies", "target", "any", "damage", "turn", "check", "isHurt", "perLevel", "separate", "turnEnd"]]==]
local KEYS = {
  "then",
  "else",
  "cond",
  "ref",
  "roll",
  "chance",
  "choose",
  "who",
  "name",
  "id",
  "on",
  "when",
  "extra",
  "format",
  "nonsense",
}
for key in
  ("as before set cancel priority select side where least greatest random call with steps talus:traits"):gmatch "%S+"
do
  KEYS[#KEYS + 1] = key
end
local DICE_TOKENS = {}
for token in
  ("1 2 6 0 100 d d d6 2d6 D% dF + - * ( ) k kh dl ! r ro oe cs < > = / . x , { } d{1,2} max( ceil( min !o cf @n [a]"):gmatch "%S+"
do
  DICE_TOKENS[#DICE_TOKENS + 1] = token
end
DICE_TOKENS[#DICE_TOKENS + 1] = " "

local function copy(value) return talus.json.decode(talus.json.encode(value)) end

function mutation.dice(random)
  local tokens = { random.pick { "", "d6", "2d6", "4dF", "d100" } }
  for i = 2, random.int(1, 5) do
    tokens[i] = random.pick(DICE_TOKENS)
  end
  return table.concat(tokens)
end

local anyValue

local function list(random, length, depth)
  local items = {}
  for i = 1, length do
    items[i] = anyValue(random, depth)
  end
  return items
end

--- Most have the right number of operands, so that what is inside them is judged too.
local function operator(random, depth, first)
  local chosen = random.pick(native.operators())
  if random.chance(0.2) then
    local test = random.pick { true, { chance = 0.5 } }
    return { cond = test, ["then"] = first or anyValue(random, depth), ["else"] = anyValue(random, depth) }
  elseif random.chance(0.1) then
    return { ref = "flags.a", ["else"] = first or anyValue(random, depth) }
  elseif chosen.name == "choose" and random.chance(0.8) then
    local who = random.chance(0.7) and "ada" or anyValue(random, depth)
    local question = { choose = random.chance(0.7) and list(random, 2, depth) or anyValue(random, depth), who = who }
    question[random.pick { "name", "data" }] = random.chance(0.5) and anyValue(random, depth) or nil
    return question
  elseif chosen.name == "select" and random.chance(0.8) then
    local selection = { select = random.pick { "all", "allies" }, random = random.chance(0.3) or nil }
    selection[random.pick { "side", "as", "where", "least", "greatest" }] = first or anyValue(random, depth)
    return selection
  elseif chosen.name == "call" and random.chance(0.8) then
    return { call = "perLevel", with = { actor = "ada", base = first or anyValue(random, depth) } }
  elseif chosen.name == "roll" and random.chance(0.5) then
    return { roll = mutation.dice(random) }
  elseif chosen.most == 0 or random.chance(0.15) then
    return { [chosen.name] = first or anyValue(random, depth) }
  end
  local operands = list(random, random.int(chosen.least, chosen.most or 3), depth)
  operands[1] = first or operands[1]
  return { [chosen.name] = operands }
end

function anyValue(random, depth)
  local kind = random.int(1, depth > 0 and 10 or 6)
  if kind <= 5 then return random.pick(SCALARS) end
  if kind == 6 then return talus.json.decode(random.pick { "[]", "{}" }) end
  return kind == 7 and list(random, random.int(1, 3), depth - 1) or operator(random, depth - 1)
end

--- Every `{ table, key }` within the value, in key order.
local function placesIn(value, places)
  for _, key in ipairs(type(value) == "table" and talus.keys(value) or {}) do
    places[#places + 1] = { value, key }
    placesIn(value[key], places)
  end
  return places
end

--- A copy of the pack with one value replaced, wrapped, added or removed.
function mutation.of(random, pack)
  local root = copy(pack)
  local places = placesIn(root, {})
  -- The first few places are the pack's outer layers, where a change would hide all else.
  local place = places[math.max(random.int(1, #places), random.int(1, #places))]
  local parent, key, kind = place[1], place[2], random.int(1, 10)
  if kind <= 5 then
    parent[key] = anyValue(random, 2)
  elseif kind <= 7 then
    parent[key] = operator(random, 1, parent[key])
  elseif kind == 8 then
    parent[key] = copy(random.pick(places)[1])
  elseif kind == 9 then
    parent[type(key) == "number" and #parent + 1 or random.pick(KEYS)] = anyValue(random, 1)
  elseif type(key) == "number" then
    table.remove(parent, key)
  else
    parent[key] = nil
  end
  return root
end

return mutation
