-- Playing a job's trials on all threads: point by point, or by groups of points that are compared.
local counts = require "talus.cli.lab.counts"
local differences = require "talus.report.differences"
local estimates = require "talus.report.estimates"
local job = require "talus.cli.lab.job"
local precision = require "talus.cli.lab.precision"
local rowsFile = require "talus.cli.lab.rows"
local runner = require "talus.sim.runner"
local sweep = require "talus.cli.lab.sweep"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"
local verify = require "talus.cli.lab.verify"
local warnings = require "talus.sim.warnings"

local FIRST_CHECK = 10000
-- Rows are in memory until their stretch of trials ends, so a stretch is sized by the rows of the one before.
local FIRST_ROWS, MOST_ROWS, BYTES_OF_ROWS = 64, 2 ^ 14, 2 ^ 21

---@class talus.Sampled
---@field params table
---@field trials integer
---@field ledger talus.Ledger
---@field counts talus.OptionCounts|false
---@field pairs? talus.Pairs If it is compared with the first of its group.
---@field partial? boolean Ctrl-C cut it short.

---When to stop short of the last trial.
---@class talus.Stopping
---@field firstCheck integer It is asked after so many trials, and at each doubling.
---@field mayStop fun(points: talus.Point[]): boolean

---@class talus.Sampler
---@field job talus.Job
---@field progress talus.Progress
---@field rows? talus.RowsFile

local sampling = {}

---@param group talus.Sampled[]
---@return talus.Point[]
function sampling.figures(group)
  local points = {}
  for i, sampled in ipairs(group) do
    local point = { params = sampled.params, trials = sampled.trials, partial = sampled.partial }
    point.metrics = runner.figures(sampled.ledger)
    points[i] = counts.addFigures(estimates.withIntervals(point), sampled.counts)
    if i > 1 then
      local paired = {}
      for name, ledger in pairs(sampled.pairs) do
        paired[name] = runner.figures(ledger)
      end
      differences.add(points[i], points[1], paired)
    end
  end
  return points
end

---@param list integer[]
---@param first integer
---@param last integer
---@return integer[]
local function within(list, first, last)
  local kept = {}
  for _, number in ipairs(list) do
    kept[#kept + 1] = number >= first and number <= last and number or nil
  end
  return kept
end

---A group that is being played.
---@class talus.OpenGroup
---@field group table[] The parameters at each point.
---@field run talus.Run
---@field spools talus.Spool[]
---@field played integer At each point, unless Ctrl-C has come.
---@field stretch number The most trials that are played at once.

---@param self talus.Sampler
---@param open talus.OpenGroup
---@param outcomes talus.Outcome[]
---@param first integer
local function keepRows(self, open, outcomes, first)
  local bytes = 1
  for i, outcome in ipairs(outcomes) do
    bytes = bytes + rowsFile.add(self.rows, open.spools[i], first, outcome.rows)
  end
  local fitting = math.floor(open.stretch * BYTES_OF_ROWS / bytes)
  open.stretch = math.max(self.job.threads, math.min(fitting, 2 * open.stretch, math.floor(MOST_ROWS)))
end

---@param self talus.Sampler
---@param open talus.OpenGroup
---@param first integer
---@param last integer
---@return talus.Outcome[]
---@return boolean isWhole False after Ctrl-C.
local function playTrials(self, open, first, last)
  local samples, ends, progress =
    self.job.options["--verify"] and verify.choose(self.job, first, last) or {}, {}, self.progress
  local outcomes, failure, isWhole
  repeat
    local to = math.min(last, first + open.stretch - 1)
    outcomes, failure = runner.play(open.run, first, to, within(samples, first, to), progress.show, self.rows ~= nil)
    warnings.gather(runner.warnings(open.run))
    if not outcomes then return job.fail(self.job, open.group[failure.point], failure.trial, failure.reason), false end
    if self.rows then keepRows(self, open, outcomes, first) end
    isWhole = true
    for i, outcome in ipairs(outcomes) do
      progress.done = progress.done + outcome.trials - open.played
      isWhole, ends[i] = isWhole and outcome.trials > open.played + to - first, ends[i] or {}
      for trial, sample in pairs(outcome.samples) do
        ends[i][trial] = sample
      end
    end
    open.played, first = outcomes[1].trials, to + 1
  until first > last or not isWhole
  for i, params in ipairs(open.group) do
    isWhole = isWhole and verify.check(self.job, params, samples, ends[i])
  end
  return outcomes, isWhole
end

---@param self talus.Sampler
---@param group table[] The parameters at each point.
---@param span integer[] The first trial and the last.
---@param stopping? talus.Stopping
---@return talus.Sampled[]
---@return boolean isWhole False after Ctrl-C.
function sampling.playGroup(self, group, span, stopping)
  local run, spools, sampled = job.open(self.job, group, self.job.threads), {}, {}
  for i, params in ipairs(self.rows and group or {}) do
    spools[i] = rowsFile.startPoint(self.rows, params, i == 1)
  end
  local open =
    { group = group, run = run, spools = spools, played = 0, stretch = self.rows and FIRST_ROWS or math.huge }
  local first, last = span[1], stopping and math.min(stopping.firstCheck, span[2]) or span[2]
  while true do
    if stopping then self.progress.total = self.progress.done + (last - first + 1.0) * #group end
    local outcomes, isWhole = playTrials(self, open, first, last)
    for i, outcome in ipairs(outcomes) do
      sampled[i] = { params = group[i], trials = outcome.trials, ledger = outcome.ledger, pairs = outcome.pairs }
      sampled[i].counts, sampled[i].partial = counts.sum(outcome.counts), not isWhole or nil
    end
    if not isWhole or not stopping or last == span[2] or stopping.mayStop(sampling.figures(sampled)) then
      runner.close(run)
      for _, spool in ipairs(spools) do
        rowsFile.endPoint(self.rows, spool)
      end
      return sampled, isWhole
    end
    first, last = last + 1, math.min(2 * last, span[2])
  end
end

---@param self talus.Sampler
---@param isWhole boolean
---@return string
function sampling.speed(self, isWhole)
  local done, seconds = self.progress.done, self.progress.seconds()
  local speed = ("%s in %.2f s on %s: %s a second"):format(
    text.counted(done, "trial"),
    seconds,
    text.counted(self.job.threads, "thread"),
    text.count(done / seconds)
  )
  return speed
    .. (isWhole and self.job.options["--verify"] and "\nverified: the sampled trials end the same alone" or "")
end

---Plays the job's whole grid.
---@param played talus.Job
---@param span integer[] The first trial and the last.
---@param take fun(group: talus.Sampled[]) Called for each group, in order.
---@return boolean isWhole False after Ctrl-C.
---@return string speed
function sampling.play(played, span, take)
  local options, size, isWhole = played.options, sweep.groupSize(played.sweeps), true
  local self = { job = played, progress = terminal.progress((span[2] - span[1] + 1.0) * #played.grid) }
  self.rows = options["--rows"] and rowsFile.open(options["--rows"], played.sweeps)
  local stopping = options["--until"][1]
    and { firstCheck = FIRST_CHECK, mayStop = function(points) return precision.mayStop(played, points) end }
  for first = 1, #played.grid, size do
    local sampled
    local group = rawget(table, "move")(played.grid, first, first + size - 1, 1, {})
    sampled, isWhole = sampling.playGroup(self, group, span, stopping)
    take(sampled)
    if not isWhole then break end
  end
  if self.rows then rowsFile.finish(self.rows) end
  return isWhole, sampling.speed(self, isWhole)
end

return sampling
