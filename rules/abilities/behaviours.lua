-- The abilities that a monster's entry gives it, and its choice among them.
local talus = require "talus"
local targets = require "talus.rules.abilities.targets"

---@class Abilities.Monster
---@field known table<string, boolean> Its `abilities`, and those that its behaviours use.
---@field ranked table[] Its behaviours: highest priority first, and then as written.

-- A pack decides how many behaviours there are, so each costs steps. Otherwise a pack could hang the game.
local STEPS_PER_BEHAVIOUR = 64
local NONE = { known = {}, ranked = {} }
local byMonster = setmetatable({}, { __mode = "k" })

local behaviours = {}

---@param monster table
---@return Abilities.Monster
local function gather(monster)
  local known, ranked = {}, {}
  for _, ability in ipairs(monster.abilities or {}) do
    known[ability] = true
  end
  for i, behaviour in ipairs(monster.behaviour) do
    ranked[i], known[behaviour.use] = behaviour, true
  end
  talus.sort(ranked, function(a, b) return a.priority > b.priority end)
  return { known = known, ranked = ranked }
end

---@param state table
---@param id string
---@return Abilities.Monster
function behaviours.of(state, id)
  local entity = state.world.entities[id]
  local from = entity and entity.from
  local monster = from and talus.content.entry(state, "monsters", from)
  if not monster then return NONE end
  byMonster[monster] = byMonster[monster] or gather(monster)
  return byMonster[monster]
end

---@param state table
---@param id string
---@param target? string
---@param canUse function
---@param mayRoll boolean
---@return string? ability
---@return string? target
function behaviours.choose(state, id, target, canUse, mayRoll)
  if not (talus.sliceOf(state, "world").entities[id] or {}).alive then return nil end
  local bindings = { actor = id, target = target or targets.living(state, id, "allEnemies", 1)[1] }
  for _, behaviour in ipairs(behaviours.of(state, id).ranked) do
    talus.spend(STEPS_PER_BEHAVIOUR)
    local when = behaviour.when
    if
      (mayRoll or not (when and when.rolls))
      and canUse(state, id, behaviour.use, bindings.target)
      and talus.dsl.passes(when, bindings, state)
    then
      return behaviour.use, bindings.target
    end
  end
  return nil
end

return behaviours
