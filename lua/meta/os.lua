---@meta talus.os
-- The private C module (engine/os/module.c).

---@class talus.os
---@field cores fun(): integer
---@field isTerminal fun(descriptor: integer): boolean
---@field randomSeed fun(): integer
---@field list fun(path: string): string[]?, string?
---@field isSpecial fun(path: string): boolean
---@field replace fun(path: string, text: string): boolean, string?
---@field canReplace fun(path: string): boolean, string?
---@field realPath fun(path: string): string?
---@field program fun(): string?
---@field now fun(): number
local system = {}

return system
