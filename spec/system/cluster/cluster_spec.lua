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

return {
  ["Slurm gives the bytes of one run, and a lost shard is run again"] = function()
    sim.inFolder(FILES, function(talus, folder)
      local whole = talus("sim " .. RUN .. " --report whole.html").out
      lu.assertStrContains(whole, "heroWins")
      run(folder, recipe "--slurm")
      lu.assertEquals(shell.read(folder .. "/duel-shards/results.txt"), whole)
      lu.assertEquals(shell.read(folder .. "/duel.html"), shell.read(folder .. "/whole.html"))

      os.remove(folder .. "/duel-shards/3-of-4.shard")
      lu.assertStrContains(run(folder, "sh duel.sbatch --array=2").out, "Submitted")
      lu.assertStrContains(run(folder, "cat slurm-*.out").out, "shard 3 of 4 is missing")
      lu.assertNil(io.open(folder .. "/duel-shards/results.txt"))
      run(folder, recipe "--array=3")
      lu.assertEquals(shell.read(folder .. "/duel-shards/results.txt"), whole)
    end)
  end,

  ["odd names reach the shards and the merge unchanged"] = function()
    sim.inFolder({ ["a 'b' $c/é `d`.lua"] = sim.CHECK }, function(talus, folder)
      local flags = [["a 'b' \$c/é \`d\`.lua" --trials 99 --set 'dice=$(touch hit); "x"' --format csv]]
      run(folder, ("talus sim %s --slurm 2 --out 'my *' | sbatch"):format(flags))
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
}
