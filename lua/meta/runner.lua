---@meta talus.sim.runner
-- The private C module (engine/sim/module.c).

---It has either the first two, or the last two.
---@class talus.Outcome
---@field trials integer Fewer than were asked for, after Ctrl-C.
---@field metrics table<string, talus.Metric>
---@field failedTrial? integer 0 for setup.
---@field failure string

---@class talus.sim.runner
---@field run fun(arguments: string[], seed: integer|string, trials: integer, threads: integer, instructions: integer, progress: function): talus.Outcome
---@field trial fun(store: talus.Store, trial: function, params: table, seed: integer|string, number: integer, instructions: integer): boolean, any
---@field call fun(instructions: integer|false, fn: function, ...: any): boolean, any
local runner = {}

return runner
