---@meta talus.sim.runner
-- The private C module (engine/sim/module.c).

---@class talus.Run The Lua states that play the trials of one point, or of several that are compared.

---All that is kept of one metric. Shard files hold these.
---@class talus.Account
---@field kind talus.MetricKind|"table" The last, if every trial gave an empty one.
---@field count integer
---@field firstTrial integer
---@field trues? integer
---@field counts? table<string, integer>
---@field firstTrials? table<string, integer>
---@field min? number
---@field max? number
---@field minTrial? integer
---@field maxTrial? integer
---@field positive? string An exact sum, as engine/sim/moments.h writes it.
---@field negative? string
---@field squares? string
---@field values? number[]
---@field weights? integer[]
---@field rounded? boolean
---@field firstFilledTrial? integer The first whose table was not empty.
---@field parts? table[] Each has the three sums; and in a series its `count`, or else its `firstTrial`.

---@alias talus.Ledger table<string, talus.Account>

---By the tagged JSON of a question's `who` and `name`. Each option is by its own tagged JSON.
---@alias talus.OptionCounts table<string, talus.QuestionCount>

---@class talus.QuestionCount
---@field asked number
---@field options table<string, { offered: number, taken: number }>|false False if there were too many.

---@class talus.GivenAnswer: talus.Question
---@field answer any
---@field afterMessage integer How many messages had been written.

---@alias talus.Pairs table<"paired"|"onlyFirst"|"onlyOwn", talus.Ledger> See engine/sim/pairs.h.

---@class talus.Outcome
---@field trials integer Of all the run's stretches; fewer than were asked for, after Ctrl-C.
---@field ledger talus.Ledger
---@field samples table<integer, string>
---@field counts talus.OptionCounts[] Those of each thread.
---@field rows string[] Of this stretch, up to the first trial that was not played.
---@field pairs? talus.Pairs Nil at the first point.

---@class talus.TrialFailure
---@field point integer
---@field trial integer 0 for setup.
---@field reason string

---@class talus.sim.runner
---@field open fun(arguments: string[], points: integer, seed: integer|string, threads: integer, instructions: integer): talus.Run
---@field warnings fun(run: talus.Run): string[]
---@field play fun(run: talus.Run, first: integer, last: integer, samples: integer[], progress: fun(done: integer), keepsRows?: boolean): talus.Outcome[]?, talus.TrialFailure
---@field close fun(run: talus.Run)
---@field merge fun(a: talus.Ledger, b: talus.Ledger, arePairs?: boolean): talus.Ledger?, talus.TrialFailure
---@field figures fun(ledger: talus.Ledger): table<string, talus.Metric>
---@field trial fun(store: talus.Store, trial: function, params: table, seed: integer|string, number: integer, instructions: integer): boolean, any, string
---@field explore fun(store: talus.Store, trial: function, params: table, visit: function, tolerance: number, instructions: integer): number?, any
---@field call fun(instructions: integer|false, fn: function, ...: any): boolean, ...
---@field isInterrupted fun(): boolean
---@field digest fun(text: string): string
local runner = {}

return runner
