-- `--slurm N`: a batch script that runs the job as an array of shards, and merges them.
local command = require "talus.cli.command"
local disk = require "talus.cli.disk"
local job = require "talus.cli.lab.job"
local native = require "talus.native"
local system = require "talus.os"
local text = require "talus.report.text"

local EXTENSIONS = { table = "txt", json = "json", csv = "csv" }

-- The merge waits with afterany, so that it runs after a failure too and names what is missing.
local SCRIPT = [[
#!/bin/sh
# Submit this with sbatch. If shard 3 is lost, `sbatch --array=3` runs it again and merges again.
#SBATCH --job-name={{name}}
#SBATCH --array=1-{{count}}
#SBATCH --cpus-per-task={{threads}}
set -eu
[ -n "${SLURM_ARRAY_TASK_ID:-}" ] || exec sbatch "$@" "$0"
cd {{here}}
mkdir -p {{folder}}
shard={{folder}}/$SLURM_ARRAY_TASK_ID-of-{{count}}.shard
rm -f "$shard"

if [ "$SLURM_ARRAY_TASK_ID" = "$SLURM_ARRAY_TASK_MIN" ]; then
  rm -f {{results}}
  sbatch --job-name={{name}}-merge --dependency="afterany:$SLURM_ARRAY_JOB_ID" \
    --partition="$SLURM_JOB_PARTITION" ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} <<'MERGE'
#!/bin/sh
exec {{merge}} {{folder}}/*-of-{{count}}.shard
MERGE
fi

exec {{sim}} \
  --shard "$SLURM_ARRAY_TASK_ID/{{count}}" --threads "${SLURM_CPUS_PER_TASK:-1}" --out "$shard"
]]

---@param words string[]
---@return string
local function line(words)
  for _, word in ipairs(words) do
    if word:find "%c" then
      command.misuse(("a batch script can't hold the control code in %s"):format(native.describe(word)))
    end
  end
  return text.commandLine(words)
end

---@param self talus.Job
return function(self)
  local options, program = self.options, system.program() or self.program
  if options["--report"] then disk.checkOutput("--report", options["--report"], { self.path }) end
  local stem = self.path:match("[^/]*$"):gsub("%.lua$", "")
  local folder = (options["--out"] or stem .. "-shards"):gsub("^%-", "./-")
  local results = ("%s/results.%s"):format(folder:gsub("/+$", ""), EXTENSIONS[options["--format"] or "table"])
  local sim = command.addFlags(job.words(self), options, { "--verify" })
  table.insert(sim, 1, program)
  local merge = command.addFlags(
    { program, "merge", "--out", results },
    options,
    { "--format", "--report", "--expect" }
  )
  local parts = {
    name = "talus-" .. stem:gsub("[^A-Za-z0-9_-]", "_"),
    count = options["--slurm"],
    threads = options["--threads"] or 1,
    here = line { system.realPath "." or "." },
    folder = line { folder },
    results = line { results },
    merge = line(merge),
    sim = line(sim),
  }
  io.stdout:write((SCRIPT:gsub("{{(%a+)}}", parts)))
end
