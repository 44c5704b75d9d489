-- Slips that `talus sim` and `talus check` warn of.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"
local talus = require "talus"

local scenario, simulate = sim.scenario, sim.simulate

local function warningsOf(result)
  local found = {}
  for text in result.err:gmatch "warning: [^\n]-s%.lua:([^\n]*)" do
    found[#found + 1] = text
  end
  return found
end

local function packWarnings(pack)
  local found = {}
  for i, fault in ipairs(talus.content.parse({ p = talus.json.encode(pack) }):warnings()) do
    found[i] = fault.path .. ": " .. fault.message
  end
  return found
end

local function healing(amount, around)
  local heal = { { heal = { target = { ref = "actor.id" }, amount = amount } } }
  local effects = around and { { let = { name = "x", value = around, ["in"] = heal } } } or heal
  return packWarnings { content = { items = { { id = "salve", onUse = effects } } } }
end

return {
  ["a misspelt parameter gets one warning, however the scenario is played"] = function()
    local source = scenario("return { n = roll(store, 6) + (params.bonsu or 0) }", nil, "bonus = 1")
    local ways = { "--trials 50 --threads 3", "--exact", "--trial 2", "--trials 9 --sweep bonus=1..3" }
    for i, result in ipairs { simulate(source, ways[1], ways[2], ways[3], ways[4]) } do
      lu.assertEquals(result.code, 0, result.err)
      lu.assertEquals(
        warningsOf(result),
        { '5: there is no parameter "bonsu", so it is nil; did you mean "bonus"?' },
        ways[i]
      )
    end
  end,

  ["so does one in setup, and one that makes a trial fail"] = function()
    local source =
      scenario("return { n = 1 + params.b }", "params[1] = true local _ = params.a return talus.createStore()")
    local result = simulate(source, "--trials 5")
    lu.assertEquals({ result.code, #warningsOf(result) }, { 1, 2 })
  end,

  ["the parameters are still plain data, and setup may add to them"] = function()
    local setup = 'params.more = 2 return talus.createStore { slices = { { name = "s", initial = params } } }'
    local trial = 'store:dispatch(talus.actions.emit("e", params)) return params'
    local result = simulate(scenario(trial, setup, "a = 1"), "--trials 5 --format json")
    lu.assertEquals({ sim.metricsOf(result).more.mean, warningsOf(result) }, { 2, {} })
  end,

  ["a store that a trial makes gets a warning if its seed never changes"] = function()
    for options, count in pairs { [""] = 1, ["seed = 4"] = 1, ["seed = roll(store, 1e9)"] = 0 } do
      local source = scenario(("return { n = roll(talus.createStore { %s }, 6) }"):format(options))
      for _, result in ipairs { simulate(source, "--trials 2 --threads 2", "--trials 40 --verify") } do
        lu.assertEquals({ result.code, #warningsOf(result) }, { 0, count }, result.err)
        if count == 1 then support.contains(warningsOf(result)[1], "5: this store is made within a trial") end
      end
    end
  end,

  ["a store is judged by the dice that it rolls, whether it was made, forked, restored or reseeded"] = function()
    local setup = "OTHER = talus.createStore() roll(OTHER, 6) SAVE = OTHER:save() return talus.createStore()"
    local reseed = " s:dispatch(talus.actions.reseed(talus.newSeed()))"
    for making, isSame in pairs {
      ["OTHER:fork()"] = true,
      ["OTHER s:restore(SAVE)"] = true,
      ["talus.createStore { seed = talus.newSeed() } s:restore(SAVE)"] = true,
      ["talus.createStore { seed = talus.newSeed() } s:dispatch(talus.actions.reseed(3))"] = true,
      ["OTHER:fork()" .. reseed] = false,
      ["talus.createStore()" .. reseed] = false,
      ["talus.createStore() s:restore(store:save())"] = false,
      ["talus.createStore { seed = talus.newSeed() }:fork()"] = false,
      ["store:fork()"] = false,
      ["store OTHER:fork() talus.createStore()"] = false,
    } do
      local source = scenario(("local s = %s return { n = roll(s, 1e6) }"):format(making), setup)
      local result = simulate(source, "--trials 6 --threads 2 --format json")
      lu.assertEquals(
        { sim.metricsOf(result).n.stddev == 0, #warningsOf(result) },
        { isSame, isSame and 1 or 0 },
        making
      )
      if isSame then lu.assertStrMatches(warningsOf(result)[1], "5: .* rolls the same dice in every trial.*") end
    end
  end,

  ["a store is judged even if its roll is undone, it is reseeded later, or its line has made another"] = function()
    for _, body in ipairs {
      "local s = talus.createStore { history = 2 } local n = roll(s, 1e6) s:undo()",
      "local s = talus.createStore() local n = roll(s, 1e6) s:dispatch(talus.actions.reseed(talus.newSeed()))",
      "local n for _, seed in ipairs { talus.newSeed(), 7 } do n = roll(talus.createStore { seed = seed }, 1e6) end",
    } do
      local result = simulate(scenario(body .. " return { n = n }"), "--trials 6 --format json")
      lu.assertEquals({ sim.metricsOf(result).n.stddev, #warningsOf(result) }, { 0, 1 }, body)
    end
  end,

  ["one trial is no evidence that a seed never changes"] = function()
    local source = scenario "return { n = roll(talus.createStore { seed = talus.newSeed() }, 6) }"
    for _, result in ipairs { simulate(source, "--trials 1", "--trial 3") } do
      lu.assertEquals({ result.code, warningsOf(result) }, { 0, {} })
    end
  end,

  ["a rule can't call newSeed in a scenario either"] = function()
    sim.assertEnds(simulate(scenario "store:dispatch(talus.newSeed)", "--trials 1"), 1, "could not be replayed")
  end,

  ["in a scenario, newSeed follows the run's seed"] = function()
    local new = "talus.createStore { seed = talus.newSeed() }"
    local setup = ("local store = %s params.first = roll(store, 1e6) return store"):format(new)
    local source = scenario(("return { n = roll(%s, 1e6), first = params.first }"):format(new), setup)
    local one, two = simulate(source, "--trials 40 --format json --threads 1", "--trials 40 --format json --verify")
    lu.assertEquals({ one.out, warningsOf(two) }, { two.out, {} })
    lu.assertTrue(sim.metricsOf(one).n.stddev > 1e5)
  end,

  ["--strict makes the scenario's stores strict, and is in the command that repeats a trial"] = function()
    local source = scenario 'store:dispatch { type = "talus/tik" } return { n = 1 }'
    local loose, strict, exact = simulate(source, "--trials 5", "--trials 5 --strict", "--exact --strict")
    lu.assertEquals(loose.code, 0, loose.err)
    sim.assertEnds(strict, 1, 's.lua:5: nothing handles the action "talus/tik"; did you mean "talus/tick"?')
    sim.assertEnds(exact, 1, "nothing handles")
    support.contains(sim.commandIn(strict), " --strict ")
  end,

  ["the bundled scenarios run strictly, with no warning"] = function()
    for path in shell.run("ls content/*.lua content/*/scenario.lua game/scenario.lua").out:gmatch "[^\n]+" do
      local result = shell.runTalus(("sim %s --strict --trials 2 --policy '*=random'"):format(path))
      lu.assertEquals({ result.code, (result.err:find "warning") }, { 0 }, result.err)
    end
  end,

  ["a quest with no objectives gets a warning"] = function()
    local objective = { id = "a", when = { exists = "flags.a" } }
    local quests = { { id = "empty" }, { id = "full", objectives = { objective } } }
    lu.assertEquals(
      packWarnings { narrative = { quests = quests } },
      { 'narrative.quests.0: this quest has no "objectives", so it is complete as soon as it starts' }
    )
  end,

  ["an id with a dot gets a warning, unless a path can reach it"] = function()
    local quest = { id = "a.b", objectives = { { id = "c.d", when = { exists = "lore.old.well" } } } }
    local found = packWarnings {
      content = { items = { { id = "potion.red" } }, monsters = { { id = "rat.big" } } },
      narrative = { quests = { quest }, lore = { { id = "old.well" } } },
    }
    lu.assertEquals(#found, 3)
    for _, path in ipairs { "actor.inventory.potion.red would", "quests.a.b would", "objectives.0: no path" } do
      support.contains(table.concat(found), path)
    end
  end,

  ["so does an id with a million dots, which can't be found again by its path"] = function()
    local pack = talus.content.parse { p = { content = { items = { { id = ("a."):rep(1000000) .. "[" } } } } }
    lu.assertEquals(#pack:warnings(), 1)
  end,

  ["healing that can leave a fraction gets a warning"] = function()
    local level = { ref = "actor.level" }
    local half = { div = { level, 2 } }
    for _, amount in ipairs { 1.5, half, { mul = { level, 0.25 } }, { add = { 1, { max = { 1, half } } } } } do
      support.contains(healing(amount)[1], "can leave a fraction of a point")
    end
    for _, amount in ipairs { 2, level, { floor = half }, { div = { 6, 2 } }, { add = { 1, { ceil = half } } } } do
      lu.assertEquals(healing(amount), {})
    end
    lu.assertEquals({ #healing({ ref = "x" }, half), #healing({ ref = "x" }, { round = half }) }, { 1, 0 })
  end,

  ["so does a change to a resource, unless its fraction is written out"] = function()
    local function adjusting(amount)
      local adjust = { adjustResource = { target = { ref = "actor.id" }, resource = "fuel", amount = amount } }
      local items = { { id = "oil", onUse = { adjust } } }
      return packWarnings { rules = { resources = { { id = "fuel", max = 9 } } }, content = { items = items } }
    end
    local half = { div = { { ref = "actor.level" }, 2 } }
    support.contains(adjusting(half)[1], "a change to a resource is not rounded")
    lu.assertEquals({ adjusting { floor = half }, adjusting(-0.5) }, { {}, {} })
  end,

  ["a word for a group, where an entity is needed, gets a warning"] = function()
    local rat = { id = "rat", behaviour = { { move = "approach", target = "enemy" } } }
    support.contains(packWarnings({ content = { monsters = { rat } } })[1], 'the entity whose id is "enemy"')
  end,
}
