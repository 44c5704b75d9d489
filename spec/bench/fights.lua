-- The cost of one thing in a crowd of 10,000 creatures, over its cost among 10.
-- Usage: lua5.4 fights.lua rounds|time|before, with Talus on the search paths.
local Turns = require "talus.rules.turns"
local talus = require "talus"
local timing = dofile "spec/bench/timing.lua"

local B, World = talus.dsl.build, talus.world.actions
local TIMES = 30000

local function changing(as, by)
  return { before = "damage", as = as, set = { amount = B.add(B.ref "intent.amount", by) } }
end

local content = talus.content.parse {
  ["crowd.json"] = {
    rules = { vitalResource = "hp", resources = { { id = "hp", max = 1000000 } } },
    content = { monsters = { { id = "brute", traits = { changing("source", 2), changing("target", -1) } } } },
  },
}

local function crowd(size)
  local store = talus.createStore { content = content, slices = { Turns.slice } }
  for i = 1, size do
    store:dispatch(World.spawn { id = "c" .. i, from = "brute" })
  end
  return store
end

--- Creatures join in no order of initiative, and by time they have seven speeds.
local function turns(size, isByTime)
  local store = crowd(size)
  for i = 1, size do
    store:dispatch(
      Turns.actions.join("c" .. i, { initiative = i * 7919 % 20, speed = isByTime and 1 + i % 7 / 7 or nil })
    )
  end
  local nextTurn = Turns.actions.next()
  return function()
    for _ = 1, TIMES do
      assert(store:dispatch(nextTurn))
    end
  end
end

local WORKLOADS = {}

function WORKLOADS.rounds(size) return turns(size, false) end

function WORKLOADS.time(size) return turns(size, true) end

function WORKLOADS.before(size)
  local store = crowd(size)
  local blow = talus.dsl.actions.apply({ { op = "damage", target = "c7", amount = 1 } }, "c3")
  local victim = store:getState().world.entities.c7
  return function()
    local hp = victim.res.hp
    for _ = 1, TIMES do
      store:dispatch(blow)
    end
    assert(victim.res.hp == hp - 2 * TIMES)
  end
end

local workload = WORKLOADS[arg[1]]
print(("%s %.4f"):format(arg[1], timing.ratio(workload(10000), workload(10))))
