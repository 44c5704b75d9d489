local selectors = require "talus.rules.loot.selectors"
local talus = require "talus"
local types = require "talus.rules.loot.types"

-- This is also the limit of the `repeat` effect: a larger count is surely a mistake.
local MOST_ROLLS = 10000
-- A pack decides how many entries there are, so each costs steps. Otherwise a pack could hang the game.
local STEPS_PER_ENTRY = 16

---Gates and weights are read for each roll, so an entry can depend on what has dropped.
---@param state table
---@param entries table[]
---@param bindings table
---@return table? entry
local function draw(state, entries, bindings)
  local choices = {}
  talus.spend(#entries * STEPS_PER_ENTRY)
  for _, entry in ipairs(entries) do
    local weight = talus.dsl.passes(entry.when, bindings, state) and talus.dsl.amount(entry.weight, bindings, state)
      or 0
    if weight > 0 then choices[#choices + 1] = { weight = weight, entry = entry } end
  end
  return choices[1] and talus.random.weighted(choices).entry
end

---@type talus.Reaction
local function roll(dispatch, getState, action)
  local state, receiver = getState(), action.receiver
  local may, reason, sentence = selectors.canRoll(state, action.table, receiver)
  if not may then return false, reason, sentence end
  local lootTable, bindings =
    talus.content.get(state, "lootTables", action.table), { actor = receiver, target = receiver }
  local drops = {}
  for _ = 1, math.min(talus.dsl.amount(lootTable.rolls, bindings, state), MOST_ROLLS) do
    local entry = draw(state, lootTable.entries, bindings)
    local quantity = entry and entry.item and math.floor(talus.dsl.amount(entry.quantity, bindings, state)) or 0
    if entry and quantity > 0 then
      drops[#drops + 1] = { item = entry.item, quantity = quantity }
      dispatch(
        talus.dsl.actions.apply { { op = "grantItem", target = receiver, item = entry.item, quantity = quantity } }
      )
    end
  end
  return true, drops
end

return { [types.ROLL] = roll }
