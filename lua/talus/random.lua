-- Chance: cups of dice, and plain draws, from a store's streams or from a free generator.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local defined = require "talus.random.defined"
local native = require "talus.native"
local piles = require "talus.random.piles"

---Its functions may be called with a dot or a colon.
---@class talus.Random
---Returns a whole number from `low` to `high`, both included.
---@field int fun(low: integer, high: integer): integer
---Returns true with that probability. It draws nothing at or beyond 0 and 1.
---@field chance fun(probability: number): boolean
---Returns one item of a list, at random. An empty list raises.
---@field pick fun(list: any[]): any
---Returns a new list with the items in a random order.
---@field shuffle fun(list: any[]): any[]
---Draws `count` items from a list or a table of counts. Returns them as a list, and the rest in the pile's form.
---@field draw fun(pile: table, count: integer): any[], table
---Returns one entry, as likely as its share of the weight. It raises if the list is empty or every weight is 0.
---@field weighted fun(list: { weight: number }[]): any
---Parses dice notation, and returns a cup that draws from this stream or generator.
---@field dice fun(notation: string): talus.Cup

---@class talus.MainRandom: talus.Random
---Returns the drawing functions of a named stream: a separate sequence of the store's seed.
---@field stream fun(name: string): talus.Random
---Wraps a function that rolls, so that in exact odds a call of it branches once for each distinct result.
---@field define fun(fn: function): function

-- The core checks the stream's name.
local checkDiceOptions = checker.options("a cup's options", { { name = "stream", type = "any" } })

local draws =
  { int = native.int, chance = native.chance, dice = native.cup, shuffle = piles.shuffle, draw = piles.draw }

native.cupMethods.sorted = require "talus.random.hands"

local doubles = setmetatable({}, { __mode = "k" })

---@param cup talus.Cup
---@return talus.Cup
function native.cupMethods.doubled(cup)
  local source = native.cupSource(cup)
  doubles[cup] = doubles[cup] or native.cup(source, native.doubledNotation(cup))
  return doubles[cup]
end

---@param list any
---@return integer
local function checkFilled(list)
  local length = native.listLength(list, "what is chosen from")
  if length == 0 then native.raise("invalid_argument", "there is nothing to choose from: the list is empty") end
  return length
end

-- Looking for gaps in a plain list takes as long as the list, so a long one is searched only the first time.
-- Its length is then followed from that, and not with `#`, which differs between the VMs if there is a gap.
local LONGEST_SEARCHED = 32
local lengths, pickIfShort = setmetatable({}, { __mode = "k" }), native.pick

---@param list table
---@param length integer That it last had.
---@return integer
local function followLength(list, length)
  while list[length + 1] ~= nil do
    length = length + 1
  end
  while length > 0 and list[length] == nil do
    length = length - 1
  end
  return length > LONGEST_SEARCHED and length or checkFilled(list)
end

---@param source talus.Source
---@param list any[]
---@return any
function draws.pick(source, list)
  local item = pickIfShort(source, list, LONGEST_SEARCHED)
  if item ~= nil then return item end
  local length = lengths[list] and followLength(list, lengths[list]) or checkFilled(list)
  lengths[list] = length
  item = list[native.int(source, 1, length)]
  if item == nil then checkFilled(list) end
  return item
end

---@param source talus.Source
---@param list { weight: number }[]
---@return any
function draws.weighted(source, list)
  local weights, total = {}, 0.0
  for i = 1, checkFilled(list) do
    local entry = list[i]
    local weight = (type(entry) == "table" or native.isView(entry)) and entry.weight or nil
    if type(weight) ~= "number" or not (weight >= 0 and weight <= 2 ^ 53) then
      check.refuse(weight, "an entry's weight", "a number from 0 to 2^53", ("list[%d].weight"):format(i))
    end
    weights[i], total = weight, total + weight
  end
  if total == 0 then native.raise("invalid_argument", "there is nothing to choose from: every weight is 0") end
  return list[native.weighted(source, weights)]
end

---@param source talus.Source
---@return talus.Random
local function drawingFrom(source)
  local object = {}
  for name, draw in pairs(draws) do
    object[name] = function(first, second, third)
      if first == object then return draw(source, second, third) end
      return draw(source, first, second)
    end
  end
  return object
end

local mainSource = native.stream(nil)

local random = {}

random.main = drawingFrom(mainSource) --[[@as talus.MainRandom]]

---@type table<string, talus.Random>
local streams = setmetatable({}, { __mode = "v" })

---@param ... any
---@return talus.Random
function random.main.stream(...)
  local name = select(... == random.main and 2 or 1, ...)
  check.type(name, "string", "a stream's name")
  local stream = streams[name] or drawingFrom(native.stream(name))
  streams[name] = stream
  return stream
end

---@param ... any
---@return function
function random.main.define(...) return defined.define((select(... == random.main and 2 or 1, ...))) end

---What a policy is given. It draws for whichever policy is answering.
random.forPolicies = drawingFrom(native.policySource()) --[[@as talus.MainRandom]]

---Each question has dice of its own, so a policy needs no separate streams.
---@return talus.Random
function random.forPolicies.stream() return random.forPolicies end

---A generator outside any store, for cosmetics. It works anywhere, and is never rolled back.
---@param seed integer|string
---@return talus.Random
function random.generator(seed) return drawingFrom(native.generator(seed)) end

---Parses dice notation once, and returns a cup that rolls it. Bad notation raises here, with the column.
---@param notation string
---@param options? { stream: string? }
---@return talus.Cup
function random.dice(notation, options)
  if options == nil then return native.cup(mainSource, notation) end
  checkDiceOptions(options)
  return native.cup(native.stream(options.stream), notation)
end

return random
