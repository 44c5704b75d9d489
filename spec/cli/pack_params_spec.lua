-- A pack's values as parameters.
local lu = require "luaunit"
local sim = require "spec.support.sim"
local support = require "spec.support"
local talus = require "talus"

local PACK = [[{
  "rules": { "vitalResource": "hp", "rounding": { "mul": [{ "ref": "value" }, 2] },
    "attributes": [{ "id": "brawn", "default": 3 }], "resources": [{ "id": "hp", "max": 100 }] },
  "content": {
    "abilities": [{ "id": "poke", "extends": "jab" }, { "id": "jab", "onUse": [{ "damage": { "target": { "ref": "target.id" }, "amount": { "add": [1, { "roll": "1d1" }] } } }] }],
    "monsters": [
      { "id": "ogre", "level": 2, "behaviour": [{ "use": "jab" }], "extra": { "price.gold": [5, 6] } },
      { "id": "ogre.chief", "extends": "ogre" }
    ],
    "encounters": [{ "id": "e", "maxRounds": 1, "sides": [
      { "id": "a", "members": [{ "monster": "ogre" }] }, { "id": "b", "members": [{ "monster": "ogre.chief" }] }] }]
  } }]]

local SCENARIO = [[
local talus = require "talus"
local pack = talus.content.load "p.json"
return {
  params = { ["pack.size"] = 1 },
  setup = function() return talus.createStore { content = pack } end,
  trial = function(_, params)
    local ogre, chief = pack:get("monsters", "ogre"), pack:get("monsters", "ogre.chief")
    return { level = ogre.level, chief = chief.level, brawn = (ogre.attributes or {}).brawn, alive = ogre.alive,
      price = ogre.extra["price.gold"][2], size = params["pack.size"], params = #talus.keys(params) }
  end,
}]]

local MONSTERS, FIGHT = "pack.content.monsters.", "p.json --encounter e "

local function run(arguments)
  return sim.inFolder(
    { ["p.json"] = PACK, ["s.lua"] = SCENARIO, ["bare.lua"] = sim.CHECK },
    function(program) return program("sim " .. arguments .. " --trials 2 --format json") end
  )
end

local function points(arguments)
  local result = run(arguments)
  lu.assertEquals(result.code, 0, result.err)
  return talus.json.decode(result.out).points
end

local function means(point)
  local found = {}
  for name, metric in pairs(point.metrics) do
    found[name] = metric.mean
  end
  return found
end

return {
  ["a scenario's pack has the values that are set, even those that it leaves out, and the scenario sees no more"] = function()
    local flags = "--set M.ogre.level=5 --set M.ogre.attributes.brawn=9 --set M.ogre.alive=false "
      .. "--set M.ogre.extra.price.gold.1=7 --set pack.size=4"
    local point = points("s.lua " .. flags:gsub("M%.", MONSTERS))[1]
    lu.assertEquals(means(point), { level = 5, chief = 5, brawn = 9, alive = 0, price = 7, size = 4, params = 1 })
    lu.assertEquals(point.params[MONSTERS .. "ogre.level"], 5)
    lu.assertEquals(means(points("s.lua --set " .. MONSTERS .. "ogre.chief.level=8")[1]).level, 2)
  end,

  ["a number or dice within a program or a setting can be swept, compared, raised and found"] = function()
    local AMOUNT = "pack.content.abilities.jab.onUse.0.damage.amount.add."
    local function damages(flags)
      local list = {}
      for i, point in ipairs(points(FIGHT .. flags)) do
        list[i] = point.metrics.damage.parts.jab.mean
      end
      return list
    end
    -- Each side jabs once, and the rounding doubles a fraction.
    lu.assertEquals(damages("--sweep " .. AMOUNT .. "0=1..3"), { 4, 6, 8 })
    lu.assertEquals(damages("--set " .. AMOUNT .. "0=0 --compare " .. AMOUNT .. "1.roll=2d1,5d1"), { 4, 10 })
    lu.assertEquals(damages("--set " .. AMOUNT .. "0=0.5 --sensitivity pack.rules.rounding.mul.1:2"), { 6, 12 })
    local POKE = "--set " .. MONSTERS .. "ogre.behaviour.0.use=poke --set " .. AMOUNT:gsub("jab", "poke") .. "0=3 "
    lu.assertEquals(points(FIGHT .. POKE .. "--set " .. AMOUNT .. "1.roll=4d1")[1].metrics.damage.parts.poke.mean, 14)
    support.contains(run(FIGHT .. "--find " .. AMOUNT .. "0=0..40 --for damage.jab=24").out, '"value": 11,')
  end,

  ["a value that follows another does so under --sensitivity too"] = function()
    local found =
      points("s.lua " .. ("--set M.ogre.level=5 --sensitivity M.ogre.level,M.ogre.chief.level"):gsub("M%.", MONSTERS))
    lu.assertEquals({ means(found[1]).chief, means(found[2]).chief, means(found[3]).chief }, { 5, 6, 6 })
    found = points(FIGHT .. "--set " .. MONSTERS .. "ogre.level=5 --sensitivity ogre.level")
    lu.assertEquals({ found[1].params["ogre.level"], found[2].params["ogre.level"] }, { 5, 6 })
  end,

  ["a sheet that is passed over is named before the run"] = function()
    sim.inFolder(
      { ["p/p.json"] = PACK, ["p/monsters.csv"] = "id" },
      function(program)
        sim.assertEnds(program "sim p --encounter e --trials 1", 0, "p/monsters.csv: warning: this file is passed over")
      end
    )
  end,

  ["a default that follows a changed value is not shown"] = function()
    local params = points(FIGHT .. "--sweep " .. MONSTERS .. "ogre.chief.level=2,3")[2].params
    lu.assertEquals({ params["ogre.level"], params["ogre.chief.level"] }, { 2, nil })
  end,

  ["a wrong path gets a suggestion, and a wrong value the pack's own fault, before any trial"] = function()
    for flags, text in
      talus.pairs {
        ["--set M.orge.level=1"] = 'pack.content.monsters has no "orge"; did you mean "ogre"?',
        ["--set M.ogre.levle=1"] = 'did you mean "level"?',
        ["--set M.ogre.attributes.brwan=1"] = 'did you mean "brawn"?',
        ["--set M.ogre.extra.cost=1"] = 'ogre.extra has no "cost"',
        ["--set M.ogre.behaviour.1.priority=1"] = 'behaviour has no "1"',
        ["--set M.ogre.behaviour=1"] = "holds several values, so add a step",
        ["--set M.ogre.id=imp"] = "id can't be changed",
        ["--set pack.rules.directions=5"] = "must be 4 or 8, not 5",
        ["--set M.ogre.level=high"] = "must be a number",
        ["--set pack.content.monstres.ogre.level=1"] = 'did you mean "content.monsters"?',
        ["--set pack.monsters.ogre.level=1"] = "as in pack.content.monsters.ogre.level",
        ["--sweep pack.content.abilities.jab.cooldown=1,-1"] = 'cooldown=-1: "cooldown" must be a whole number of 0 or more',
        ["--set M.ogre.behaviour.0.use=jba"] = 'there is no ability "jba"; did you mean "jab"?',
        ["--sensitivity M.ogre.attributes.brawn"] = "say where it starts, with --set",
      }
    do
      sim.assertEnds(run("s.lua " .. flags:gsub("M%.", MONSTERS)), 2, text)
    end
    sim.assertEnds(run("bare.lua --set " .. MONSTERS .. "ogre.level=1"), 2, "the scenario loads no pack")
  end,
}
