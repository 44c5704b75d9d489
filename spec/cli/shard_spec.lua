local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"
local talusLibrary = require "talus"

local assertEnds, contains = sim.assertEnds, support.contains

local function write(path, text)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

local function makeShards(talus, flags, count, prefix)
  for number = 1, count do
    local result = talus(("sim %s --shard %d/%d --out %s%d"):format(flags, number, count, prefix or "", number))
    lu.assertEquals({ result.code, result.out }, { 0, "" }, result.err)
  end
end

local FILES = {
  ["s.lua"] = sim.scenario(
    'return { x = roll(store, 9) / 7 + rules.extra, k = "a" }',
    'rules = require "rules" return talus.createStore { content = talus.content.load "pack.json" }',
    "bonus = 0"
  ),
  ["rules.lua"] = "return { extra = 1 }\n",
  ["pack.json"] = '{ "rules": { "attributes": [{ "id": "might", "default": 1 }] } }',
}

--- Calls `use` with shards 1, 2 and 3 of a run in the folder.
local function withShards(use)
  sim.inFolder(FILES, function(talus, folder)
    makeShards(talus, "s.lua --trials 30", 3)
    use(talus, folder)
  end)
end

return {
  ["any split into threads and shards, merged in any order, gives the bytes of one run"] = function()
    local source = sim.MIXED:gsub("params = { ", "%0a = 0, b = 'x'"):gsub('digit = "d"', 'digit = "\\255d"')
    local random = talusLibrary.generator(7)
    sim.inFolder({ ["s.lua"] = source }, function(talus, folder)
      -- The largest passes 4096 distinct values only once its shards are joined.
      for _, case in ipairs { { 1, 1 }, { 3, 5 }, { 257, 4, " --sweep a=0..1:0.5 --sweep b=y,z" }, { 9001, 3 } } do
        local flags, count, order = "s.lua --seed brine --trials " .. case[1] .. (case[3] or ""), case[2], {}
        for number = 1, count do
          talus(("sim %s --shard %d/%d --threads %d --out %d"):format(flags, number, count, random.int(1, 4), number))
          table.insert(order, random.int(1, number), number)
        end
        for _, format in ipairs { "json", "table", "csv" } do
          local output = " --expect even=0..1 --format " .. format .. " --report "
          local whole, merged =
            talus("sim " .. flags .. output .. "a"), talus("merge " .. table.concat(order, " ") .. output .. "b")
          contains(whole.out, "tenth")
          lu.assertEquals({ merged.code, merged.out }, { 0, whole.out }, merged.err)
        end
        lu.assertEquals(shell.read(folder .. "/b"), shell.read(folder .. "/a"))
      end
    end)
  end,

  ["a missing or repeated shard is refused by name"] = function()
    withShards(function(talus, folder)
      assertEnds(
        talus "merge 3 1",
        1,
        "shard 2 of 3 is missing\nTo make shard 2: talus sim s.lua --trials 30 --seed 1 --shard 2/3"
      )
      assertEnds(talus "merge 2", 1, "shards 1, 3 of 3 are missing")
      write(folder .. "/copy", shell.read(folder .. "/2"))
      assertEnds(talus "merge 1 2 3 copy", 1, "shard 2 is given twice, as 2 and as copy")
      assertEnds(talus "merge 1 2 3 4", 1, "can't read 4")
      assertEnds(talus "merge .", 1, "the folder . has no file that ends in .shard")
      assertEnds(talus "merge 1 2 s.lua", 1, "s.lua is not a shard")
      assertEnds(talus "merge 1 2 3 --out 3", 2, "would overwrite 3")
    end)
  end,

  ["a folder stands for its shards, and --suffix picks one run among them"] = function()
    withShards(function(talus, folder)
      local whole = talus("sim s.lua --trials 30").out
      local arrange =
        "mkdir -p d/inner.shard && mv 1 d/1-b.shard && mv 2 d/2-b.shard && touch d/._1-b.shard d/results.txt"
      shell.run(("cd %s && %s"):format(folder, arrange))
      assertEnds(talus "merge d", 1, "shard 3 of 3 is missing")
      lu.assertEquals(talus("merge 3 d/").out, whole)
      assertEnds(talus "merge d 3 --out d/2-b.shard", 2, "would overwrite d/2-b.shard")
      talus "sim s.lua --trials 30 --shard 1/2 --out d/older.shard"
      assertEnds(talus "merge d 3", 1, "d/older.shard is from another run")
      lu.assertEquals(talus("merge d 3 --suffix -b.shard").out, whole)
    end)
  end,

  ["a shard of another run is refused by name, with the difference"] = function()
    local cases = {
      { "--trials 30 --seed 2 --shard 1/3", "the seed 2, not 1" },
      { "--trials 31 --shard 1/3", "--trials 31, not 30" },
      { "--trials 30 --shard 1/4", "a number of shards of 4, not 3" },
      { "--trials 30 --shard 1/3 --set bonus=2", "bonus = 2, not 0" },
      { "--trials 30 --shard 1/3 --sweep bonus=0", "the sweeps" },
      { "--trials 30 --shard 1/3", "another version of s.lua", "s.lua", "/ 7", "/ 8" },
      { "--trials 30 --shard 1/3", "another version of the module rules", "rules.lua", "1", "2" },
      { "--trials 30 --shard 1/3", "another state or pack from setup", "pack.json", "1", "2" },
    }
    withShards(function(talus, folder)
      for _, case in ipairs(cases) do
        if case[3] then write(folder .. "/" .. case[3], (FILES[case[3]]:gsub(case[4], case[5]))) end
        talus("sim s.lua --out odd " .. case[1])
        assertEnds(talus "merge odd 2 3", 1, "odd is from another run than 3: it has " .. case[2])
        if case[3] then write(folder .. "/" .. case[3], FILES[case[3]]) end
      end
      write(folder .. "/rules.lua", (FILES["rules.lua"]:gsub("\n", "\r\n")))
      talus "sim ./s.lua --out same --trials 3e1 --shard 3/3 --set bonus=0.0"
      write(folder .. "/same", (shell.read(folder .. "/same"):gsub("\n", "\r\n")))
      lu.assertEquals(talus("merge same 1 2").out, talus("merge 1 2 3").out)
    end)
  end,

  ["a shard that is cut off or changed is refused by name"] = function()
    withShards(function(talus, folder)
      local text = shell.read(folder .. "/2")
      for _, length in ipairs { 0, 5, 60, text:find "\n", #text - 34, #text - 33, #text - 3 } do
        write(folder .. "/2", text:sub(1, length))
        assertEnds(talus "merge 1 2 3", 1, "2 is cut off")
      end
      write(folder .. "/2", (text:gsub('"count": 10', '"count": 9')))
      assertEnds(talus "merge 1 2 3", 1, "2 is damaged: its checksum is wrong")
      write(folder .. "/2", (text:gsub('"format": 1', '"format": 3')))
      assertEnds(talus "merge 1 2 3", 1, "from a newer Talus")
    end)
  end,

  ["a shard with a right checksum is still not trusted"] = function()
    local changes = {
      { '"weights": %[%d+', '"weights": [11' },
      { '"weights": %b[]', '"weights": []' },
      { '"values": %b[]', '"values": "x"' },
      { '"positive": "%x+p', '"positive": "ffffffffffffffffffffffffp' },
      { '"squares": "%x+p%d+', '"squares": "1p9999' },
      { '"squares": "%x+p%d+', '"squares": "1p2400' },
      { '"counts": {"a": 10', '"counts": {"a": 3' },
      { '"kind": "number"', '"kind": 4' },
      { '"count": 10', '"count": 1e15' },
      { '"point": 1', '"point": 2' },
      { '"sweeps": [%[{][%]}]', '"sweeps": [1]' },
      { '"shard": 2', '"shard": 4' },
    }
    withShards(function(talus, folder)
      local body = shell.read(folder .. "/2"):match '^(.*\n){"checksum'
      write(
        folder .. "/sign.lua",
        [[io.write(('%s{"checksum": "%s"}'):format(..., require("talus.sim.runner").digest(...)))]]
      )
      for _, change in ipairs(changes) do
        local changed, count = body:gsub(change[1], change[2], 1)
        lu.assertEquals(count, 1, change[1])
        write(folder .. "/2", talus("run sign.lua " .. shell.quote(changed)).out)
        local result = talus "merge 1 2 3"
        assertEnds(result, 1, "2 is damaged: ")
        lu.assertNotStrContains(result.err, "checksum")
      end
    end)
  end,

  ["a metric that changes kind between shards fails as it does in one run"] = function()
    sim.inFolder({ ["s.lua"] = sim.scenario "return { x = roll(store, 2) == 1 or 0 }" }, function(talus)
      makeShards(talus, "s.lua --trials 6", 6)
      assertEnds(
        talus "merge 6 5 4 3 2 1",
        1,
        talus("sim s.lua --trials 6").err:match "trial %d+ failed: the metric[^\n]+"
      )
    end)
  end,

  ["a killed or interrupted shard leaves no file, and spares the one before"] = function()
    for signal, code in pairs { KILL = 137, INT = 130 } do
      local trial = ('if counted "n" == 50 then signal("%s") while true do end end return { a = 1 }'):format(signal)
      sim.inFolder({ ["s.lua"] = sim.scenario(trial), old = "before" }, function(talus, folder)
        lu.assertEquals(talus("sim s.lua --threads 1 --shard 1/2 --out new").code, code)
        talus "sim s.lua --threads 1 --shard 1/2 --out old"
        lu.assertEquals(
          { shell.run("ls -A " .. folder).out, shell.read(folder .. "/old") },
          { "old\ns.lua\n", "before" }
        )
      end)
    end
  end,

  ["shards of format 1 still merge"] = function()
    local result = shell.runTalus "merge spec/fixtures/shard-format-1/*.shard --format json"
    lu.assertEquals(result.out, shell.read "spec/fixtures/shard-format-1/merged.json", result.err)
  end,

  ["an array past Slurm's usual size gets its script, and a note"] = function()
    local usual, large = sim.simulate(sim.CHECK, "--slurm 1000", "--slurm 1001")
    lu.assertEquals({ usual.code, usual.err }, { 0, "" })
    assertEnds(large, 0, "MaxArraySize is at least 1002")
    contains(large.out, "--array=1-1001\n")
  end,

  ["a batch script quotes every word, and refuses control codes"] = function()
    sim.inFolder({ ["it's $(s).lua"] = sim.CHECK }, function(talus)
      local flags = [[sim "it's \$(s).lua" --slurm 4 --threads 2 --set ]]
      local script = talus(flags .. "'dice=`id`; x'").out
      contains(script, "#SBATCH --job-name=talus-it_s___s_\n#SBATCH --array=1-4\n#SBATCH --cpus-per-task=2\n")
      contains(script, [[ sim 'it'\''s $(s).lua' --set 'dice=`id`; x' --seed 1 \]])
      assertEnds(talus(flags .. "'dice=a\nMERGE'"), 2, "can't hold the control code")
    end)
  end,
}
