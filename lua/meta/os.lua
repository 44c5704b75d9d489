---@meta talus.os
-- The private C module (engine/os/module.c).

---@class talus.os
---@field cores fun(): integer
---@field isTerminal fun(descriptor: integer): boolean
---@field randomSeed fun(): integer
local system = {}

return system
