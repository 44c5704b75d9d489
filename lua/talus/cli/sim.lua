local command = require "talus.cli.command"
local encounter = require "talus.cli.encounter"
local exact = require "talus.cli.lab.exact"
local find = require "talus.cli.lab.find"
local job = require "talus.cli.lab.job"
local one = require "talus.cli.lab.one"
local output = require "talus.cli.lab.output"
local parameters = require "talus.sim.parameters"
local part = require "talus.cli.lab.part"
local precision = require "talus.cli.lab.precision"
local sampling = require "talus.cli.lab.sampling"
local shard = require "talus.cli.lab.shard"
local slurm = require "talus.cli.lab.slurm"
local subject = require "talus.cli.lab.subject"
local sweep = require "talus.cli.lab.sweep"

local anyCount, shardCount = command.count(2 ^ 53, "2^53"), command.count(shard.MOST, "100,000")

---@type talus.FlagParser
local function parseShard(text)
  local numberText, countText = text:match "^(.-)/(.*)$"
  local number, count = shardCount(numberText or ""), shardCount(countText or "")
  if number and count and number <= count then return { number, count } end
  return nil, "a part and a number of parts, as from 1/4 to 4/4, and at most 100,000"
end

---@type talus.FlagParser
local function parseTolerance(text)
  local tolerance = parameters.parseShare(text)
  if tolerance and tolerance >= 1e-12 and tolerance < 1 then return tolerance end
  return nil, "a probability from 1e-12 up to 1"
end

---@type talus.FlagParser
local function parseRowsPath(text)
  if text ~= "" and not (text:lower():find "%.xlsx?$" or text:lower():find "%.ods$") then return text end
  return nil, "the path of a CSV file, as in rows.csv"
end

local FOR_MERGE, ONE_POINT = "give that to talus merge", "choose one point with --set"

---@type talus.Flag[]
local flags = {
  { name = "--trials", value = "N", parse = anyCount, help = "How many; 1e6 and 1_000_000 are fine (default 100,000)" },
  { name = "--seed", value = "S", parse = command.seed, default = 1, help = "A number or a word (default 1)" },
  {
    name = "--threads",
    value = "N",
    parse = command.count(1024, "1024"),
    help = "The results are the same on any number (default: all cores)",
  },
  job.flags.set,
  job.flags.sweep,
  {
    name = "--compare",
    value = "NAME=VALUES",
    parse = tostring,
    repeats = true,
    help = "Sweep, and say how each value differs from the first",
  },
  {
    name = "--sensitivity",
    value = "NAMES",
    parse = sweep.parseRaises,
    repeats = true,
    help = "Rank what one more of each is worth, as in hp,armour,aim:0.05",
    excludes = { ["--sweep"] = ONE_POINT, ["--compare"] = ONE_POINT },
  },
  {
    name = "--find",
    value = "NAME=A..B",
    parse = tostring,
    repeats = true,
    help = "Search that range for the value that meets --for",
    needs = "--for",
    excludes = {
      ["--sweep"] = ONE_POINT,
      ["--compare"] = ONE_POINT,
      ["--sensitivity"] = "find the value first, and then give it to --set",
      ["--until"] = "--trials sets how closely it searches",
      ["--expect"] = "find the value first, and then give it to --set",
      ["--rows"] = "find the value first, and then give it to --set",
      ["--shard"] = "each step of a search depends on the one before",
      ["--slurm"] = "each step of a search depends on the one before",
    },
  },
  {
    name = "--for",
    value = "METRIC=GOAL",
    parse = find.parseGoal,
    help = "The goal of --find, as in won=70%",
    needs = "--find",
  },
  job.flags.policy,
  {
    name = "--until",
    value = "METRIC=WIDTH",
    parse = precision.parse,
    repeats = true,
    help = "Stop once the 95% interval is within so much each way",
  },
  {
    name = "--exact",
    help = "Enumerate the dice, in at most --trials runs (default 1e6)",
    excludes = { ["--until"] = "exact odds have no interval", ["--verify"] = "it plays its first run again by itself" },
  },
  {
    name = "--tolerance",
    value = "P",
    parse = parseTolerance,
    needs = "--exact",
    help = "What --exact may leave unexplored (default 1e-9)",
  },
  {
    name = "--rows",
    value = "FILE.csv",
    parse = parseRowsPath,
    help = "Also write a row for each trial",
    excludes = { ["--exact"] = "an enumeration has no trials", ["--slurm"] = "give each --shard its own --rows" },
  },
  job.flags.strict,
  { name = "--verify", help = "Check that some trials end the same when played alone" },
  {
    name = "--trial",
    value = "N",
    parse = anyCount,
    help = "Run that one trial, and print its messages",
    excludes = {
      ["--sweep"] = ONE_POINT,
      ["--compare"] = ONE_POINT,
      ["--sensitivity"] = ONE_POINT,
      ["--find"] = ONE_POINT,
      ["--rows"] = "it is one trial",
      ["--until"] = "it is one trial",
      ["--exact"] = "it is one trial",
      ["--verify"] = "it is one trial",
      ["--expect"] = "it is one trial",
      ["--report"] = "it is one trial",
      ["--shard"] = "it is one trial",
      ["--slurm"] = "it is one trial",
    },
  },
  {
    name = "--shard",
    value = "I/N",
    parse = parseShard,
    help = "Run part I of N into the file --out, for talus merge",
    needs = "--out",
    excludes = {
      ["--until"] = "a shard can't know when the whole is enough",
      ["--exact"] = "an enumeration is not split",
      ["--slurm"] = "the batch script runs the shards",
      ["--format"] = FOR_MERGE,
      ["--report"] = FOR_MERGE,
      ["--expect"] = FOR_MERGE,
    },
  },
  {
    name = "--slurm",
    value = "N",
    parse = shardCount,
    help = "Print a batch script for N shards, kept in the folder --out",
    excludes = {
      ["--until"] = "a shard can't know when the whole is enough",
      ["--exact"] = "an enumeration is not split",
    },
  },
  {
    name = "--max-instructions",
    value = "N",
    parse = anyCount,
    help = "Stop a trial after so many Lua instructions (default 1e9)",
  },
}
for i, flag in ipairs(encounter.flags) do
  table.insert(flags, i, flag)
end
for _, flag in ipairs(output.flags) do
  table.insert(flags, flag)
end

---@param self talus.Job
---@return talus.RunReport
---@return string speed
local function sample(self)
  local run = job.report(self)
  local isWhole, speed = sampling.play(
    self,
    { 1, self.trials },
    function(group) rawget(table, "move")(sampling.figures(group), 1, #group, #run.points + 1, run.points) end
  )
  run.partial, run.verdicts = not isWhole, isWhole and precision.judge(self, run) or {}
  return run, speed
end

---@type talus.Command
return {
  summary = "Play a scenario or an encounter many times, on all cores, and print its odds",
  usage = "FILE [FLAG...], or talus sim PACK... --encounter ID [FLAG...]",
  example = "talus sim content --encounter skirmish --sweep frost_wasp.count=1..5 --report skirmish.html",
  flags = flags,
  run = job.withWarnings(function(operands, options, program)
    local self = job.load(program, subject.of("sim", operands, options), options)
    if options["--slurm"] then return slurm(self) end
    output.checkPaths(options, self.subject.inputs)
    if options["--trial"] then return one(self) end
    if options["--shard"] then return part(self) end
    local run, speed = (options["--for"] and find.run or options["--exact"] and exact.run or sample)(self)
    return output.run(run, options, speed)
  end),
}
