-- The cost of reading one field of each of many things through views, over that of plain tables. The
-- list is too long to have a mirror, so each step into it is a call into C.
-- Usage: lua5.4 walk.lua, with Talus on the search paths.
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local THINGS, ROUNDS = 2000, 500

local things = {}
for i = 1, THINGS do
  things[i] = { res = { hp = i } }
end
local store = talus.createStore { slices = { { name = "things", initial = things } } }

-- Loaded twice, so that a JIT compiles each side on its own.
local WALK = [[
  local things, count, rounds = ...
  return function()
    local sum = 0
    for _ = 1, rounds do
      for i = 1, count do sum = sum + things[i].res.hp end
    end
    assert(sum == rounds * count * (count + 1) / 2)
  end]]

local function walking(list) return load(WALK)(list, THINGS, ROUNDS) end

print(("walk %.2f"):format(timing.ratio(walking(store:getState().things), walking(things))))
