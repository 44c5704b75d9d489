-- `--trial N`: one trial, with its messages and answers.
local command = require "talus.cli.command"
local failure = require "talus.sim.failure"
local job = require "talus.cli.lab.job"
local native = require "talus.native"
local output = require "talus.cli.lab.output"
local runner = require "talus.sim.runner"
local talus = require "talus"

---@param self talus.Job
return function(self)
  local seed, trial = self.options["--seed"], self.options["--trial"]
  local store, play, params = job.setUp(self, self.params)

  -- A failing dispatch takes its messages back, and they are what led up to the failure.
  local lastError, leadUp
  native.watchErrors(function(err)
    lastError, leadUp = failure(err, ""), store:messages { all = true }
  end)
  local ok, result, answers = runner.trial(store, play, params, seed, trial, self.instructions)
  local diedOfIt = not ok and lastError and result:sub(1, #lastError) == lastError
  output.trial({
    path = self.subject.path,
    seed = seed,
    trial = trial,
    params = self.params,
    messages = diedOfIt and leadUp or store:messages { all = true },
    answers = native.copy((select(2, native.decodeTagged(answers)))),
    metrics = ok and talus.toTable(result) or nil,
  }, self.options)
  if not ok then command.fail(("trial %d failed: %s"):format(trial, result)) end
end
