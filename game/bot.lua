-- A fair but plain player: it acts on what the hero has seen, clears each floor, and never runs away.
local Abilities = require "talus.rules.abilities"
local Dialogue = require "talus.rules.dialogue"
local Doors = require "game.rules.doors"
local Finale = require "game.rules.finale"
local Game = require "game.rules"
local Level = require "game.rules.level"
local geometry = require "game.rules.geometry"
local talus = require "talus"
local travel = require "game.travel"

local HERO, actions, entry = Level.HERO, Game.actions, talus.content.entry

-- What it says to the trader: the first of these that it can.
local SAYINGS = { "errand", "accept", "tags", "back", "trade", "tonic", "pasty", "leave" }
local LOW_HEALTH, WORTH_OIL, WORTH_A_CAP = 0.4, 8, 15
local FULL_HEALTH, AS_HERO = talus.dsl.expression { ref = "actor.max.health" }, { actor = HERO }

---@class game.BotMemory
---@field path? integer[]
---@field isCurious? boolean The path is to something unseen, or to a find.
---@field met table<string, true>

---@param store talus.Store
---@return talus.Action
local function inScene(store)
  local best, most = "", -1
  for _, choice in ipairs(Finale.choices(store)) do
    local chance = 1 - (choice.p.complication or 0)
    if chance > most then
      best, most = choice.id, chance
    end
  end
  return actions.attempt(best)
end

---@param state table
---@return talus.Action
local function inTalk(state)
  for _, option in ipairs(SAYINGS) do
    if Dialogue.selectors.canChoose(state, option) then return actions.choose(option) end
  end
  return actions.leave()
end

---The first item in the bag that is better than what is in its slot.
---@type fun(state: table): string?
local betterGear = talus.createSelector(function(state)
  for id in talus.pairs(state.world.inventory[HERO]) do
    local item = entry(state, "items", id) --[[@as table]]
    local worn = item.slot and state.world.equipment[HERO][item.slot]
    if item.slot and (not worn or entry(state, "items", worn).grade < item.grade) then return id end
  end
end)

---@param state table
---@param isInDanger boolean
---@return talus.Action?
local function useSupplies(state, isInDanger)
  local bag, levels = state.world.inventory[HERO], state.world.entities[HERO].res
  local cure = isInDanger and bag.tonic and "tonic" or bag.pasty and "pasty" or bag.tonic and "tonic"
  if cure and levels.health <= LOW_HEALTH * FULL_HEALTH:evaluate(AS_HERO, state) then return actions.useItem(cure) end
  if isInDanger then return nil end
  if bag.lamp_oil and levels.oil == 0 then return actions.useItem "lamp_oil" end
  local gear = betterGear(state)
  return gear and actions.useItem(gear)
end

---@param state table
---@param foe { id: string, distance: integer }
---@return talus.Action?
local function attack(state, foe)
  local function can(ability)
    return foe.distance <= entry(state, "abilities", ability).range
      and Abilities.selectors.canUse(state, HERO, ability, foe.id)
  end
  local health = state.world.entities[foe.id].res.health
  if
    health >= WORTH_A_CAP
    and state.world.inventory[HERO].blasting_cap
    and foe.distance <= entry(state, "items", "blasting_cap").range
  then
    return actions.useItem("blasting_cap", foe.id)
  end
  if health >= WORTH_A_CAP and foe.distance == 2 and Abilities.selectors.canUse(state, HERO, "brace") then
    return actions.use "brace"
  end
  if health >= WORTH_OIL and not state.world.entities[foe.id].conditions.dazzled and can "glare" then
    return actions.use("glare", foe.id)
  end
  if foe.distance == 1 then return actions.use("strike", foe.id) end
  if can "sling" then return actions.use("sling", foe.id) end
end

---The likeliest way that costs nothing; then those that do.
---@param state table
---@return string?
local function wayThroughTheDoor(state)
  local seen = state.map.seen
  local isKnown = Doors.isLocked(state) and seen:get(geometry.place(seen.width, state.level.door))
  for _, way in ipairs(isKnown and Doors.ways(state) or {}) do
    if way.chance then return way.id end
  end
end

---@param state table
---@param memory game.BotMemory
---@return integer[]? path
local function planErrand(state, memory)
  local level, goals = state.level, {}
  for id, cell in talus.pairs(level.cells) do
    goals[cell] = Level.kindOf(state, id).dialogue and not memory.met[id]
  end
  local isDoorWorthTrying = wayThroughTheDoor(state)
  return travel.path(
    state,
    function(cell)
      return goals[cell] or isDoorWorthTrying and geometry.distance(state.map.tiles.width, cell, level.door) == 1
    end
  ) or travel.path(state, function(cell) return cell == level.wayOn end)
end

---@param state table
---@param memory game.BotMemory
---@return talus.Action
local function roam(state, memory)
  local level, isCurious = state.level, travel.curiosity(state)
  local way = level.door and Level.distance(state, level.door) == 1 and wayThroughTheDoor(state)
  if way then return actions.unlock(way) end
  local path = memory.path
  local step = path and path[#path]
  local isStale = not step or Level.distance(state, step) ~= 1 or (level.traps[step] or {}).isFound
  local goal = memory.isCurious and path and path[1]
  if isStale or goal and not isCurious(goal, geometry.place(state.map.tiles.width, goal)) then
    path = travel.path(state, isCurious)
    memory.isCurious = path ~= nil
    path = path or planErrand(state, memory)
    memory.path = path
  end
  if not path then return actions.wait() end
  if not path[1] then return level.cells.hero == level.wayOn and actions.descend() or actions.wait() end
  return travel.stepTo(state, table.remove(path))
end

---Gives a function that chooses the next action of one game.
---@param store talus.Store
---@return fun(): talus.Action
return function(store)
  local state, memory = store:getState(), { met = {} }
  return function()
    if state.game.status == "scene" then return inScene(store) end
    if state.dialogue.id then
      memory.met[state.dialogue.speaker] = true
      return inTalk(state)
    end
    local foe = Level.foes(state)[1]
    local action = useSupplies(state, foe ~= nil and foe.distance <= 2) or foe and attack(state, foe)
    if action then return action end
    local cell = foe and state.level.cells[foe.id]
    local path = foe and travel.path(state, function(other) return other == cell end)
    if path then
      memory.path, memory.isCurious = path, false
    end
    return roam(state, memory)
  end
end
