-- Changing bytes seldom leaves JSON whole, and so tries little but the reader. This swaps whole values
-- and keys, in three tries out of four.
local talus = require "talus"

local EDGES = {}
for edge in
  ([[0 -1 1 0.5 2 100 10000 1e9 4294967296 9007199254740992 -9007199254740992 1e308 5e-324 null true false
"" [] {} [null] "a.b" "\u0000" "é"]]):gmatch "%S+"
do
  EDGES[#EDGES + 1] = edge
end

local VALUES = { '^"[^"]*"', "^%b{}", "^%b[]", "^[%w.+-]+" }

--- The first value or key after a random place: where it starts and ends, and whether it is a key.
local function pickSpan(text, random)
  local _, before = text:find("[:,%[{]%s*", random.int(1, #text + 1))
  for _, pattern in ipairs(before and VALUES or {}) do
    local first, last = text:find(pattern, before + 1)
    if first then return first, last, text:find("^%s*:", last + 1) ~= nil end
  end
end

local function borrow(text, random, wantsKey)
  for _ = 1, 8 do
    local first, last, isKey = pickSpan(text, random)
    if first and (isKey or not wantsKey) then return text:sub(first, last) end
  end
end

return function(seeds)
  return function(text, seed)
    local random = talus.generator(seed)
    local first, last, isKey = pickSpan(text, random)
    if not first or random.chance(0.25) then return nil end
    local other = not isKey and random.chance(0.4) and random.pick(EDGES)
      or borrow(random.chance(0.5) and text or random.pick(seeds), random, isKey)
    return other and text:sub(1, first - 1) .. other .. text:sub(last + 1)
  end
end
