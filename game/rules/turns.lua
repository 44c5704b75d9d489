-- The `game` slice: how a game starts, goes round and ends.
local Advancement = require "game.rules.advancement"
local Combat = require "game.rules.combat"
local Finale = require "game.rules.finale"
local Level = require "game.rules.level"
local Loot = require "talus.rules.loot"
local Map = require "game.rules.map"
local arrive = require "game.rules.arrival"
local commands = require "game.rules.commands"
local descend = require "game.rules.descent"
local geometry = require "game.rules.geometry"
local monstersTurn = require "game.rules.monsters"
local talus = require "talus"

local HERO, World, later = Level.HERO, talus.world.actions, talus.actions.later

---@type talus.ThunkFunction
local function look(dispatch, getState) dispatch { type = "map/see", cells = Level.sight(getState()) } end

---@type talus.ThunkFunction
local function endTurn(dispatch, getState)
  if getState().game.status ~= "playing" then return end
  dispatch(monstersTurn)
  dispatch(talus.actions.tick())
  dispatch(look)
end

---@type table<string, talus.Reaction>
local thunks = {}

for name, command in pairs(commands) do
  thunks["game/" .. name] = function(dispatch, getState, action)
    local state = getState()
    if state.game.status ~= "playing" or state.dialogue.id then return false, "busy", "Not now" end
    local isDone, reason, sentence = command(dispatch, state, action)
    if not isDone then return false, reason, sentence end
    dispatch(later(endTurn)) -- After the reactions to what the hero did, so that the dead don't act.
    return true
  end
end

thunks["game/attempt"] = function(dispatch, getState, action)
  return Finale.attempt(dispatch, getState(), action.intention)
end

thunks["game/start"] = function(dispatch, getState, action)
  local state = getState()
  local kit = talus.content.entry(state, "monsters", "surveyor").kit or {}
  dispatch(talus.actions.reseed(action.seed))
  dispatch(World.spawn { id = HERO, from = "surveyor", party = true, inventory = kit })
  for item in talus.pairs(kit) do
    dispatch(World.equip(HERO, item)) -- What has no slot is refused, and stays in the bag.
  end
  descend(dispatch, state, 1)
  dispatch(look)
end

thunks["game/whisk"] = function(dispatch, getState, action)
  local state, free = getState(), {}
  local terrain = Map.terrain(state)
  for x, y in geometry.distances(state.map.tiles, state.level.cells[action.id]):cells() do
    local cell = geometry.cell(terrain.width, x, y)
    if not state.level.occupants[cell] and terrain.tiles[cell] == geometry.FLOOR then free[#free + 1] = cell end
  end
  if not free[1] then return end
  table.sort(free)
  dispatch { type = "level/put", id = action.id, cell = talus.random.pick(free) }
  if action.id == HERO then arrive(dispatch, state, state.level.cells.hero) end
end

---@type talus.Reaction
local function onDeath(dispatch, getState, event)
  local state, id = getState(), event.data.target
  if id == HERO then
    local killer = state.world.entities[event.data.source]
    local cause = killer and killer ~= state.world.entities[HERO] and Combat.inSentence(killer.name) or "the mine"
    dispatch { type = "game/end", status = "lost", cause = cause }
    return
  end
  local kind = Level.kindOf(state, id)
  if kind.loot then dispatch(Loot.actions.roll(kind.loot, HERO)) end
  dispatch(World.despawn(id))
  dispatch { type = "game/slew", experience = kind.experience }
  if state.world.entities[HERO].alive then Advancement.catchUp(dispatch, state) end
end

---All noise is the hero's doing.
---@type talus.Reaction
local function onNoise(dispatch, getState, event)
  local state = getState()
  for id, cell in talus.pairs(state.level.cells) do
    if id ~= HERO and Level.distance(state, cell) <= event.data.loudness then
      dispatch { type = "level/wake", id = id }
    end
  end
end

return talus.slice {
  name = "game",
  initial = { status = "new", experience = 0, slain = 0 },
  on = {
    ["game/start"] = function(game, action)
      game.status, game.seed, game.isPractice = "playing", action.seed, action.isPractice
    end,
    ["game/slew"] = function(game, action)
      game.experience, game.slain = game.experience + action.experience, game.slain + 1
    end,
    ["game/end"] = function(game, action)
      game.status, game.cause = action.status, action.cause
    end,
  },
  thunks = thunks,
  onEvent = { ["world/died"] = onDeath, ["world/noise"] = onNoise },
}
