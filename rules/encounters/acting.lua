-- The turn of a player, or of a monster that is not linked into its encounter.
local Abilities = require "talus.rules.abilities"
local Turns = require "talus.rules.turns"
local programs = require "talus.rules.encounters.programs"
local talus = require "talus"

---@class Encounters.Option: Abilities.Option
---@field moves? talus.Place[]

---@param state table
---@param id string
---@return string[] names
---@return table<string, Encounters.Option> byName
local function optionsOf(state, id)
  local names, byName = {}, {}
  local function add(kind, name, option)
    while byName[name] do
      name = kind .. " " .. name
    end
    names[#names + 1], byName[name] = name, option
  end
  for _, option in ipairs(Abilities.selectors.options(state, id)) do
    add("item", option.ability or option.item, option)
  end
  if talus.world.selectors.terrainAt(state, id) then
    local moves = talus.world.selectors.moves(state, id)
    if moves[1] then add("just", "move", { moves = moves }) end
    add("just", "wait", {})
  end
  return names, byName
end

---Its side is asked what it does, and then on whom or where.
---@param dispatch talus.Dispatch
---@param state table
---@param id string
---@param side string
local function ask(dispatch, state, id, side)
  local names, byName = optionsOf(state, id)
  if not names[1] then return end
  local name = talus.choose(side, names, { name = "ability", data = { actor = id } })
  local option = byName[name]
  local cells = option.moves or option.needsCell and Abilities.selectors.cells(state, id, option.ability)
  local aims = cells or option.targets
  local target = aims
    and talus.choose(side, aims, { name = cells and "cell" or "target", data = { actor = id, ability = name } })
  if option.moves then dispatch(talus.world.actions.move(id, target)) end
  if option.item then dispatch(Abilities.actions.useItem(id, option.item, target)) end
  if not option.ability then return end
  dispatch(Abilities.actions.use(id, option.ability, target))
  local cost = Abilities.selectors.time(state, option.ability)
  if cost ~= 1 then dispatch(talus.dsl.actions.run(Turns.programs.setCost, { cost = cost })) end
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
