-- Worlds with maps, for specs: spec/fixtures/cave.json, with anything laid over it.
local Encounters = require "talus.rules.encounters"
local Senses = require "talus.rules.senses"
local shell = require "spec.support.shell"
local talus = require "talus"

local cave = { PATH = "spec/fixtures/cave.json" }

local files = { ["cave.json"] = shell.read(cave.PATH) }

function cave.pack(overlay, dialect) return (dialect or talus.dsl).content.parse(files, { overlay = overlay or {} }) end

cave.PACK = cave.pack()

local KINDS = { H = "hero", r = "rat", a = "archer", s = "sapper", g = "ghost", c = "coin", S = "statue" }

--- Holds the rows as the map "cave", with a creature on the floor at each letter of KINDS. The hero's id is `hero`, and
--- another's is its letter and a count. Returns the store and its state.
function cave.new(rows, options)
  options = options or {}
  options.content = options.content or cave.PACK
  local store, floors, counts = talus.createStore(options), {}, {}
  for y, row in ipairs(rows) do
    floors[y] = row:gsub("%a", ".")
  end
  store:dispatch(talus.world.actions.setMap("cave", floors))
  for y, row in ipairs(rows) do
    for x, letter in row:gmatch "()(%a)" do
      counts[letter] = (counts[letter] or 0) + 1
      local id = letter == "H" and "hero" or letter .. counts[letter]
      store:dispatch(
        talus.world.actions.spawn { id = id, from = KINDS[letter], party = letter == "H", position = { x, y, "cave" } }
      )
    end
  end
  return store, store:getState()
end

--- A store that can play the encounter `den`, with senses.
function cave.newDen(options)
  options = options or {}
  options.content, options.worldLog, options.slices = cave.PACK, Senses.worldLog, { Senses.slice }
  for i, slice in ipairs(Encounters.slices) do
    options.slices[i + 1] = slice
  end
  return talus.createStore(options)
end

--- The same after a round in which the hero has waited and watched.
function cave.playedDen(options)
  local store = cave.newDen(options)
  store:dispatch(Encounters.actions.start "den")
  store:dispatch(Senses.actions.watch("hero_1", 9))
  store:dispatch(Encounters.actions.playRound())
  store:dispatch(talus.actions.answer "wait")
  return store
end

function cave.position(state, id) return talus.toTable(state.world.entities[id].position) end

--- By id, the health that each has lost, if any.
function cave.wounds(state)
  local wounds = {}
  for id, entity in talus.pairs(state.world.entities) do
    wounds[id] = entity.res.hp < 10 and 10 - entity.res.hp or nil
  end
  return wounds
end

return cave
