local selectors = require "talus.rules.loot.selectors"
local talus = require "talus"
local types = require "talus.rules.loot.types"

-- This is also the limit of the `repeat` effect: a larger count is surely a mistake.
local MOST_ROLLS = 10000

local B, amount = talus.dsl.build, talus.dsl.amount

---The position of the entry that is drawn, from 0; or null. Gates and weights are read for each roll, so an entry can
---depend on what has dropped.
---@type fun(state: table, id: string): talus.Program
local drawOf = talus.content.memo(function(_, lootTable)
  return talus.dsl.link("expression", function(call)
    local weights, bindings = {}, { "actor", "target" }
    for i, entry in ipairs(lootTable.entries) do
      local weight = call(entry.weight, bindings)
      weights[i] = entry.when and B.cond(call(entry.when, bindings), weight, 0) or weight
    end
    return { weighted = { weights = { list = weights } } }
  end)
end, "lootTables")

---@type talus.Reaction
local function roll(dispatch, getState, action)
  local state, receiver = getState(), action.receiver
  local may, reason, sentence = selectors.canRoll(state, action.table, receiver)
  if not may then return false, reason, sentence end
  local lootTable, bindings =
    talus.content.get(state, "lootTables", action.table), { actor = receiver, target = receiver }
  local drops, draw = {}, drawOf(state, action.table)
  for _ = 1, math.min(amount(lootTable.rolls, bindings, state), MOST_ROLLS) do
    local position = draw:evaluate(receiver, receiver, state)
    local entry = position and lootTable.entries[position + 1]
    local quantity = entry and entry.item and math.floor(amount(entry.quantity, bindings, state)) or 0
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
