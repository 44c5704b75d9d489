-- A strongroom's door is a 3d6 goal. Each way through can be tried once, so no door is opened by patience.
local Challenge = require "talus.rules.challenge"
local Level = require "game.rules.level"
local Map = require "game.rules.map"
local geometry = require "game.rules.geometry"
local talus = require "talus"

local HERO, GOAL = Level.HERO, "door"

---@class game.Way
---@field id string
---@field name string
---@field worked string
---@field failed? string
---@field item? string It is needed, and used up.
---@field helps? string An attribute of the world's.
---@field cost? table[] Intents, whatever comes of it.
---@field roll table The fields of the approach.

---@type game.Way[]
local WAYS = {
  {
    id = "pick",
    name = "Pick the lock",
    helps = "wits",
    roll = { skill = "lockwork", costlyMargin = 1 },
    worked = "The last ward gives",
    failed = "Salt has seized the wards",
  },
  {
    id = "force",
    name = "Shoulder it, loudly",
    helps = "brawn",
    roll = { attribute = "st", modifier = -2 },
    cost = { { op = "noise", sense = "hearing", loudness = 14 } },
    worked = "The hinges tear out of the salt",
    failed = "The door booms like a drum, and holds",
  },
  {
    id = "vitriol",
    name = "Pour in vitriol",
    item = "vitriol",
    roll = { attribute = "dx", modifier = 3 },
    worked = "The bolt fizzes away",
    failed = "The vitriol runs out under the door",
  },
  {
    id = "key",
    name = "Use an iron key",
    item = "iron_key",
    roll = { automatic = true },
    worked = "The key turns, and stays in the lock",
  },
}

---@param way game.Way
---@return table
local function approachOf(way)
  local approach = talus.toTable(way.roll)
  -- There is one goal, which is advanced at each floor; so opening a door must not complete it.
  approach.id, approach.name, approach.completesChallenge = way.id, way.name, false
  approach.blockedReason = way.item
    and function(context) return not context.state.world.inventory[HERO][way.item] and "no-item" or nil end
  approach.modifierFor = way.helps
    and function(context) return math.floor(context.state.world.entities[HERO].attr[way.helps] or 0) end
  function approach.apply(context, result)
    context.dispatch(talus.log.actions.add(result.achieved and way.worked or way.failed or way.worked))
    local price = way.item and { { op = "removeItem", target = HERO, item = way.item } } or way.cost or {}
    context.dispatch(talus.dsl.actions.apply(price, HERO))
    if result.achieved then
      context.dispatch { type = "map/change", cell = context.state.level.door, tile = geometry.OPEN }
    end
  end
  return approach
end

local approaches, attempts = {}, {}
for i, way in ipairs(WAYS) do
  approaches[i], attempts[i] = approachOf(way), { profile = HERO, challenge = GOAL, approach = way.id }
end

local rpg = Challenge.define {
  skills = { { id = "lockwork", attribute = "dx", difficulty = 2 } },
  profiles = { { id = HERO, actor = HERO, skills = { { skill = "lockwork", points = 1 } } } },
  challenges = { { id = GOAL, approaches = approaches } },
  attempts = attempts,
}

local Doors = { slice = rpg.slice, renew = rpg.actions.advance(GOAL) }

---@param state table
---@return boolean
function Doors.isLocked(state)
  return state.level.door ~= nil and Map.terrain(state).tiles[state.level.door] == geometry.LOCKED
end

---Each way, with its exact chance; or with none, and why.
---@param state table
---@return { id: string, name: string, chance: number?, why: string? }[]
function Doors.ways(state)
  local list = {}
  for i, way in ipairs(WAYS) do
    local assessment = rpg.selectors.assess(state, HERO, GOAL, way.id)
    local odds = assessment.odds
    local why = assessment.status == "settled" and "tried"
      or assessment.reason == "no-item" and "you have none"
      or assessment.reason
    list[i] = { id = way.id, name = way.name, chance = odds and odds.achieved / odds.total, why = why }
  end
  return list
end

---@param dispatch talus.Dispatch
---@param state table
---@param way string
---@return boolean, string?, string?
function Doors.try(dispatch, state, way)
  if not Doors.isLocked(state) or Level.distance(state, state.level.door) > 1 then
    return false, "no_door", "There is no locked door here"
  end
  if dispatch(rpg.actions.resolve(HERO, GOAL, way)).status == "resolved" then return true end
  return false, "blocked", "That can't be tried"
end

return Doors
