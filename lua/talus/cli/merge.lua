local command = require "talus.cli.command"
local counts = require "talus.cli.lab.counts"
local native = require "talus.native"
local output = require "talus.cli.lab.output"
local runner = require "talus.sim.runner"
local sampling = require "talus.cli.lab.sampling"
local shard = require "talus.cli.lab.shard"
local sweep = require "talus.cli.lab.sweep"
local talus = require "talus"
local text = require "talus.report.text"

local MOST_NAMED = 20

---@param value any
---@return string
local function written(value) return value == nil and "none" or native.encodeTagged(value, "the header") end

---@param ours table
---@param theirs table
---@return any key The first at which they differ.
local function differingKey(ours, theirs)
  for _, source in ipairs { ours, theirs } do
    for _, key in ipairs(talus.keys(source)) do
      if written(ours[key]) ~= written(theirs[key]) then return key end
    end
  end
end

---@param ours talus.ShardHeader
---@param theirs talus.ShardHeader
---@return string? What `theirs` has that `ours` has not.
local function mismatch(ours, theirs)
  local function other(what, a, b)
    return written(a) ~= written(b) and ("%s %s, not %s"):format(what, written(b), written(a)) or nil
  end
  if ours.scenario ~= theirs.scenario then
    return ours.path == theirs.path and "another version of " .. ours.path
      or other("the scenario", ours.path, theirs.path)
  end
  local module, param = differingKey(ours.modules, theirs.modules), differingKey(ours.params, theirs.params)
  return other("Talus", ours.version, theirs.version)
    or other("the seed", ours.seed, theirs.seed)
    or other("--trials", ours.trials, theirs.trials)
    or other("a number of shards of", ours.shards, theirs.shards)
    or param and other(tostring(param) .. " =", ours.params[param], theirs.params[param])
    or other("the sweeps", ours.sweeps, theirs.sweeps)
    or module and ("another version of the module %s"):format(module)
    or ours.setup ~= theirs.setup and "another state or pack from setup"
    or nil
end

---The odd one out is the one to name, so each is held against the run that most are of.
---@param shards talus.Shard[]
---@return talus.Shard
local function typical(shards)
  local candidate, lead = shards[1], 0
  for _, part in ipairs(shards) do
    if lead == 0 then candidate = part end
    lead = lead + (mismatch(candidate.header, part.header) and -1 or 1)
  end
  return candidate
end

---@param shards talus.Shard[]
---@return talus.Shard[] By number.
local function complete(shards)
  local model, numbered, missing = typical(shards), {}, {}
  for _, part in ipairs(shards) do
    local number, difference = part.header.shard, mismatch(model.header, part.header)
    if difference then
      command.fail(("%s is from another run than %s: it has %s"):format(part.file, model.file, difference))
    end
    if numbered[number] then
      command.fail(
        ("shard %d is given twice, as %s and as %s; leave one out"):format(number, numbered[number].file, part.file)
      )
    end
    numbered[number] = part
  end
  for number = 1, model.header.shards do
    if not numbered[number] then missing[#missing + 1] = number end
  end
  if not missing[1] then return numbered end
  local again = native.printable(text.localCommandLine(model.header.words))
  return command.fail(
    ("%s %s%s of %d %s missing\nTo make shard %d: talus %s --shard %d/%d --out FILE"):format(
      missing[2] and "shards" or "shard",
      table.concat(missing, ", ", 1, math.min(#missing, MOST_NAMED)),
      #missing > MOST_NAMED and (" and %d more"):format(#missing - MOST_NAMED) or "",
      model.header.shards,
      missing[2] and "are" or "is",
      missing[1],
      again,
      missing[1],
      model.header.shards
    )
  )
end

---In the order of their trials, so that a metric which changes kind does so where it would in one run.
---@param shards talus.Shard[]
---@return talus.RunReport
local function merge(shards)
  local header = shards[1].header
  local grid, sums, asked = sweep.grid(header.params, header.sweeps), {}, {}
  for _, part in ipairs(shards) do
    local ledgers, questions = shard.contents(part, #grid)
    for point, added in pairs(questions) do
      asked[point] = asked[point] ~= false and counts.sum { asked[point] or {}, added }
    end
    for point, byKind in talus.pairs(ledgers) do
      sums[point] = sums[point] or {}
      for kind, ledger in talus.pairs(byKind) do
        local ok, sum, failure = pcall(runner.merge, sums[point][kind] or {}, ledger, kind ~= "own")
        if not ok then shard.refuse(part.file, tostring(sum)) end
        if not sum then
          command.fail(
            ("trial %d failed%s: %s"):format(failure.trial, text.at(header.sweeps, grid[point]), failure.reason)
          )
        end
        sums[point][kind] = sum
      end
    end
  end
  local run = { path = header.path, seed = header.seed, sweeps = header.sweeps, words = header.words, points = {} }
  run.encounter = header.encounter
  local group, size = {}, sweep.groupSize(header.sweeps)
  for i, params in ipairs(grid) do
    local sum = sums[i] or {}
    group[#group + 1] = {
      params = params,
      trials = header.trials,
      ledger = sum.own or {},
      counts = asked[i] == nil and {} or asked[i],
      pairs = { paired = sum.paired or {}, onlyFirst = sum.onlyFirst or {}, onlyOwn = sum.onlyOwn or {} },
    }
    if #group == size then
      rawget(table, "move")(sampling.figures(group), 1, size, #run.points + 1, run.points)
      group = {}
    end
  end
  return run
end

---@type talus.Flag[]
local flags = {
  {
    name = "--suffix",
    value = "TEXT",
    parse = command.path,
    default = ".shard",
    help = "In a folder, how the shards' names end (default .shard)",
  },
}
for _, flag in ipairs(output.flags) do
  table.insert(flags, flag)
end

---@type talus.Command
return {
  summary = "Join the shards of a simulation, and print what one run would have",
  usage = "SHARD or FOLDER... [FLAG...]",
  example = "talus merge duel-shards --report duel.html",
  flags = flags,
  run = function(operands, options)
    local files, shards = shard.find(operands, options["--suffix"]), {}
    output.checkPaths(options, files)
    for i, file in ipairs(files) do
      shards[i] = shard.read(file)
    end
    return output.run(merge(complete(shards)), options)
  end,
}
