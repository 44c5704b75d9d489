local aiming = require "talus.rules.abilities.aiming"
local behaviours = require "talus.rules.abilities.behaviours"
local choice = require "talus.rules.abilities.choice"
local fields = require "talus.rules.abilities.fields"
local knowledge = require "talus.rules.abilities.knowledge"
local programs = require "talus.rules.abilities.programs"
local refusals = require "talus.rules.abilities.refusals"
local talus = require "talus"

-- A pack decides how many costs and cells there are, so each costs steps. Otherwise a pack could hang the game.
local STEPS_PER_COST, STEPS_PER_CELL = 32, 32

local DEPENDS_ON_CELL = { no_cell = true, range = true, sight = true, gate = true }

local living, observe = talus.world.selectors.living, talus.observe

local abilityOf, itemOf = fields.abilityOf, talus.content.memo(fields.item)

local selectors = { knows = knowledge.knows }

---Returns the ids of the abilities that the actor knows.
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

---Returns the ticks left of the actor's cooldown on an ability; 0 if it is ready.
---@param state table
---@param actor string
---@param ability string
---@return integer ticks Until it can be used again.
function selectors.cooldown(state, actor, ability)
  local record = talus.sliceOf(state, "abilities")[actor]
  local readyAt = record and record.readyAt[ability]
  return readyAt and math.max(0, readyAt - state.clock.turn) or 0
end

---Returns what an ability would cost the actor now. An ability that the pack lacks raises.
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

---Returns true if the actor can use the ability now; or false, a reason and a sentence. The reason is `absent`, `dead`,
---`unknown`, `no_target`, `no_cell`, `range`, `sight`, `gate`, `cooldown` or `cost`.
---@param state table
---@param actor string
---@param ability string
---@param target? talus.Where
---@return boolean, string?, string?
function selectors.canUse(state, actor, ability, target)
  local bindings = aiming.bindings(state, actor, abilityOf(state, ability), target)
  local linked = programs.refusal(state, ability)
  local refusal = linked.refusals[linked.program:evaluate(bindings, state)]
  if not refusal or refusal.reason ~= "dead" then talus.sliceOf(state, "abilities") end
  if refusal then return refusals.explain(state, actor, refusal) end
  return true
end

---Returns true if the actor can use the item now; or false, a reason and a sentence. The reason is `absent`, `dead`,
---`not_carried`, `unusable` or `no_target`.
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
---or `target` rolls is passed over, since looking draws no dice.
---The ability may instead be an item, `approach` or `retreat`, and then the third result says which kind.
---@type fun(state: table, id: string, target?: string): string?, talus.Where?, "item"|"move"|nil
selectors.choose = choice.withoutDice

---Returns whether an entity exists and has any behaviour for `act` to follow.
---@param state table
---@param id string
---@return boolean
function selectors.hasBehaviour(state, id)
  return talus.sliceOf(state, "world").entities[id] ~= nil and behaviours.of(state, id).ranked[1] ~= nil
end

---Returns an ability's `time`, which is 1 by default. An ability that the pack lacks raises.
---@param state table
---@param ability string
---@return number turns How long it takes, in an order by time.
function selectors.time(state, ability) return abilityOf(state, ability).time or 1 end

local MEMBERS = {}
for _, group in ipairs { "enemies", "allies", "all" } do
  MEMBERS[group] = talus.dsl.expression { select = group }
end

---@class Abilities.Option
---@field ability? string
---@field item? string
---@field targets? string[] In id order; nil if it takes none.
---@field needsCell? true

---@param state table
---@param actor string
---@param ability string
---@param most number
---@return talus.Place[]
local function findCells(state, actor, ability, most)
  local entry, list = abilityOf(state, ability), {}
  if entry.targeting ~= "cell" then return list end
  for cell in aiming.candidates(state, actor, entry) do
    talus.spend(STEPS_PER_CELL)
    local may, reason = selectors.canUse(state, actor, ability, cell)
    list[#list + 1] = may and cell or nil
    if #list == most or not may and not DEPENDS_ON_CELL[reason] then break end
  end
  return list
end

---The cells that the ability can be used on now, row by row.
---@param state table
---@param actor string
---@param ability string
---@return talus.Place[]
function selectors.cells(state, actor, ability) return findCells(state, actor, ability, math.huge) end

---@param state table
---@param actor string
---@param group string
---@param isAllowed fun(state: table, actor: string, id: string, target: string): boolean
---@param id string
---@return string[]
local function allowedTargets(state, actor, group, isAllowed, id)
  local list = {}
  for _, target in ipairs(MEMBERS[group]:evaluate({ actor = actor }, state)) do
    if isAllowed(state, actor, id, target) then list[#list + 1] = target end
  end
  return list
end

---All that the actor can do now: its abilities and then its items, each in id order.
---@param state table
---@param actor string
---@return Abilities.Option[]
function selectors.options(state, actor)
  local list = {}
  if not living(state, actor) then return list end
  for _, id in ipairs(selectors.known(state, actor)) do
    local entry = abilityOf(state, id)
    local targets = entry.targeting == "single"
        and allowedTargets(state, actor, entry.targets or "enemies", selectors.canUse, id)
      or nil
    local needsCell = findCells(state, actor, id, 1)[1] and true
    if needsCell or targets and targets[1] or not targets and selectors.canUse(state, actor, id) then
      list[#list + 1] = { ability = id, targets = targets, needsCell = needsCell }
    end
  end
  for id in talus.pairs(state.world.inventory[actor]) do
    local entry = talus.content.entry(state, "items", id)
    if entry and entry.onUse then
      local group = itemOf(state, entry).targets
      local targets = group and allowedTargets(state, actor, group, selectors.canUseItem, id)
      if not targets or targets[1] then list[#list + 1] = { item = id, targets = targets } end
    end
  end
  return list
end

-- These run several programs. Within `talus.observe`, those share one limit on steps.
for _, name in ipairs { "cells", "costs", "options" } do
  local selector = selectors[name]
  selectors[name] = function(...) return observe(selector, ...) end
end

return selectors
