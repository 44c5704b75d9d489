-- What the player can do with a turn. Each returns true; or false, a reason and a sentence.
local Abilities = require "talus.rules.abilities"
local Combat = require "game.rules.combat"
local Dialogue = require "talus.rules.dialogue"
local Doors = require "game.rules.doors"
local Finale = require "game.rules.finale"
local Level = require "game.rules.level"
local Map = require "game.rules.map"
local arrive = require "game.rules.arrival"
local descend = require "game.rules.descent"
local geometry = require "game.rules.geometry"
local talus = require "talus"

local HERO, World, entry = Level.HERO, talus.world.actions, talus.content.entry
local SHARE_HEALED_ON_THE_STAIRS = 0.5

local logStruggle = talus.log.writer "{{who}} struggles"
local logUse = talus.log.writer "{{who}} uses the {{what}}"
local logEquip = talus.log.writer "{{who}} takes up the {{what}}"

---@alias game.Command fun(dispatch: talus.Dispatch, state: table, action: talus.Action): boolean, string?, string?

---@type table<string, game.Command>
local commands = {}

---@param state table
---@param target? string
---@param range integer
---@return boolean
local function isInReach(state, target, range)
  for _, foe in ipairs(Level.foes(state)) do
    if foe.id == target then return foe.distance <= range end
  end
  return false
end

function commands.wait() return true end

function commands.move(dispatch, state, action)
  if math.max(math.abs(action.dx), math.abs(action.dy)) ~= 1 then return false, "too_far", "That is not one step" end
  local terrain = Map.terrain(state)
  local cell = state.level.cells.hero + action.dy * terrain.width + action.dx
  local other, tile = state.level.occupants[cell], terrain.tiles[cell]
  local dialogue = other and Level.kindOf(state, other).dialogue
  if dialogue then return dispatch(Dialogue.actions.begin(dialogue, HERO, other)) end
  if other then return commands.use(dispatch, state, { type = "game/use", ability = "strike", target = other }) end
  if tile == geometry.LOCKED then return false, "locked", "The door is locked" end
  if tile == geometry.ROCK then return false, "solid", "That is solid salt" end
  if Level.isPinned(state, HERO) then
    logStruggle(state.world.entities[HERO].name)
  else
    Level.step(dispatch, terrain, HERO, cell)
    arrive(dispatch, state, cell)
  end
  return true
end

function commands.use(dispatch, state, action)
  local ability = entry(state, "abilities", action.ability)
  if not ability or ability.targeting ~= "single" then return dispatch(Abilities.actions.use(HERO, action.ability)) end
  if not isInReach(state, action.target, ability.range) then return false, "no_target", "No foe is in reach" end
  local isUsed, reason, sentence = dispatch(Combat.attack(HERO, action.ability, action.target))
  if not isUsed then return false, reason, sentence end
  dispatch { type = "level/wake", id = action.target }
  return true
end

function commands.useItem(dispatch, state, action)
  local item, who = entry(state, "items", action.item), state.world.entities[HERO].name
  if not item or not state.world.inventory[HERO][item.id] then return false, "not_carried", "You have none" end
  if item.slot then
    if state.world.equipment[HERO][item.slot] == item.id then return false, "in_use", "That is in use already" end
    logEquip(who, item.name or item.id)
    return dispatch(World.equip(HERO, item.id))
  end
  if not item.onUse then return false, "unusable", "That is not for using here" end
  if item.range and not isInReach(state, action.target, item.range) then
    return false, "no_target", "No foe is in reach"
  end
  logUse(who, item.name or item.id)
  return dispatch(Abilities.actions.useItem(HERO, item.id, item.range and action.target or nil))
end

function commands.unlock(dispatch, state, action) return Doors.try(dispatch, state, action.way) end

function commands.descend(dispatch, state)
  local level = state.level
  if level.cells.hero ~= level.wayOn then return false, "no_stairs", "The way on is not here" end
  local scene = Level.floorAt(state, level.depth).scene
  if scene then
    dispatch { type = "game/end", status = "scene" }
    return dispatch(Finale.story.actions.begin(scene))
  end
  local most = talus.world.selectors.stats(state, HERO).max
  dispatch(talus.dsl.actions.apply {
    { op = "heal", target = HERO, amount = math.floor(most.health * SHARE_HEALED_ON_THE_STAIRS) },
    { op = "adjustResource", target = HERO, resource = "oil", amount = most.oil },
  })
  dispatch(Doors.renew)
  descend(dispatch, state, level.depth + 1)
  return true
end

return commands
