-- Cases as in cases.lua, for the fixed limits that take no time to reach. Where passing a limit is no error, the
-- work asserts the behaviour within the limit, and the words are those of that assertion.
local Narrative = require "talus.rules.narrative"
local Rolemaster = require "talus.rules.rolemaster"
local Turns = require "talus.rules.turns"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local B, World, dsl, random = talus.dsl.build, talus.world.actions, talus.dsl, talus.random

local list = support.list

local function parse(pack) return talus.content.parse { ["pack.json"] = pack } end
local function inRule(fn) return talus.createStore():dispatch(fn) end

local function limit(most, words, work) return { most = most, words = words, work = work } end

--- The next number after 2^53 is 2 greater.
local function exactLimit(words, work)
  return limit(0, words, function(n) work(2 ^ 53 + 2 * n) end)
end

local cases = {}

-- Dice and odds.

cases["a face that a die lists"] = limit(1000000, "1,000,000", function(n) talus.dice(("d{1,%d}"):format(n)) end)
cases["a negative face"] = limit(1000000, "1,000,000", function(n) talus.dice(("d{1,-%d}"):format(n)) end)

cases["partial totals that wait"] = limit(256, "too many groups", function(n)
  local groups, rest = math.floor((n - 1) / 31), (n - 1) % 31
  local notation = ("{" .. ("1,"):rep(31)):rep(groups) .. "{" .. ("1,"):rep(rest) .. "d1" .. ("}kh"):rep(groups + 1)
  assert(inRule(function() return talus.dice(notation)() end) == 1)
  assert(talus.dice(notation):odds().p[1] == 1)
end)

