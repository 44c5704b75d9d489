-- The cost of reading one field of each of many things through views, over that of plain tables: one by one, or with
-- talus.pluck. The list is too long to have a mirror, so each step into it is a call into C.
-- Usage: lua5.4 walk.lua views|pluck, with Talus on the search paths.
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local THINGS, ROUNDS = 2000, 2000

local things = {}
for i = 1, THINGS do
  things[i] = { res = { hp = i } }
end
local store = talus.createStore { slices = { { name = "things", initial = things } } }

local WALKS = {
  views = "for i = 1, count do sum = sum + things[i].res.hp end",
  pluck = 'local hp = pluck(things, "res", "hp") for i = 1, count do sum = sum + hp[i] end',
}

-- Loaded for each side, so that a JIT compiles each on its own.
local TEMPLATE = [[
  local things, count, rounds, pluck = ...
  return function()
    local sum = 0
    for _ = 1, rounds do %s end
    assert(sum == rounds * count * (count + 1) / 2)
  end]]

local function walking(way, list) return load(TEMPLATE:format(WALKS[way]))(list, THINGS, ROUNDS, talus.pluck) end

print(("walk %.2f"):format(timing.ratio(walking(arg[1], store:getState().things), walking("views", things))))
