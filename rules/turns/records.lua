-- Declares and checks what a game hands to this system.
local talus = require "talus"

return {
  validateId = talus.validator("entity", "invalid_action"),
  validateIds = talus.validator({ type = "list", of = "entity" }, "invalid_action"),
  validateCost = talus.validator({ type = "number", min = 0 }, "invalid_action"),
  validateOptions = talus.validator({
    type = "record",
    fields = { { name = "initiative", type = "number" }, { name = "speed", type = "number", min = 0 } },
  }, "invalid_action"),
}
