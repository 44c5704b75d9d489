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

---The amounts are counts over all trials; or if the run is exact, means in one game.
---@class talus.OptionFigures
---@field option any
---@field key string Its tagged JSON.
---@field offered number
---@field taken number
---@field share number Of its offers.

---@class talus.QuestionFigures
---@field who string
---@field name? string
---@field asked number
---@field options? talus.OptionFigures[] Nil if there were too many to count.

---@class talus.Point
---@field params table
---@field trials integer
---@field residual? number Only if it is exact.
---@field states? integer Only if it is solved. Its one metric is then `value`, which has only a mean.
---@field metrics table<string, talus.Metric>
---@field questions? talus.QuestionFigures[] Nil if none was asked, or too many were.
---@field hasTooManyQuestions? boolean

---@class talus.Sweep
---@field name string
---@field values (boolean|number|string)[]

---@class talus.Verdict
---@field outcome "ok"|"note"|"failed"
---@field text string

---@class talus.RunReport
---@field path string
---@field encounter? string Its id, if it is one.
---@field seed integer|string
---@field words string[] The command that repeats it, from `sim` or `solve` on.
---@field sweeps talus.Sweep[]
---@field partial? boolean
---@field exact? boolean
---@field tolerance? number Only if it is exact.
---@field solved? boolean It is then exact too.
---@field verdicts? talus.Verdict[]
---@field points talus.Point[]

---@class talus.TrialReport
---@field path string
---@field seed integer|string
---@field trial integer
---@field params table
---@field messages talus.Message[]
---@field answers table<integer, talus.GivenAnswer> The latest, by their numbers.
---@field metrics? table<string, boolean|number|string> Nil if it failed.
