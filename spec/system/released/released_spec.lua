-- What was written or stored for a release still works, and gives the same results.
local checkout = require "spec.system.released.checkout"
local lu = require "luaunit"
local shell = require "spec.support.shell"

local VMS = { lua54 = "lua5.4", luajit = "luajit" }
local HERE = shell.run("pwd").out:match "[^\n]+"
local TODAY = shell.run("realpath " .. shell.quote(shell.talus:match "^(.*)/")).out:match "[^\n]+"

--- What the command prints. It must succeed, and print something.
local function output(folder, command)
  local result = shell.run(("cd %s && %s"):format(shell.quote(folder), command))
  lu.assertEquals(result.code, 0, command .. "\n" .. result.out .. result.err)
  lu.assertNotEquals(result.out, "", command)
  return result.out
end

local function talus(build, arguments) return shell.quote(build .. "/talus") .. " " .. arguments end

local function lua(build, vm, arguments)
  local modules = build .. "/" .. vm
  return ("LUA_PATH=%s LUA_CPATH=%s %s %s"):format(
    shell.quote(("%s/?.lua;%s/?/init.lua;./?.lua;./?/init.lua;;"):format(modules, modules)),
    shell.quote(modules .. "/?.so;;"),
    VMS[vm],
    arguments
  )
end

local function expectSame(folder, released, arguments)
  lu.assertEquals(output(folder, talus(TODAY, arguments)), output(folder, talus(released, arguments)), arguments)
end

local function addScenario(checks, root, released, path)
  local trials = path:find "^game/" and 6 or 400
  local sim = ("sim %s --trials %d"):format(path, trials)
  checks[path .. " gives the same results"] = function()
    expectSame(root, released, sim)
    expectSame(root, released, sim .. " --seed tide --format json")
    expectSame(root, released, sim .. " --seed 7 --format csv")
    expectSame(root, released, sim .. " --trial 3")
  end
  checks[path .. " has shards that still merge"] = function()
    shell.withFiles({}, function(folder)
      for part = 1, 3 do
        output(root, talus(released, ("%s --shard %d/3 --out %s/%d.shard && echo"):format(sim, part, folder, part)))
      end
      lu.assertEquals(
        output(root, talus(TODAY, ("merge %s/*.shard --format json"):format(folder))),
        output(root, talus(released, sim .. " --format json"))
      )
    end)
  end
end

local function addStarter(checks, released)
  checks["a game from talus new still runs"] = function()
    shell.withFiles({}, function(folder)
      output(folder, talus(released, "new mine"))
      for _, arguments in ipairs { "check content", "explain content", "sim scenario.lua --trials 500" } do
        expectSame(folder .. "/mine", released, arguments)
      end
      output(folder .. "/mine", talus(TODAY, "run spec/fight_spec.lua"))
    end)
  end
end

local function addGame(checks, root, released, vm)
  local function run(build, game, mode, folder)
    local script = shell.quote(HERE .. "/spec/system/released/undersalt.lua")
    return output(game, lua(build, vm, ("%s %s %s"):format(script, mode, folder)))
  end
  checks[("Undersalt plays the same on %s, and its saves and recordings open"):format(vm)] = function()
    shell.withFiles({ ["released/.keep"] = "", ["today/.keep"] = "" }, function(folder)
      local played = run(released, root, "play", folder .. "/released")
      lu.assertEquals(run(TODAY, root, "play", folder .. "/today"), played, "the released game")
      lu.assertEquals(run(TODAY, root, "open", folder .. "/released"), played, "opened by the released game")
      lu.assertEquals(run(TODAY, HERE, "open", folder .. "/released"), played, "opened by today's game")
    end)
  end
end

--- The release's specs run the examples of its manual too.
local function addSpecs(checks, root, vm, isAllowed)
  checks[("its manual and its specs hold on %s"):format(vm)] = function()
    local command = "cd %s && %s spec/run.lua %s '' --output tap"
    local result = shell.run(command:format(shell.quote(root), VMS[vm], shell.quote(TODAY)))
    lu.assertStrMatches(result.out, ".*\n%d+ passed, %d+ failed\n", nil, nil, result.err)
    local wrong = {}
    for verdict, name, detail in
      (result.out .. "\1"):gsub("\n([no])", "\1%1"):gmatch "([notk ]-) +%d+\t([^\n\1]*)([^\1]*)"
    do
      local hasPassed, isCorrected = verdict == "ok", isAllowed[name:match "test: (.*)"]
      if hasPassed and isCorrected then wrong[#wrong + 1] = name .. " passes, so it needs no correction" end
      if not hasPassed and not isCorrected then wrong[#wrong + 1] = name .. detail:sub(1, 2000) end
    end
    lu.assertEquals(#wrong, 0, table.concat(wrong, "\n"))
  end
end

local tests = {}
for _, release in ipairs(require "spec.system.released.releases") do
  local root, released = checkout(release, TODAY)
  local checks, isAllowed = {}, {}
  for _, correction in ipairs(release.corrections) do
    isAllowed[correction.test or false] = true
  end

  for path in output(root, "grep -rlE --include='*.lua' '^ *trial = ' content game"):gmatch "[^\n]+" do
    addScenario(checks, root, released, path)
  end
  addStarter(checks, released)
  for vm in pairs(VMS) do
    addGame(checks, root, released, vm)
    addSpecs(checks, root, vm, isAllowed)
  end

  for name, check in pairs(checks) do
    tests[("%s: %s"):format(release.commit:sub(1, 7), name)] = not isAllowed[name] and check
      or function() lu.assertFalse((pcall(check)), "it passes, so it needs no correction") end
  end
end
return tests
