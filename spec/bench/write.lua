-- Prints the cost of writes to a table of 40,000 keys, over that for one of 400.
local talus = require "talus"

local WRITES, ROUNDS = 100000, 7

local function writer(size)
  local initial = {}
  for i = 1, size do
    initial["key" .. i] = 0
  end
  local function write(s, action)
    s.key200 = s.key200 + 1
    s[action.n], s[action.n - 1] = true, nil
  end
  local store = talus.createStore { slices = { { name = "s", initial = initial, on = { write = write } } } }
  local s = store:getState().s
  return function()
    collectgarbage()
    local start, before = os.clock(), s.key200
    for n = before + 1, before + WRITES do
      store:dispatch { type = "write", n = n }
    end
    assert(s.key200 == before + WRITES and s[s.key200] and not s[s.key200 - 1])
    return os.clock() - start
  end
end

local large, small, ratios = writer(40000), writer(400), {}
for round = 1, ROUNDS do
  ratios[round] = large() / small()
end
table.sort(ratios)
print(("write %.2f"):format(ratios[(ROUNDS + 1) / 2]))
