---@meta talus.os
-- The private C module (engine/os/module.c).

---@class talus.os
---@field cores fun(): integer
---@field isTerminal fun(descriptor: integer): boolean
---@field randomSeed fun(): integer
---@field list fun(path: string): string[]?, string?
---@field isSpecial fun(path: string): boolean
---@field read fun(path: string, longest: number): string|false|nil, string?, boolean?
---@field rename fun(from: string, to: string): boolean, string?
---@field replace fun(path: string, text: string): boolean, string?
---@field create fun(path: string, text: string): boolean, string?
---@field exists fun(path: string): boolean
---@field canReplace fun(path: string): boolean, string?
---@field realPath fun(path: string): string?
---@field program fun(): string?
---@field now fun(): number
---@field openWatcher fun(folders: string[]): userdata|false, string
---@field awaitEvent fun(watcher: userdata, seconds: number): boolean
---@field closeWatcher fun(watcher: userdata)
local system = {}

return system
