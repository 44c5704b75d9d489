-- What a monster knows, and which of it it picks.
local common = require "talus.rules.common"
local talus = require "talus"
local targets = require "talus.rules.abilities.targets"

---@class Abilities.Repertoire
---@field known table<string, boolean> Its `abilities`, and those that its behaviours use.
---@field behaviours table[] Highest priority first, and then as written.

local NONE = { known = {}, behaviours = {} }
local byMonster = setmetatable({}, { __mode = "k" })

local monsters = {}

---@param monster table
---@return Abilities.Repertoire
local function gather(monster)
  local known, behaviours = {}, {}
  for _, ability in ipairs(monster.abilities or {}) do
    known[ability] = true
  end
  for i, behaviour in ipairs(monster.behaviour) do
    behaviours[i], known[behaviour.use] = behaviour, true
  end
  talus.sort(behaviours, function(a, b) return a.priority > b.priority end)
  return { known = known, behaviours = behaviours }
end

---@param state table
---@param id string
---@return Abilities.Repertoire
function monsters.repertoire(state, id)
  local entity = state.world.entities[id]
  local from = entity and entity.from
  local monster = from and common.find(state, "monsters", from)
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
function monsters.choose(state, id, target, canUse, mayRoll)
  if not (common.slice(state, "world").entities[id] or {}).alive then return nil end
  local bindings = { actor = id, target = target or targets.living(state, id, "allEnemies", 1)[1] }
  for _, behaviour in ipairs(monsters.repertoire(state, id).behaviours) do
    common.spendOn(4)
    local when = behaviour.when
    if
      (mayRoll or not (when and when.rolls))
      and canUse(state, id, behaviour.use, bindings.target)
      and common.passes(when, bindings, state)
    then
      return behaviour.use, bindings.target
    end
  end
  return nil
end

return monsters
