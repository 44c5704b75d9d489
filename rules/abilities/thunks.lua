local actions = require "talus.rules.abilities.actions"
local behaviours = require "talus.rules.abilities.behaviours"
local internal = require "talus.rules.abilities.internal_types"
local selectors = require "talus.rules.abilities.selectors"
local talus = require "talus"
local targets = require "talus.rules.abilities.targets"
local types = require "talus.rules.abilities.types"

local apply, run, emit = talus.dsl.actions.apply, talus.dsl.actions.run, talus.actions.emit
local living = talus.world.selectors.living
local logUse = talus.log.writer "{{who}} uses {{what}}"

---@param dispatch talus.Dispatch
---@param state table
---@param actor string
---@param entry table
local function pay(dispatch, state, actor, entry)
  local ticks = talus.dsl.amount(entry.cooldown, { actor = actor }, state)
  if ticks > 0 then
    dispatch { type = internal.COOL_DOWN, actor = actor, ability = entry.id, readyAt = state.clock.turn + ticks }
  end
  if not entry.costs then return end
  local intents = {}
  for resource, amount in talus.pairs(selectors.costs(state, actor, entry.id)) do
    intents[#intents + 1] = { op = "adjustResource", target = actor, resource = resource, amount = -amount }
  end
  dispatch(apply(intents, actor))
end

---@type talus.Reaction
local function use(dispatch, getState, action)
  local state, actor = getState(), action.actor
  local may, reason, sentence = selectors.canUse(state, actor, action.ability, action.target)
  if not may then return false, reason, sentence end
  local entry = talus.content.get(state, "abilities", action.ability)
  local reached = targets.of(state, actor, entry.targeting, action.target)
  logUse(state.world.entities[actor].name, entry.name or entry.id)
  dispatch(emit(types.USED, { source = actor, ability = entry.id, target = action.target }))
  pay(dispatch, state, actor, entry)

  local result = action.check and dispatch(action.check)
  if action.check and not ((type(result) == "table" or talus.isView(result)) and result.success) then
    return true, result
  end
  if not entry.onUse then return true, result end
  if entry.targeting == "none" then dispatch(run(entry.onUse, { actor = actor, target = action.target })) end
  for _, target in ipairs(reached) do
    if living(state, target) then dispatch(run(entry.onUse, { actor = actor, target = target })) end
  end
  return true, result
end

---@type talus.Reaction
local function useItem(dispatch, getState, action)
  local state, actor, target = getState(), action.actor, action.target or action.actor
  local may, reason, sentence = selectors.canUseItem(state, actor, action.item, target)
  if not may then return false, reason, sentence end
  local entry = talus.content.get(state, "items", action.item)
  logUse(state.world.entities[actor].name, entry.name or entry.id)
  dispatch(emit(types.ITEM_USED, { source = actor, item = entry.id, target = target }))
  dispatch(run(entry.onUse, { actor = actor, target = target }))
  if entry.consumable then dispatch(apply({ { op = "removeItem", target = actor, item = entry.id } }, actor)) end
  return true
end

---@type talus.Reaction
local function act(dispatch, getState, action)
  local state = getState()
  local monster, reason, sentence = living(state, action.actor)
  if not monster then return false, reason, sentence end
  local ability, target = behaviours.choose(state, action.actor, action.target, selectors.canUse, true)
  if not ability then return false, "no_behaviour", monster.name .. " has nothing to do" end
  dispatch(actions.use(action.actor, ability, target))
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
  [types.USE_ITEM] = useItem,
  [types.ACT] = act,
}
