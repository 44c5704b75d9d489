---@meta
-- What the reports are made from. This file is never run.

---@alias talus.MetricKind "boolean"|"number"|"category"|"series"|"breakdown"

---A point's mean, less that of the point which it is compared with.
---@class talus.Difference
---@field mean number
---@field ci95? number[] Nil if it is exact, or of one trial.
---@field range? number If it is exact, the wider span of the two points' values.

---A point of a series, or a name in a breakdown.
---@class talus.Part
---@field count integer The trials that reached it; for a name, all that gave the metric.
---@field mean number
---@field stddev? number
---@field ci95? number[]
---@field chance? number Only if it is exact, as are the next two.
---@field min? number
---@field max? number

---@class talus.Metric
---@field kind talus.MetricKind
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
---@field parts? table<integer|string, talus.Part>
---@field unexplored? number If it is exact and has a difference, the sum of the two points' residuals.
---@field difference? talus.Difference|table<integer|string, talus.Difference> If it has categories or parts, by each.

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
---@field partial? boolean It was cut short: by Ctrl-C, or before all its dice were enumerated.
---@field states? integer Only if it is solved. Its one metric is then `value`, which has only a mean.
---@field metrics table<string, talus.Metric>
---@field questions? talus.QuestionFigures[] Nil if none was asked, or too many were.
---@field hasTooManyQuestions? boolean

---@class talus.Sweep
---@field name string
---@field values (boolean|number|string)[]
---@field compared? boolean Each value is compared with the first.
---@field step? number Under `--sensitivity`, what its second value adds to the first.

---What `--find` has found. The value and its range are nil if there is no one answer.
---@class talus.Found
---@field name string
---@field metric string
---@field goal number
---@field value? number
---@field low? number
---@field high? number
---@field text? string The answer, in words.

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
---@field found? talus.Found
---@field verdicts? talus.Verdict[]
---@field points talus.Point[]

---@class talus.TrialReport
---@field path string
---@field seed integer|string
---@field trial integer
---@field params table
---@field messages talus.Message[]
---@field answers table<integer, talus.GivenAnswer> The latest, by their numbers.
---@field metrics? table<string, talus.MetricValue> Nil if it failed.
