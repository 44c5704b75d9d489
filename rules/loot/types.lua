---@alias Loot.Drop { item: string, quantity: integer }

return {
  ROLL = "loot/roll",
}
