-- The platforms give the same results, and open each other's files.
local lu = require "luaunit"
local platforms = require "spec.support.platforms"
local shell = require "spec.support.shell"

local output = platforms.output

local GAMES = "spec/system/platforms/games.lua"
-- Node gives a program no environment, so the paths are set in Lua.
local PATHS = ("package.path = './?.lua;./?/init.lua;' .. package.path .. ';%s'"):format(os.getenv "LUA_PATH")

local function run(platform, script, words)
  return shell.withFiles(
    { ["start.lua"] = ("%s dofile %q"):format(PATHS, script) },
    function(folder) return output(("%s %s/start.lua %s"):format(platform[2], folder, words)) end
  )
end

local tests = {}

-- Files that are the same bytes as Lua 5.4's open wherever those do, so each platform need open only one set.
for _, platform in ipairs(platforms.ALL) do
  tests[platform[1] .. " writes the same saves and recordings as Lua 5.4, and opens those"] = function()
    shell.withFiles({ ["first/x"] = "", ["own/x"] = "" }, function(folder)
      local hashes = run(platforms.ALL[1], GAMES, ("write %s/first"):format(folder))
      lu.assertStrMatches(hashes, "cave\t%x+\ncore\t%x+\nfight\t%x+\n")
      lu.assertEquals(run(platform, GAMES, ("write %s/own"):format(folder)), hashes)
      lu.assertEquals(output("diff -r first own && ls own | wc -l", folder), "7\n")
      lu.assertEquals(run(platform, GAMES, ("open %s/first"):format(folder)), hashes)
    end)
  end

  -- The others run all the specs.
  if platform[1]:find "Lua.* ARM" or platform[1]:find "WebAssembly" then
    tests["the golden hashes hold for " .. platform[1]] = function()
      local build = platforms.BUILD .. (platform[1]:find "ARM" and "/linux-arm64" or "/wasm")
      local inWhole = { platform[1], "TALUS_HALF= " .. platform[2] }
      lu.assertStrMatches(
        run(inWhole, "spec/run.lua", build .. " spec/engine/determinism_spec.lua"),
        ".*\n6 passed, 0 failed\n"
      )
    end
  end
end

for name, program in pairs {
  Windows = platforms.BUILD .. "/wine/talus",
  ARM = ("%s %s/linux-arm64/talus"):format(platforms.QEMU, platforms.BUILD),
} do
  tests["the program on " .. name .. " gives the same bytes, and its shards merge with Linux's"] = function()
    shell.withFiles({}, function(folder)
      local function both(words)
        local own = shell.run(("%s %s"):format(program, words:gsub("@", folder .. "/own")))
        lu.assertEquals(own.code, 0, own.err)
        lu.assertEquals(own.out, output(("%s %s"):format(shell.talus, words:gsub("@", folder .. "/linux"))))
        return own.out
      end
      local fight = "sim content/starter --encounter skirmish --trials 120"
      local whole = both(fight .. " --report @.html --rows @.csv")
      output("cmp own.html linux.html && cmp own.csv linux.csv", folder)
      both(fight .. " --compare scarecrow.level=2,6 --format json")
      both "sim content/duel.lua --trials 300 --format csv"
      both "solve content/pearls.lua"
      both "odds 4d6kh3"
      output(("%s %s --shard 1/2 --out %s/1.shard"):format(program, fight, folder))
      output(("%s %s --shard 2/2 --out %s/2.shard"):format(shell.talus, fight, folder))
      lu.assertEquals(both("merge " .. folder), whole)
    end)
  end
end

return tests
