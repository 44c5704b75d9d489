-- What traps add to a pack.
local types = require "talus.rules.traps.types"

---@type talus.Extension
return {
  sections = {
    {
      name = "content.traps",
      noun = "trap",
      fields = {
        { name = "when", type = "predicate", rolls = true },
        { name = "onTrigger", type = "effects" },
        { name = "once", type = "boolean", default = false },
      },
    },
  },
  events = { types.TRIGGERED },
}
