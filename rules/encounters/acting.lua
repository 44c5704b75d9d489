-- What one creature does in its turn.
local Abilities = require "talus.rules.abilities"
local talus = require "talus"

local resolve = talus.actions.resolve

---Its side is asked which ability or item, and then on whom.
---@param dispatch talus.Dispatch
---@param state table
---@param id string
---@param side string
---@return string? ability
local function ask(dispatch, state, id, side)
  local names, byName = {}, {}
  for i, option in ipairs(Abilities.selectors.options(state, id)) do
    local name = option.ability or option.item
    if byName[name] then name = "item " .. name end
    names[i], byName[name] = name, option
  end
  if not names[1] then return nil end
  local name = talus.choose(side, names, { name = "ability", data = { actor = id } })
  local option = byName[name]
  local target = option.targets
    and talus.choose(side, option.targets, { name = "target", data = { actor = id, ability = name } })
  local make = option.ability and Abilities.actions.use or Abilities.actions.useItem
  dispatch(resolve(make(id, option.ability or option.item, target)))
  return option.ability
end

---@param dispatch talus.Dispatch
---@param state table
---@param id string
---@return number cost In turns.
return function(dispatch, state, id)
  local entity = state.world.entities[id]
  if not (entity and entity.alive) then return 1 end
  local ability
  if state.encounter.players[entity.side] or not Abilities.selectors.hasBehaviour(state, id) then
    ability = ask(dispatch, state, id, entity.side)
  else
    local hasActed, used = dispatch(resolve(Abilities.actions.act(id)))
    ability = hasActed and used
  end
  return ability and Abilities.selectors.time(state, ability) or 1
end
