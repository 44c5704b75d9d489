---@alias Loot.Drop { item: string, quantity: integer }

return {
  ROLL = "loot/roll",
  -- As for `repeat`: a count past this is surely a slip.
  MOST_ROLLS = 10000,
}
