local actions = require "talus.rules.abilities.actions"
local aiming = require "talus.rules.abilities.aiming"
local behaviours = require "talus.rules.abilities.behaviours"
local choice = require "talus.rules.abilities.choice"
local fields = require "talus.rules.abilities.fields"
local internal = require "talus.rules.abilities.internal_types"
local programs = require "talus.rules.abilities.programs"
local refusals = require "talus.rules.abilities.refusals"
local selectors = require "talus.rules.abilities.selectors"
local talus = require "talus"
local types = require "talus.rules.abilities.types"

local apply, run, emit = talus.dsl.actions.apply, talus.dsl.actions.run, talus.actions.emit
local living = talus.world.selectors.living
local abilityOf = fields.abilityOf
local whole, aroundCheck, type = programs.use, programs.useAroundCheck, type

---@param dispatch talus.Dispatch
---@param getState talus.GetState
---@param action talus.Action
---@param isGranted? true
---@return boolean, any, string?
local function use(dispatch, getState, action, isGranted)
  local state, actor, target, check = getState(), action.actor, action.target, action.check
  local linked, bindings = (check and aroundCheck or whole)(state, action.ability), nil
  -- Most uses bind only two ids, which need no table.
  if isGranted or linked.takesCell or type(actor) ~= "string" or target ~= nil and type(target) ~= "string" then
    bindings = aiming.bindings(state, actor, abilityOf(state, action.ability), target)
    bindings.isGranted, target = isGranted, nil
  end
  local _, result = dispatch(linked.first, bindings or actor, target)
  local refusal = result and linked.refusals[result]
  if refusal then return refusals.explain(state, actor, refusal) end
  if not check then return true, result end

  local checked = dispatch(check)
  if not ((type(checked) == "table" or talus.isView(checked)) and checked.success) then return true, checked end
  if result then
    bindings = bindings or { actor = actor, target = target }
    bindings.reached, target = result, nil
  end
  dispatch(linked.second, bindings or actor, target)
  return true, checked
end

---@type talus.Reaction
local function useItem(dispatch, getState, action)
  local state, actor, target = getState(), action.actor, action.target or action.actor
  local may, reason, sentence = selectors.canUseItem(state, actor, action.item, target)
  if not may then return false, reason, sentence end
  local entry = talus.content.get(state, "items", action.item)
  dispatch(run(programs.logUse, { actor = actor, what = entry.name or entry.id }))
  dispatch(emit(types.ITEM_USED, { source = actor, item = entry.id, target = target }))
  dispatch(run(entry.onUse, { actor = actor, target = target }))
  if entry.consumable then dispatch(apply({ { op = "removeItem", target = actor, item = entry.id } }, actor)) end
  return true
end

local HAS_ENEMY = talus.dsl.predicate { test = { select = "enemies" } }

---@type talus.Reaction
local function act(dispatch, getState, action)
  local state = getState()
  local monster, reason, sentence = living(state, action.actor)
  if not monster then return false, reason, sentence end
  local ability, target, kind = choice.withDice(state, action.actor, action.target)
  if not ability then
    local needsEnemy = not action.target and behaviours.of(state, action.actor).ranked[1]
    local lacksEnemy = needsEnemy and not HAS_ENEMY:evaluate({ actor = action.actor }, state)
    local why = lacksEnemy and ": it has no living enemy here, only its own side" or ""
    return false, "no_behaviour", monster.name .. " has nothing to do" .. why
  end
  if kind == "move" then
    dispatch(apply({ { op = "move", target = action.actor, to = target } }, action.actor))
  else
    dispatch((kind and actions.useItem or actions.use)(action.actor, ability, target))
  end
  return true, ability
end

---A reducer can't see the world, so this thunk checks that the entity exists. Raising rolls back what the reducer wrote.
---@type talus.Reaction
local function checkLearner(_, getState, action)
  if getState().world.entities[action.actor] then return end
  talus.raise("invalid_action", "there is no such entity; spawn it first", "action.actor")
end

return {
  [types.LEARN] = checkLearner,
  [types.FORGET] = checkLearner,
  [types.USE] = use,
  [internal.USE_GRANTED] = function(dispatch, getState, action) return use(dispatch, getState, action, true) end,
  [types.USE_ITEM] = useItem,
  [types.ACT] = act,
}