cases["matches in a row"] = limit(64, "64 matches", function(n)
  local cup = talus.dice("d200" .. table.concat(list(n, function(i) return "r" .. 2 * i end)))
  assert(#cup:odds().values == 200 - n)
end)

cases["a bound of random.int"] = exactLimit("2^53", function(n)
  assert(inRule(function() return random.int(n, n) end) == n)
end)
cases["a weight"] = exactLimit("weight", function(n)
  inRule(function() return random.weighted { { weight = n } } end)
end)
cases["a numeric seed"] = exactLimit("2^53", function(n) talus.createStore { seed = n } end)
cases.maxRuns = exactLimit("maxRuns", function(n)
  talus.createStore():odds(function() return 1 end, nil, { maxRuns = n })
end)

cases["items that one draw takes"] = limit(1000000, "1000000", function(n)
  assert(#inRule(function() return random.draw({ ace = 2 ^ 32 }, n) end) == n)
end)
cases["the count of an item in a pile"] = limit(2 ^ 32, "4294967296", function(n)
  local _, rest = inRule(function() return random.draw({ ace = n, king = n }, 1) end)
  assert(rest.ace + rest.king == 2 * n - 1)
end)

cases["unlikely runs that pass a limit"] = limit(2, "limits.steps", function(n)
  talus.createStore():odds(function()
    random.int(1, n)
    -- The likeliest way goes on to the end, and has a chance of less than 1e-13.
    for _ = 1, 60 do
      if random.chance(0.4) then return true end
    end
    talus.spend(1e8)
  end)
end)

-- Values and the store.

local function pauseAt(action, options, data)
  local function ask() talus.choose("ada", options, { data = data }) end
  local slices = { { name = "s", thunks = { ask = ask } } }
  local store = talus.createStore { slices = slices }
  local recorder = store:record()
  store:dispatch(action)
  store:restore(store:save())
  store:dispatch(talus.actions.answer(options[1]))
  talus.createStore({ slices = slices }):replay(recorder:text())
end

cases["depth of a question's options"] = limit(
  96,
  "that holds it",
  function(n) pauseAt({ type = "ask" }, { support.nested(n - 1), 1 }) end
)
cases["depth of a question's data"] = limit(
  96,
  "that holds it",
  function(n) pauseAt({ type = "ask" }, { 1, 2 }, support.nested(n)) end
)
cases["depth of an action that waits for an answer"] = limit(
  98,
  "that holds it",
  function(n) pauseAt({ type = "ask", inner = support.nested(n - 1) }, { 1, 2 }) end
)
cases["depth of a scheduled action"] = limit(97, "that holds it", function(n)
  local store = talus.createStore()
  store:dispatch(talus.actions.after(1, { type = "wake", inner = support.nested(n - 1) }))
  store:restore(store:save())
  store:dispatch(talus.actions.tick())
end)

cases["limits.questions"] = limit(10000, "limits.questions", function(n)
  talus.createStore({ policies = { ada = talus.policies.first } }):dispatch(function()
    for _ = 1, n do
      talus.choose("ada", { 1, 2 })
    end
  end)
end)

cases["results of selectors"] = limit(2048, "worked out again", function(n)
  local state, runs = talus.createStore():getState(), 0
  local selector = talus.createSelector(function()
    runs = runs + 1
    return runs
  end)
  for i = 0, 2 * n - 1 do
    selector(state, i % n)
  end
  assert(runs == n, "worked out again")
end)
cases["a selector's keep"] = limit(2 ^ 31 - 1, "keep", function(n)
  assert(talus.createSelector(function() return 1 end, { keep = n })(talus.createStore():getState()) == 1)
end)

cases["the point that an area faces"] = limit(2 ^ 24, "facing", function(n)
  local cone = talus.space.area(talus.grid(3, 3), "cone", { 2, 2 }, 1, { facing = { n, -n } })
  assert(cone:contains(3, 1) and not cone:contains(1, 3))
end)

-- Packs and programs.

cases["steps in a path"] = limit(100, "100 steps", function(n) dsl.expression(B.ref("x" .. (".y"):rep(n - 1))) end)
cases["steps in a path that is a list"] = limit(100, "100 strings", function(n)
  dsl.link("expression", function()
    return { ref = list(n, function() return "x" end) }
  end)
end)

cases["digits of a position in a path"] = limit(
  15,
  "has no",
  function(n) assert(dsl.expression(B.ref("x." .. ("0"):rep(n))):evaluate { x = { 7 } } == 7) end
)
cases["digits of a position in a template"] = limit(
  15,
  "read as a name",
  function(n) assert(talus.log.render("{{x." .. ("0"):rep(n - 1) .. "1}}", { x = { 7 } }) == "7", "read as a name") end
)

cases["values of a linked message"] = limit(16, "16 values", function(n)
  local data = {}
  for i = 1, n do
    data["v" .. i] = i
  end
  dsl.link("effects", function() return { { log = { template = "{{v1}}", data = data } } } end)
end)

-- Files.

local function monsterOf(header, cell, rules)
  local files = { ["content.monsters.csv"] = ("id,%s\nm,%s\n"):format(header, cell), ["rules.json"] = rules }
  return talus.content.parse(files):get("monsters", "m")
end

cases["steps in a header"] = limit(32, "32 steps", function(n) monsterOf("extra" .. (".a"):rep(n - 1), 1) end)
cases["digits of a position in a header"] = limit(
  9,
  "read as a name",
  function(n) assert(monsterOf("extra." .. ("1"):rep(n), 7).extra[1] == 7, "read as a name") end
)
cases["length of a number in a cell"] = limit(
  79,
  "80 bytes long",
  function(n) assert(monsterOf("level", "2." .. ("0"):rep(n - 2)).level == 2) end
)
cases["length of an id that a header matches loosely"] = limit(64, "there is no attribute", function(n)
  local id = ("a"):rep(n)
  assert(monsterOf("attributes." .. id:upper(), 3, { rules = { attributes = { { id = id } } } }).attributes[id] == 3)
end)

cases["depth of the JSON of a save"] = limit(112, "112 deep", function(n)
  local _, err = pcall(function() talus.createStore():restore(("["):rep(n) .. ("]"):rep(n)) end)
  assert(not err.message:find "deep", err.message)
end)

cases["length of a path that is written"] = limit(4095, "too long", function(n)
  shell.withFiles({}, function(folder)
    while #folder < n - 250 do
      folder = folder .. "/" .. ("d"):rep(math.min(200, n - 250 - #folder))
    end
    shell.run("mkdir -p " .. folder)
    talus.createStore():saveFile(folder .. "/" .. ("f"):rep(n - #folder - 1))
  end)
end)

cases["the indent of JSON"] = limit(16, "16", function(n) talus.json.encode({ 1 }, { indent = n }) end)

-- Rule systems.

local function abilityTaking(time) parse { content = { abilities = { { id = "a", time = time } } } } end

cases["an ability's longest time"] = limit(1000, "1000", abilityTaking)
cases["an ability's shortest time"] = limit(1000, "0.001", function(n) abilityTaking(1 / n) end)

local function encounter(count, maxRounds)
  local sides = list(2, function(i) return { id = "s" .. i, members = { { monster = "m", count = count } } } end)
  parse { content = { monsters = { { id = "m" } }, encounters = { { id = "e", maxRounds = maxRounds, sides = sides } } } }
end

cases["the count of a member"] = limit(10000, "10000", encounter)
cases.maxRounds = limit(1000000, "1000000", function(n) encounter(1, n) end)

local function joined(speed)
  local store = talus.createStore { slices = { Turns.slice } }
  store:dispatch(World.spawn { id = "a" })
  store:dispatch(Turns.actions.join("a", { speed = speed }))
  return store
end

cases["turns of one creature in a round"] = limit(1001, "only 1001 turns", function(n)
  local store, turns = joined(n), 0
  while store:dispatch(Turns.actions.next()) and Turns.selectors.round(store:getState()) == 1 do
    turns = turns + 1
  end
  assert(turns == n, ("only %d turns"):format(turns))
end)

cases["a narrative score"] = limit(
  30,
  "30",
  function(n) talus.createStore():dispatch(Narrative.actions.check { ability = "wisdom", score = n, dc = 10 }) end
)
cases["a fumble range"] = limit(
  95,
  "95",
  function(n) talus.createStore({ slices = { Rolemaster.slice } }):dispatch(Rolemaster.actions.customRoll("d100!", n)) end
)

-- Bots and the solver.

cases["policies that look ahead within each other"] = limit(4, "4 deep", function(n)
  local function rule()
    for i = 1, n do
      talus.choose("ada", { 1, 2 }, { data = i })
    end
    return true
  end
  local function policy() return talus.odds(talus.actions.answer(1)) and 1 end
  talus.createStore({ policies = { ada = policy } }):dispatch(rule)
end)

local GOAL = { action = function() return 1 end, maximise = "ada" }

cases["a search's iterations"] = limit(
  1e8,
  "iterations",
  function(n) talus.policies.search(GOAL, { iterations = n }) end
)
cases["a search's rounds"] = limit(1e6, "rounds", function(n) talus.policies.search(GOAL, { rounds = n }) end)
cases.maxStates = limit(2 ^ 31, "maxStates", function(n) talus.createStore():solve(GOAL, { maxStates = n }) end)

-- What is shown.

cases["length of a name that gets a suggestion"] = limit(
  64,
  "no suggestion",
  function(n) assert(talus.suggest(("a"):rep(n), { ("a"):rep(n - 1) .. "b" }):find "did you mean", "no suggestion") end
)
cases["choices that are listed"] = limit(40, "not listed", function(n)
  local hint = talus.suggest("unlike", list(n, function(i) return "c" .. 100 + i end))
  assert(hint:find("c" .. 100 + n), "not listed")
end)
cases["keys that a failed program looks through"] = limit(10000, "no suggestion", function(n)
  local x = { health = 1 }
  for i = 2, n do
    x["k" .. i] = 1
  end
  local _, err = pcall(function() dsl.expression(B.ref "x.helth"):evaluate { x = x } end)
  assert(err.message:find "did you mean", "no suggestion")
end)
cases["length of a name that is explained"] = limit(200, "shown by its id", function(n)
  local name = ("N"):rep(n)
  local items = { { id = "i", name = name }, { id = "box", onUse = { B.grantItem { target = "a", item = "i" } } } }
  assert(talus.explain(parse { content = { items = items } }, "items", "box"):find(name), "shown by its id")
end)

return cases
