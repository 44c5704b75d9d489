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

---@class talus.Point
---@field params table
---@field trials integer
---@field metrics table<string, talus.Metric>

---@class talus.RunReport
---@field path string
---@field seed integer|string
---@field partial boolean
---@field points talus.Point[]

---@class talus.TrialReport
---@field path string
---@field seed integer|string
---@field trial integer
---@field params table
---@field messages talus.Message[]
---@field metrics? table<string, boolean|number|string> Nil if it failed.
