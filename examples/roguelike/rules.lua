-- The Root Cellar: go down two floors, and out by the last stairs.
local Abilities = require "talus.rules.abilities"
local Senses = require "talus.rules.senses"
local Turns = require "talus.rules.turns"
local enterFloor = require "floors"
local talus = require "talus"

local World, find, resolve = talus.world.actions, talus.world.selectors, talus.actions.resolve
local LAST_FLOOR, LAMP = 2, 7
local STEPS = {
  north = { 0, -1 },
  south = { 0, 1 },
  east = { 1, 0 },
  west = { -1, 0 },
  northeast = { 1, -1 },
  northwest = { -1, -1 },
  southeast = { 1, 1 },
  southwest = { -1, 1 },
}

local Cellar = { TURN = { type = "cellar/turn" } }

---@param state table
---@return "won"|"lost"|nil
function Cellar.ending(state)
  return state.world.memory.won and "won" or not find.living(state, "hero") and "lost" or nil
end

---What the hero can do, as an action by each name. A step into a monster is a blow.
---@param state table
---@return table<string, talus.Dispatchable>
local function optionsOf(state)
  local at, options, targets = state.world.entities.hero.position, {}, {}
  options.wait = talus.thunk("cellar/wait", function() end)
  for name, step in pairs(STEPS) do
    local to = { at[1] + step[1], at[2] + step[2], at[3] }
    local obstacle, id = find.obstacleAt(state, to)
    options[name] = not obstacle and World.move("hero", to)
      or obstacle == "occupied" and Abilities.actions.use("hero", "spade", id)
      or nil
  end
  for _, id in ipairs(Senses.selectors.visible(state, "hero")) do
    if find.living(state, id) and Abilities.selectors.canUse(state, "hero", "grenade", id) then
      table.insert(targets, id)
    end
  end
  options.throw = targets[1]
    and function(dispatch)
      dispatch(Abilities.actions.use("hero", "grenade", talus.choose("hero", targets, { name = "target" })))
    end
  return options
end

---@param dispatch talus.Dispatch
---@param state table
local function arrive(dispatch, state)
  for _, id in ipairs(find.at(state, "hero")) do
    local gift = state.world.entities[id].components.gives
    if gift then
      dispatch(talus.dsl.actions.apply { { op = "adjustResource", target = "hero", resource = gift, amount = 1 } })
      dispatch(World.despawn(id))
    end
  end
  local floor = state.world.entities.hero.position[3]
  if find.terrainAt(state, "hero") ~= "stairs" then return end
  if floor == LAST_FLOOR then dispatch(World.remember "won") end
  if floor < LAST_FLOOR then enterFloor(dispatch, state, floor + 1) end
end

---The monsters act, each as often as its speed allows, until it is the hero's turn.
---@param dispatch talus.Dispatch
---@param state table
local function playMonsters(dispatch, state)
  while not Cellar.ending(state) do
    local id = dispatch(Turns.actions.next())
    if id == "hero" then return end
    dispatch(resolve(Abilities.actions.act(id)))
  end
end

local slice = talus.slice {
  name = "cellar",
  thunks = {
    ["cellar/start"] = function(dispatch, getState)
      dispatch(World.spawn { id = "hero", from = "gardener", party = true })
      dispatch(Senses.actions.watch("hero", LAMP))
      enterFloor(dispatch, getState(), 1)
      playMonsters(dispatch, getState())
    end,
    ["cellar/turn"] = function(dispatch, getState)
      local options = optionsOf(getState())
      dispatch(resolve(options[talus.choose("hero", talus.keys(options), { name = "act" })]))
      arrive(dispatch, getState())
      playMonsters(dispatch, getState())
    end,
  },
}

---@param pack talus.Pack
---@param options? { seed: integer?, history: integer? }
---@return talus.Store
function Cellar.createStore(pack, options)
  return talus.createStore {
    content = pack,
    strict = true,
    seed = options and options.seed,
    history = options and options.history,
    slices = { Abilities.slice, Senses.slice, Turns.slice, slice },
    -- The log has what the hero sees, but for steps.
    worldLog = function(state, line)
      return line.template ~= talus.world.templates.moved and Senses.worldLog(state, line)
    end,
  }
end

return Cellar
