local actions = require "talus.rules.abilities.actions"
local aiming = require "talus.rules.abilities.aiming"
local behaviours = require "talus.rules.abilities.behaviours"
local fields = require "talus.rules.abilities.fields"
local internal = require "talus.rules.abilities.internal_types"
local programs = require "talus.rules.abilities.programs"
local refuse = require "talus.rules.abilities.refusals"
local selectors = require "talus.rules.abilities.selectors"
local talus = require "talus"
local types = require "talus.rules.abilities.types"

local apply, run, emit = talus.dsl.actions.apply, talus.dsl.actions.run, talus.actions.emit
local living = talus.world.selectors.living
local abilityOf, get = talus.content.memo(fields.ability), talus.content.get
local whole, begin, finish, USE_GRANTED = programs.use, programs.begin, programs.finish, internal.USE_GRANTED
local type = type

---@param dispatch talus.Dispatch
---@param getState talus.GetState
---@param action talus.Action
---@return boolean, any, string?
local function use(dispatch, getState, action)
  local state, actor, target, check = getState(), action.actor, action.target, action.check
  local entry = get(state, "abilities", action.ability)
  local first = (check and begin or whole)(state, entry)
  local bindings, _, result
  -- Most uses bind only two ids, which need no table.
  local areIds = type(actor) == "string" and (target == nil or type(target) == "string")
  if not areIds or entry.targeting == "cell" or action.type == USE_GRANTED then
    bindings = aiming.bindings(state, actor, abilityOf(state, entry), target)
    bindings.isGranted = action.type == USE_GRANTED or nil
    _, result = dispatch(first, bindings)
  else
    _, result = dispatch(first, actor, target)
  end
  if result and type(result) ~= "table" then return refuse(state, actor, entry, result) end
  if not check then return true, result end

  local checked = dispatch(check)
  if not ((type(checked) == "table" or talus.isView(checked)) and checked.success) then return true, checked end
  if bindings or result then
    bindings = bindings or aiming.bindings(state, actor, entry, target)
    bindings.reached = result
    dispatch(finish(state, entry), bindings)
  else
    dispatch(finish(state, entry), actor, target)
  end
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
  local ability, target, kind = behaviours.choose(state, action.actor, action.target, true)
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
  [USE_GRANTED] = use,
  [types.USE_ITEM] = useItem,
  [types.ACT] = act,
}
