-- Runs the manual's recipes. with_slurm.sh has started the daemons.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"

local FILES = { ["duel.lua"] = shell.read "content/duel.lua" }
local RUN = "duel.lua --sweep heroBonus=0..2 --trials 20000"

local function recipe(word)
  for block in shell.read("docs/cluster.md"):gmatch "```sh\n(.-)```" do
    if block:find(word, 1, true) then return block end
  end
  error("the manual has no recipe with " .. word)
end

--- Runs it with `talus` on the path, and waits until Slurm has no more jobs.
local function run(folder, script)
  local wait = 'for i in $(seq 600); do [ -z "$(squeue --noheader)" ] && exit 0; sleep 0.2; done; squeue >&2; exit 1'
  local path = ('PATH="$(dirname "$(realpath %s)"):$PATH"'):format(shell.talus)
  local result = shell.run(("set -e; %s; cd %s\n%s\n%s"):format(path, folder, script, wait))
  lu.assertEquals(result.code, 0, result.err)
  return result
end

-- Runs the command in the host's own folder, which serves as its home. Like sshd it sets SHELL, without which GNU
-- Parallel runs nothing there.
local SSH = [[#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
export HOME="$HOSTS/$1" SHELL=/bin/sh
shift
[ "$1" != -- ] || shift
cd "$HOME" && echo used > log && exec sh -c "$*"
]]

--- What Slurm knows of the jobs with that name, such as `TimeLimit=00:05:00`.
local function jobsNamed(name)
  local jobs = {}
  for line in shell.run("scontrol --oneliner show job").out:gmatch "[^\n]+" do
    if line:find(" JobName=" .. name .. " ", 1, true) then jobs[#jobs + 1] = line end
  end
  return jobs
end

return {
  ["Slurm gives the bytes of one run, and a lost shard is run again"] = function()
    sim.inFolder(FILES, function(talus, folder)
      local whole = talus("sim " .. RUN .. " --report whole.html").out
      lu.assertStrContains(whole, "heroWins")
      run(folder, recipe "--slurm")
      lu.assertEquals(shell.read(folder .. "/duel-shards/results.txt"), whole)
      lu.assertEquals(shell.read(folder .. "/duel.html"), shell.read(folder .. "/whole.html"))

      os.remove(folder .. "/duel-shards/3-of-4.shard")
      lu.assertStrContains(run(folder, "sh duel.sbatch --time=5 --array=2").out, "Submitted")
      lu.assertStrContains(run(folder, "cat slurm-*.out").out, "shard 3 of 4 is missing")
      lu.assertNil(io.open(folder .. "/duel-shards/results.txt"))
      run(folder, recipe "--array=3")
      lu.assertEquals(shell.read(folder .. "/duel-shards/results.txt"), whole)
    end)
  end,

  ["the merge has the flags that sbatch was given, and the script's own"] = function()
    sim.inFolder({ ["flags.lua"] = sim.CHECK }, function(talus, folder)
      local script = [[talus sim flags.lua --trials 99 --slurm 2 | sed '2a #SBATCH --wait --output=own-%a.log' > job
        scontrol create reservation=ours starttime=now duration=2-0 nodes=ALL users=root flags=ignore_jobs
        timeout 100 sbatch --time=1-02:03 --partition=other --account=lab --constraint='fast&new' --licenses=seat:1 \
          --wckey=key --comment="it's ours" --nice=5 --mem=20 --cpus-per-task=2 --reservation=ours job]]
      run(folder, script)
      local merges = jobsNamed "talus-flags-merge"
      run(folder, "scontrol delete reservation=ours")
      lu.assertEquals(shell.read(folder .. "/flags-shards/results.txt"), talus("sim flags.lua --trials 99").out)
      lu.assertEquals(#merges, 1)
      local settings = "TimeLimit=1-02:03:00,Partition=other,Account=lab,Features=fast&new,Licenses=seat:1,"
        .. "Comment=it's ours,Nice=5,MinMemoryNode=20M,CPUs/Task=2,Reservation=ours"
      for setting in settings:gmatch "[^,]+" do
        lu.assertStrContains(merges[1], " " .. setting .. " ")
      end
      lu.assertEquals(run(folder, "squeue -h --states=all --name=talus-flags-merge --format=%w").out, "key\n")
      lu.assertEquals(run(folder, "ls *.log").out, "own-0.log\nown-1.log\nown-2.log\n")
    end)
  end,

  ["a merge that Slurm refuses costs no shard, and can be submitted later beside an older run's shards"] = function()
    local files = { ["s.lua"] = sim.CHECK, ["bin/sbatch"] = "#!/bin/sh\nexit 1" }
    sim.inFolder(files, function(talus, folder)
      run(folder, "mkdir s-shards; talus sim s.lua --trials 9 --shard 1/3 --out s-shards/1-of-3.shard")
      run(folder, "talus sim s.lua --trials 99 --slurm 2 > job; chmod +x bin/sbatch")
      run(folder, 'real=$(command -v sbatch); PATH=$PWD/bin:$PATH "$real" --time=5 job')
      lu.assertStrContains(run(folder, "cat slurm-*.out").out, "submit this with --array=0")
      run(folder, "sbatch --time=5 --array=0 job")
      lu.assertEquals(shell.read(folder .. "/s-shards/results.txt"), talus("sim s.lua --trials 99").out)
    end)
  end,

  ["odd names reach the shards and the merge unchanged"] = function()
    sim.inFolder({ ["a 'b' $c/é `d`.lua"] = sim.CHECK }, function(talus, folder)
      local flags = [["a 'b' \$c/é \`d\`.lua" --trials 99 --set 'dice=$(touch hit); "x"' --format csv]]
      run(folder, ("talus sim %s --slurm 2 --out 'my *' | sbatch --time=5"):format(flags))
      lu.assertEquals(shell.read(folder .. "/my */results.csv"), talus("sim " .. flags).out)
      lu.assertNil(io.open(folder .. "/hit"))
    end)
  end,

  ["GNU Parallel gives the bytes of one run"] = function()
    sim.inFolder(FILES, function(talus, folder)
      local merged = run(folder, "export PARALLEL_HOME=$PWD\n" .. recipe "parallel").out
      lu.assertStrContains(merged, "heroWins")
      lu.assertEquals(merged, talus("sim " .. RUN).out)
    end)
  end,

  ["GNU Parallel sends a pack to other hosts, and leaves nothing there"] = function()
    sim.inFolder({ ["bin/ssh"] = SSH }, function(talus, folder)
      talus "new game"
      run(folder, "chmod +x bin/ssh; mkdir -p hosts/node1 hosts/node2")
      local prelude = "unset PARALLEL_SSH; export PARALLEL_HOME=$PWD HOSTS=$PWD/hosts PATH=$PWD/bin:$PATH; cd game\n"
      local merged = run(folder, prelude .. recipe "--sshlogin").out
      lu.assertStrContains(merged, "survivors.party")
      lu.assertEquals(merged, run(folder, "cd game; talus sim content --encounter skirmish --trials 2000").out)
      lu.assertEquals(run(folder, "find hosts -type f | sort").out, "hosts/node1/log\nhosts/node2/log\n")
    end)
  end,
}
