-- `--shard I/N`: one part of a run, written to a file for `talus merge`.
local command = require "talus.cli.command"
local disk = require "talus.cli.disk"
local job = require "talus.cli.lab.job"
local native = require "talus.native"
local runner = require "talus.sim.runner"
local sampling = require "talus.cli.lab.sampling"
local script = require "talus.sim.script"
local shard = require "talus.cli.lab.shard"
local talus = require "talus"
local terminal = require "talus.cli.terminal"

---Two checkouts of one file may differ in their line ends.
---@param source string
---@return string
local function digestOfSource(source) return runner.digest((source:gsub("^\239\187\191", ""):gsub("\r\n", "\n"))) end

---The state and the pack that `setup` makes at each point.
---@param self talus.Job
---@return string
local function digestOfSetup(self)
  local digests = {}
  for i, params in ipairs(self.grid) do
    local store = job.setUp(self, params)
    native.checkpoint(store)
    native.startTrial(store, 1, 1) -- The seed that setup gave does not matter to a trial.
    digests[i] = store:hash() .. native.fingerprint(native.contentOf(store:getState()))
  end
  return runner.digest(table.concat(digests))
end

---@return table<string, string>
local function digestsOfModules()
  local digests = {}
  for name in pairs(package.loaded) do
    local source = type(name) == "string" and script.sourceOf(name)
    if source then digests[name] = digestOfSource(source) end
  end
  return digests
end

---@param self talus.Job
---@return integer? code
return function(self)
  local number, count = self.options["--shard"][1], self.options["--shard"][2]
  local setup = digestOfSetup(self)
  local header = {
    shard = number,
    shards = count,
    version = talus.version,
    path = self.subject.path,
    encounter = self.subject.encounter,
    words = job.words(self),
    seed = self.options["--seed"],
    trials = self.trials,
    params = self.params,
    sweeps = self.sweeps,
    scenario = digestOfSource(self.subject.identity),
    modules = digestsOfModules(),
    setup = setup,
  }
  local points = {}
  local isWhole, speed = sampling.play(self, shard.span(number, count, self.trials), function(group)
    for _, sampled in ipairs(group) do
      points[#points + 1] = shard.encodePoint(#points + 1, sampled)
    end
  end)
  if not isWhole then
    terminal.complain(("talus: shard %d of %d was interrupted, so nothing was written"):format(number, count))
    return command.INTERRUPTED
  end
  disk.write(self.options["--out"], shard.encode(header, points))
  terminal.complain(("shard %d of %d: %s"):format(number, count, speed))
end
