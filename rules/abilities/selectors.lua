local behaviours = require "talus.rules.abilities.behaviours"
local talus = require "talus"
local targets = require "talus.rules.abilities.targets"

-- Two costs of 0.1 leave 0.09999999999999998 of 0.3, which must still pay for a third.
local ROUNDING_ERROR = 1e-12
-- A pack decides how many costs there are, so each costs steps. Otherwise a pack could hang the game.
local STEPS_PER_COST = 32

local living = talus.world.selectors.living

local selectors = {}

---@param state table
---@param actor string
---@param ability string
---@return boolean
function selectors.knows(state, actor, ability)
  local record = talus.sliceOf(state, "abilities")[actor]
  local known = record and record.known[ability]
  if known == nil then known = behaviours.of(state, actor).known[ability] end
  return known == true
end

---@param state table
---@param actor string
---@return string[] abilities In id order.
function selectors.known(state, actor)
  local record, all, list = talus.sliceOf(state, "abilities")[actor], {}, {}
  for _, known in ipairs { behaviours.of(state, actor).known, record and record.known } do
    for ability, isKnown in talus.pairs(known) do
      all[ability] = isKnown or nil
    end
  end
  for ability in talus.pairs(all) do
    if talus.content.entry(state, "abilities", ability) then list[#list + 1] = ability end
  end
  return list
end

---@param state table
---@param actor string
---@param ability string
---@return integer ticks Until it can be used again.
function selectors.cooldown(state, actor, ability)
  local record = talus.sliceOf(state, "abilities")[actor]
  local readyAt = record and record.readyAt[ability]
  return readyAt and math.max(0, readyAt - state.clock.turn) or 0
end

---@param state table
---@param actor string
---@param ability string
---@return table<string, number> amounts By resource.
function selectors.costs(state, actor, ability)
  local amounts = {}
  for resource, cost in talus.pairs(talus.content.get(state, "abilities", ability).costs or {}) do
    talus.spend(STEPS_PER_COST)
    amounts[resource] = talus.dsl.amount(cost, { actor = actor }, state)
  end
  return amounts
end

---@param state table
---@param actor string
---@param ability string
---@return table? resource The first that the actor has too little of.
local function shortfall(state, actor, ability)
  for id, amount in talus.pairs(selectors.costs(state, actor, ability)) do
    local resource = talus.content.get(state, "resources", id)
    local min = talus.dsl.amount(resource.min or 0, { actor = actor }, state)
    if state.world.entities[actor].res[id] - amount < min - ROUNDING_ERROR then return resource end
  end
end

---A gate that reads its target must hold for one of those that the ability reaches.
---@param state table
---@param actor string
---@param entry table
---@param chosen? string
---@return boolean
local function passesGate(state, actor, entry, chosen)
  local gate = entry.when
  if not gate then return true end
  if entry.targeting == "none" or not gate.needsTarget then
    return talus.dsl.passes(gate, { actor = actor, target = entry.targeting == "self" and actor or chosen }, state)
  end
  for _, target in ipairs(targets.of(state, actor, entry.targeting, chosen)) do
    if gate:evaluate({ actor = actor, target = target }, state) then return true end
  end
  return false
end

---True; or false, a reason and a sentence. The reason is `absent`, `dead`, `unknown`, `no_target`,
---`gate`, `cooldown` or `cost`.
---@param state table
---@param actor string
---@param ability string
---@param target? string
---@return boolean, string?, string?
function selectors.canUse(state, actor, ability, target)
  local entry = talus.content.get(state, "abilities", ability)
  local name = entry.name or entry.id
  local user, reason, sentence = living(state, actor)
  if not user then return false, reason, sentence end
  if not selectors.knows(state, actor, ability) then
    return false, "unknown", ("%s does not know %s"):format(user.name, name)
  end
  if entry.targeting == "single" and not living(state, target) then
    return false, "no_target", name .. " needs a living target"
  end
  if not passesGate(state, actor, entry, target) then return false, "gate", name .. " can't be used now" end
  if entry.cooldown ~= 0 and selectors.cooldown(state, actor, ability) > 0 then
    return false, "cooldown", name .. " is not ready yet"
  end
  local resource = entry.costs and shortfall(state, actor, ability)
  if resource then return false, "cost", ("%s needs more %s"):format(name, resource.name or resource.id) end
  return true
end

---As `canUse`. The reason is `absent`, `dead`, `not_carried`, `unusable` or `no_target`.
---@param state table
---@param actor string
---@param item string
---@param target? string
---@return boolean, string?, string?
function selectors.canUseItem(state, actor, item, target)
  local entry = talus.content.get(state, "items", item)
  local name = entry.name or entry.id
  local user, reason, sentence = living(state, actor)
  if not user then return false, reason, sentence end
  if not state.world.inventory[actor][item] then
    return false, "not_carried", ("%s has no %s"):format(user.name, name)
  end
  if not entry.onUse then return false, "unusable", name .. " can't be used" end
  if not living(state, target or actor) then return false, "no_target", name .. " needs a living target" end
  return true
end

---The ability that `act` would use, and its target; nil if there is none. A behaviour whose `when`
---rolls is passed over, since looking draws no dice.
---@param state table
---@param id string
---@param target? string
---@return string? ability
---@return string? target
function selectors.choose(state, id, target) return behaviours.choose(state, id, target, selectors.canUse, false) end

-- These run several programs. Within `talus.observe`, those share one limit on steps.
for _, name in ipairs { "costs", "canUse", "choose" } do
  local selector = selectors[name]
  selectors[name] = function(...) return talus.observe(selector, ...) end
end

return selectors
