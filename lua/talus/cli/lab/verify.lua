-- `--verify`: a trial played alone, in a fresh Lua state, must end as it did in the run.
local command = require "talus.cli.command"
local job = require "talus.cli.lab.job"
local runner = require "talus.sim.runner"
local text = require "talus.report.text"

-- Each sample pays for a Lua state and a setup, so the points of a sweep share them.
local SAMPLES, FEWEST_AT_A_POINT = 64, 8

local verify = {}

---Some of the first trials, where a leak shows earliest, and the rest spread up to the last.
---@param self talus.Job
---@param first integer
---@param last integer
---@return integer[]
function verify.choose(self, first, last)
  local count = math.min(math.max(math.floor(SAMPLES / #self.grid), FEWEST_AT_A_POINT), last - first + 1)
  local early, trials = math.ceil(count / 4), {}
  local stride = math.floor((last - first + 1 - early) / math.max(count - early, 1))
  for i = 1, count do
    trials[i] = i <= early and first + i - 1 or last - (count - i) * stride
  end
  return trials
end

---@param self talus.Job
---@param params table
---@param trial integer
---@param inRun string
---@param alone string
local function fail(self, params, trial, inRun, alone)
  command.fail(table.concat({
    ("trial %d%s ends differently when it is played alone"):format(trial, text.at(self.sweeps, params)),
    "  in the run: " .. inRun,
    "  alone:      " .. alone,
    "Look for a Lua variable that lasts from one trial to the next, for the order of pairs, or for the time.",
    "To run that trial alone: " .. job.alone(self, params, trial),
  }, "\n"))
end

---Ends the program at the first trial that differs.
---@param self talus.Job
---@param params table
---@param trials integer[]
---@param ends table<integer, string> How they ended in the run.
---@return boolean isWhole False after Ctrl-C.
function verify.check(self, params, trials, ends)
  local runs = {}
  for i = 1, #trials do
    runs[i] = job.open(self, { params }, 1) -- All at once, so that each orders `pairs` its own way.
  end
  for i, trial in ipairs(trials) do
    local outcomes, failure = runner.play(runs[i], trial, trial, { trial }, function() end)
    runner.close(runs[i])
    if outcomes and outcomes[1].trials == 0 then return false end
    local alone = outcomes and outcomes[1].samples[trial] or failure.reason
    if alone ~= ends[trial] then fail(self, params, trial, ends[trial], alone) end
  end
  return true
end

return verify
