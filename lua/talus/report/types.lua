---@meta
-- What the reports are made from. This file is never run.

---@class talus.Metric
---@field kind "boolean"|"number"|"category"
---@field count integer The trials that gave it.
---@field mean? number
---@field ci95? number[]
---@field stddev? number
---@field min? number
---@field max? number
---@field minTrial? integer
---@field maxTrial? integer
---@field p50? number
---@field p90? number
---@field p99? number
---@field counts? table<string, integer>
---@field values? number[] Those that came up, in order; rounded if they were many.
---@field weights? number[] Their counts, or if it is exact their probabilities.
---@field chance? number Only if it is exact: that a trial gives it.
---@field p? table<string, number> If it is exact, in place of `counts`.

---@class talus.Point
---@field params table
---@field trials integer
---@field residual? number Only if it is exact.
---@field metrics table<string, talus.Metric>

---@class talus.Sweep
---@field name string
---@field values (boolean|number|string)[]

---@class talus.Verdict
---@field outcome "ok"|"note"|"failed"
---@field text string

---@class talus.RunReport
---@field path string
---@field seed integer|string
---@field words string[] The command that repeats it, from `sim` on.
---@field sweeps talus.Sweep[]
---@field partial? boolean
---@field exact? boolean
---@field verdicts? talus.Verdict[]
---@field points talus.Point[]

---@class talus.TrialReport
---@field path string
---@field seed integer|string
---@field trial integer
---@field params table
---@field messages talus.Message[]
---@field metrics? table<string, boolean|number|string> Nil if it failed.
