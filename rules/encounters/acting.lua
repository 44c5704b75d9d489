-- The turn of a player, or of a monster that is not linked into its encounter.
local Abilities = require "talus.rules.abilities"
local internal = require "talus.rules.encounters.internal_types"
local programs = require "talus.rules.encounters.programs"
local talus = require "talus"

---Its side is asked which ability or item, and then on whom.
---@param dispatch talus.Dispatch
---@param state table
---@param id string
---@param side string
local function ask(dispatch, state, id, side)
  local names, byName = {}, {}
  for i, option in ipairs(Abilities.selectors.options(state, id)) do
    local name = option.ability or option.item --[[@as string]]
    if byName[name] then name = "item " .. name end
    names[i], byName[name] = name, option
  end
  if not names[1] then return end
  local name = talus.choose(side, names, { name = "ability", data = { actor = id } })
  local option = byName[name]
  local target = option.targets
    and talus.choose(side, option.targets, { name = "target", data = { actor = id, ability = name } })
  local make = option.ability and Abilities.actions.use or Abilities.actions.useItem
  dispatch(make(id, option.ability or option.item, target))
  local cost = option.ability and Abilities.selectors.time(state, option.ability) or 1
  if cost ~= 1 then dispatch { type = internal.SET_COST, cost = cost } end
end

---@type talus.Reaction
return function(dispatch, getState, action)
  local state, id = getState(), action.id
  local entity = talus.world.selectors.living(state, id)
  if not entity then return end
  if state.encounter.players[entity.side] or not Abilities.selectors.hasBehaviour(state, id) then
    return ask(dispatch, state, id, entity.side)
  end
  local program = programs.turnOf(state, talus.content.get(state, "monsters", entity.from))
  dispatch(talus.dsl.actions.run(program, { actor = id }))
end
