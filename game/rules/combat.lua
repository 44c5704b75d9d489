-- Attacks: an ability of the pack's, which lands on a task check.
local Abilities = require "talus.rules.abilities"
local Level = require "game.rules.level"
local Modifiers = require "talus.rules.modifiers"
local Skills = require "talus.rules.skills"
local talus = require "talus"

local ASLEEP, SHORT_RANGE = 2, 3

local logHit = talus.log.writer "{{who}} {{verb}} {{whom}}"
local logMiss = talus.log.writer "{{who}} misses {{whom}}"

local Combat = {}

---A name within a sentence.
---@param name string
---@return string
function Combat.inSentence(name) return (name:gsub("^The ", "the ")) end

---@param state table
---@param actor string
---@param ability table
---@return Skills.Modifier[]
local function ownModifiers(state, actor, ability)
  return Modifiers.selectors.forCheck(state, { actor = actor, skill = ability.skill })
end

---@param state table
---@param actor string
---@param ability table
---@param target string
---@return Skills.Modifier[]
local function situation(state, actor, ability, target)
  local list, evasion = {}, talus.world.selectors.stats(state, target).derived.evasion
  local monster = actor == Level.HERO and target or actor
  if evasion ~= 0 then list[#list + 1] = { label = "evasion", amount = -evasion } end
  if monster == target and not state.level.awake[target] then
    list[#list + 1] = { label = "asleep", amount = ASLEEP }
  end
  if math.min(Level.distance(state, state.level.cells[monster]), ability.range) > SHORT_RANGE then
    list[#list + 1] = { label = "far", amount = -1 }
  end
  return list
end

---What is added to the 2d6 of an attack, given the ability's entry.
---@type fun(state: table, actor: string, ability: table, target: string): Skills.Modifier[]
Combat.modifiers = Modifiers.combine(ownModifiers, situation)

---Only the attack, with no turn after it. Returns as `Abilities.actions.use` does.
---@param actor string
---@param ability string
---@param target string
---@return talus.Thunk
function Combat.attack(actor, ability, target)
  return talus.thunk("game/attack", function(dispatch, getState)
    local state = getState()
    local entry, entities = talus.content.entry(state, "abilities", ability) or {}, state.world.entities
    local who, whom = entities[actor].name, Combat.inSentence(entities[target].name)
    local function hit()
      logHit(who, entry.verb, whom)
      return { success = true }
    end
    local check = entry.skill
      and Skills.actions.taskCheck(
        Combat.modifiers(state, actor, entry, target),
        hit,
        function() logMiss(who, whom) end
      )
    return dispatch(Abilities.actions.use(actor, ability, target, { check = check or hit }))
  end)
end

---@class game.Prospect
---@field hit number The chance of any damage.
---@field kill number
---@field least integer Damage, on a hit; 0 if nothing can hit.
---@field most integer

---The exact odds of something that the hero may do to a foe, from playing it on every fall of the dice.
---@param store talus.Store
---@param action talus.Dispatchable
---@param target string
---@return game.Prospect
function Combat.prospect(store, action, target)
  local health = store:getState().world.entities[target].res.health
  local odds = store:odds(action, function(state)
    local entity = state.world.entities[target]
    return health - (entity and entity.res.health or 0)
  end, { maxRuns = 5000 })
  local values = odds.values
  return {
    hit = math.max(0, 1 - (odds.p[0] or 0) - odds.residual),
    kill = odds.p[health] or 0,
    least = values[1] == 0 and values[2] or values[1],
    most = values[#values],
  }
end

return Combat
