-- Playing a job's trials on all threads, point by point.
local counts = require "talus.cli.lab.counts"
local estimates = require "talus.report.estimates"
local job = require "talus.cli.lab.job"
local precision = require "talus.cli.lab.precision"
local runner = require "talus.sim.runner"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"
local verify = require "talus.cli.lab.verify"

local FIRST_CHECK = 10000

---@class talus.Sampled
---@field params table
---@field trials integer
---@field ledger talus.Ledger
---@field counts talus.OptionCounts|false

local sampling = {}

---@param sampled talus.Sampled
---@return talus.Point
function sampling.figures(sampled)
  local point = estimates.withIntervals {
    params = sampled.params,
    trials = sampled.trials,
    metrics = runner.figures(sampled.ledger),
  }
  return counts.addFigures(point, sampled.counts)
end

---@param self talus.Job
---@param params table
---@param span integer[] The first trial and the last.
---@param progress talus.Progress
---@return talus.Sampled
---@return boolean isWhole False after Ctrl-C.
local function playPoint(self, params, span, progress)
  local run, first = job.open(self, params, self.threads), span[1]
  local last = self.options["--until"][1] and math.min(FIRST_CHECK, span[2]) or span[2]
  while true do
    if self.options["--until"][1] then progress.total = progress.done + last - first + 1 end
    local samples = self.options["--verify"] and verify.choose(self, first, last) or {}
    local outcome = runner.play(run, first, last, samples, progress.show)
    if outcome.failedTrial then job.fail(self, params, outcome.failedTrial, outcome.failure) end
    progress.done = progress.done + outcome.trials - (first - span[1])
    local sampled =
      { params = params, trials = outcome.trials, ledger = outcome.ledger, counts = counts.sum(outcome.counts) }
    local isWhole = outcome.trials > last - span[1] and verify.check(self, params, samples, outcome.samples)
    if not isWhole or last == span[2] or precision.mayStop(self, sampling.figures(sampled)) then
      runner.close(run)
      return sampled, isWhole
    end
    first, last = last + 1, math.min(2 * last, span[2])
  end
end

---@param self talus.Job
---@param span integer[] The first trial and the last.
---@param take fun(sampled: talus.Sampled) Called for each point, in order.
---@return boolean isWhole False after Ctrl-C.
---@return string speed
function sampling.play(self, span, take)
  local progress, isWhole = terminal.progress((span[2] - span[1] + 1.0) * #self.grid), true
  for _, params in ipairs(self.grid) do
    local sampled
    sampled, isWhole = playPoint(self, params, span, progress)
    take(sampled)
    if not isWhole then break end
  end
  local seconds = progress.seconds()
  local speed = ("%s in %.2f s on %s: %s a second"):format(
    text.counted(progress.done, "trial"),
    seconds,
    text.counted(self.threads, "thread"),
    text.count(progress.done / seconds)
  )
  local verdict = isWhole and self.options["--verify"] and "\nverified: the sampled trials end the same alone" or ""
  return isWhole, speed .. verdict
end

return sampling
