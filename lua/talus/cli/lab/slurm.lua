-- `--slurm N`: a batch script that runs the job as an array of shards, and merges them.
local command = require "talus.cli.command"
local disk = require "talus.cli.disk"
local job = require "talus.cli.lab.job"
local native = require "talus.native"
local system = require "talus.os"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"

local EXTENSIONS = { table = "txt", json = "json", csv = "csv" }

-- The highest index of an array where Slurm's MaxArraySize has its default value, 1001.
local USUAL_MOST_SHARDS = 1000
local TOO_MANY = "note: Slurm refuses an array of %d unless its MaxArraySize is at least %d, and the default is 1001; "
  .. "see `scontrol show config`, or use --slurm 1000"

-- The merge is task 0 of this same script, so that it has any #SBATCH lines that the user adds. A job can't see the
-- flags that sbatch was given, so it asks squeue for their values. The merge waits with afterany, so that it runs
-- after a failure too and names what is missing.
local SCRIPT = [[
#!/bin/sh
# Submit this with sbatch. If shard 3 is lost, `sbatch --array=3` runs it again and merges again.
#SBATCH --job-name={{name}}
#SBATCH --array=1-{{count}}
#SBATCH --cpus-per-task={{threads}}
set -eu
[ -n "${SLURM_ARRAY_TASK_ID:-}" ] || exec sbatch "$@" "$0"
script=$(cat "$0")
cd {{here}}
[ "$SLURM_ARRAY_TASK_ID" != 0 ] || exec {{merge}} --suffix=-of-{{count}}.shard {{folder}}

# Submits task 0, the merge, with the settings of this job.
submit_merge() {
  set -- ${SLURM_MEM_PER_NODE:+"--mem=$SLURM_MEM_PER_NODE"} ${SLURM_MEM_PER_CPU:+"--mem-per-cpu=$SLURM_MEM_PER_CPU"}
  for pair in time=TimeLimit partition=Partition account=Account qos=QOS reservation=Reservation \
    constraint=Feature licenses=Licenses wckey=WCKey comment=Comment nice=Nice cpus-per-task=cpus-per-task; do
    value=$(squeue --noheader --jobs="${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" --Format="${pair#*=}:0") || return
    # Slurm shows (null) for what is not set, and a star before a default wckey.
    case $value in "" | "(null)" | "*"*) ;; *) set -- "$@" "--${pair%=*}=$value" ;; esac
  done
  # With --wait, this job and the merge would wait for each other.
  unset SBATCH_WAIT
  printf '%s\n' "$script" | sed -E '/^#SBATCH/s/ (-W|--wait)( |$)/ /' |
    sbatch "$@" --job-name={{name}}-merge --array=0 --dependency="afterany:$SLURM_ARRAY_JOB_ID"
}

mkdir -p {{folder}}
shard={{folder}}/$SLURM_ARRAY_TASK_ID-of-{{count}}.shard
rm -f "$shard"

if [ "$SLURM_ARRAY_TASK_ID" = "$SLURM_ARRAY_TASK_MIN" ]; then
  rm -f {{results}}
  submit_merge || echo "The merge was not submitted. When the shards are done, submit this with --array=0." >&2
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
  if options["--report"] then disk.checkOutput("--report", options["--report"], self.subject.inputs) end
  local stem = self.subject.stem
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
  if parts.count > USUAL_MOST_SHARDS then terminal.complain(TOO_MANY:format(parts.count, parts.count + 1)) end
end
