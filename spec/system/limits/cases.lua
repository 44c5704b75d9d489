-- For each limit of the manual: its value, the words of its refusal, and work of a given size.
-- Then packs that are out to do harm, which have no size.
local Loot = require "talus.rules.loot"
local support = require "spec.support"
local talus = require "talus"

local B, World, dsl = talus.dsl.build, talus.world.actions, talus.dsl
local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local list = support.list

local function parse(pack) return talus.content.parse { ["pack.json"] = pack } end
local function roll(notation)
  talus.createStore():dispatch(function() talus.dice(notation)() end)
end
local function run(effects) talus.createStore():dispatch(dsl.actions.run(dsl.effects(effects))) end

local function dive(dispatch, _, levels) return levels > 1 and dispatch(talus.thunk("dive", dive, levels - 1)) end

local function declare(fields) dsl.extend { sections = { ["content.own"] = { fields = fields } } } end

local function limit(most, words, work) return { most = most, words = words, work = work } end
local function hostile(words, work) return { words = words, work = work } end

local cases = {}

cases["dispatches open at once"] = limit(
  32,
  "32 nested dispatches",
  function(n) talus.createStore():dispatch(talus.thunk("dive", dive, n)) end
)
cases["depth of a value"] = limit(100, "100 levels", function(n) support.store(support.nested(n)) end)
cases["depth of JSON"] = limit(100, "100 deep", function(n) talus.json.decode(("["):rep(n) .. ("]"):rep(n)) end)

cases["limits.dispatches"] = limit(1000000, "limits.dispatches", function(n)
  talus.createStore():dispatch(function(dispatch)
    for _ = 2, n do
      dispatch { type = "idle" }
    end
  end)
end)

cases["limits.steps"] = limit(10000000, "limits.steps", function(n)
  local d6 = talus.dice "d6"
  talus.createStore():dispatch(function()
    for _ = 1, n do
      d6()
    end
  end)
end)

-- In mebibytes, of which the last is a little short, for the keys and the rest of the state.
cases["limits.memory"] = limit(1024, "limits.memory", function(n)
  local store = support.store {}
  for i = 1, n do
    store:dispatch(support.set(i, ("%8d"):format(i):rep(2 ^ 17 - (i == 1 and 2 ^ 13 or 0))))
  end
end)

cases["the cost of a cell"] = limit(
  1000000,
  "1000000",
  function(n) talus.space.regions(talus.grid(1, 1), { [0] = n }) end
)
cases["the cost of a walk"] = limit(4294967294, "4,294,967,294", function(n)
  local grid = talus.grid(4296, 1, 0)
  grid:set(2, 1, 1)
  talus.space.path(grid, { 1, 1 }, { 4296, 1 }, { [0] = 1000000, [1] = n % 1000000 })
end)

cases["dice in one notation"] = limit(10000, "10,000", function(n) roll(("%dd6"):format(n)) end)
cases["sides of a die"] = limit(1000000, "1,000,000", function(n) roll(("d%d"):format(n)) end)
cases["brackets within brackets"] = limit(100, "100", function(n) roll(("("):rep(n) .. "d6" .. (")"):rep(n)) end)
cases["rolls in a group, as in `{d8,d6}`"] = limit(32, "32", function(n) roll("{" .. ("d6,"):rep(n - 1) .. "d6}kh") end)
cases["faces that a die lists"] = limit(1000, "1,000", function(n) roll("d{" .. ("1,"):rep(n - 1) .. "2}") end)
cases["variables in one notation"] = limit(32, "32", function(n)
  local names = {}
  for i = 1, n do
    names[i] = "@v" .. i
  end
  talus.dice(table.concat(names, "+"))
end)
cases["a roll's total"] = limit(2, "2^53", function(n) roll(("67108864*67108864*d%d"):format(n)) end)

cases["times of a repeat"] = limit(10000, "too many times", function(n)
  local store = talus.createStore()
  store:onEvent("world/refused", function(_, _, event) error(event.data.reason) end)
  local effects = { { ["repeat"] = { times = B.add(n), ["do"] = { B.adjustCurrency { amount = 1 } } } } }
  store:dispatch(dsl.actions.run(dsl.effects(effects)))
  assert(store:getState().world.purse == n)
end)

cases["rolls of a loot table"] = limit(10000, "stopped at 10000", function(n)
  local tables = { { id = "t", rolls = B.add(n), entries = { { item = "pin" } } } }
  local pack = parse { content = { items = { { id = "pin" } }, lootTables = tables } }
  local store = talus.createStore { content = pack, slices = { Loot.slice } }
  store:dispatch(World.spawn { id = "a" })
  store:dispatch(Loot.actions.roll("t", "a"))
  local count = store:getState().world.inventory.a.pin
  assert(count == n, ("stopped at %d"):format(count))
end)

cases["formulas that wait for each other"] = limit(100, "100 formulas", function(n)
  local stats = list(
    n,
    function(i) return { id = "s" .. i, formula = i < n and B.ref("actor.derived.s" .. i + 1) or B.add(1) } end
  )
  local store = talus.createStore { content = parse { rules = { derivedStats = stats } } }
  store:dispatch(World.spawn { id = "a" })
  assert(dsl.expression(B.ref "actor.derived.s1"):evaluate({ actor = "a" }, store:getState()) == 1)
end)

-- The ways to nest that take the stack. Each is two levels or more.
local WRAPPERS = {
  text = function(inner) return { length = { concat = { inner } } } end,
  list = function(inner) return { length = { { length = { inner } } } } end,
  member = function(inner) return B.cond({ ["in"] = { { length = { inner } }, { 1 } } }, 1, 0) end,
  selection = function(inner) return B.length(B.select("all", { where = B.gte(inner, 0) })) end,
}

--- So many derived stats, each of which reads the next from within so many wrappers.
local function chainedStats(count, wrappers, wrap)
  return list(count, function(i)
    local formula = i < count and B.ref("actor.derived.s" .. i + 1) or B.ref "actor.level"
    for _ = 1, wrappers do
      formula = wrap(formula)
    end
    return { id = "s" .. i, formula = formula }
  end)
end

local function readFirstStat(stats)
  local store = talus.createStore { content = parse { rules = { derivedStats = stats } } }
  store:dispatch(World.spawn { id = "a" })
  return dsl.expression(B.ref "actor.derived.s1"):evaluate({ actor = "a" }, store:getState())
end

cases["depth of programs that wait for each other"] = limit(1000, "1000 levels", function(n)
  local stats = chainedStats(99, 4, WRAPPERS.text)
  for i = 1, n - 1 - 99 * 9 do
    local stat = stats[i % 99 + 1]
    stat.formula = { length = { stat.formula } }
  end
  assert(readFirstStat(stats) == 1)
end)

--- Runs the last of 31 formulas, each of which calls the one before from within so many wrappers.
local function callThrough(key, wrappers, wrap, innermost)
  local formulas = list(31, function(i)
    local body = i > 1 and { call = "f" .. i - 1 } or innermost
    for _ = 1, wrappers do
      body = wrap(body)
    end
    return { id = "f" .. i, [key] = key == "effects" and { body } or body }
  end)
  local own = dsl.extend { operators = { same = { fields = { { name = "of", type = "any" } }, value = tostring } } }
  local store =
    talus.createStore { content = own.content.parse { ["pack.json"] = { rules = { formulas = formulas } } } }
  local last = { call = "f31" }
  store:dispatch(dsl.actions.run(own.effects { key == "effects" and last or B.setFlag { flag = "x", value = last } }))
end

for name, case in pairs {
  choose = { "value", 90, function(inner) return { choose = inner, who = "a" } end, B.list(1) },
  roll = { "value", 90, function(inner) return { roll = inner } end, B.ref "flags.a" },
  ["a game's operator"] = { "value", 45, function(inner) return { same = { of = inner } } end, 1 },
  forEach = { "effects", 30, function(inner) return B.forEach({ 1 }, "x", { inner }) end, B.emit { event = "e" } },
} do
  cases["calls nested by " .. name] = hostile(
    "1000 levels",
    function() callThrough(case[1], case[2], case[3], case[4]) end
  )
end

cases["a formula with long paths, called from many places"] = hostile(nil, function()
  local reads = list(10, function() return B.ref("flags" .. (".a"):rep(99), 0) end)
  local calls = list(100000, function() return { call = "long" } end)
  local formulas =
    { { id = "long", value = B.cond(false, { add = reads }, "") }, { id = "many", value = { concat = calls } } }
  local store = talus.createStore { content = parse { rules = { formulas = formulas } } }
  assert(dsl.expression({ call = "many" }):evaluate(nil, store:getState()) == "")
end)

for name, wrap in pairs(WRAPPERS) do
  cases[("formulas nested by %s, within hooks within hooks"):format(name)] = hostile("1000 levels", function()
    local conditions = list(30, function(i)
      local amount = i == 30 and B.ref "actor.derived.s1" or 1
      return {
        id = "c" .. i,
        onApply = { B.applyCondition { target = "a", condition = "c" .. i % 30 + 1, magnitude = amount } },
      }
    end)
    local rules = { derivedStats = chainedStats(99, 12, wrap), conditions = conditions }
    local store = talus.createStore { content = parse { rules = rules } }
    store:dispatch(World.spawn { id = "a" })
    store:dispatch(dsl.actions.apply { { op = "applyCondition", target = "a", condition = "c1" } })
  end)
end

-- In thousands, less the few that are around the list.
cases["steps to read a pack"] = limit(
  10000,
  "steps",
  function(n) talus.json.decode("[" .. ("0,"):rep(n * 1000 - 10) .. "0]") end
)

cases["length of a JSON file"] = limit(2 ^ 28, "256 MiB", function(n) parse((" "):rep(n - 2) .. "{}") end)

cases["length of a save"] = limit(2 ^ 31 - 1, "2 GiB", function(n)
  local store = talus.createStore()
  store:restore(store:save() .. (" "):rep(n - #store:save()))
end)

cases["items that a validator checks"] = limit(10000000, "10,000,000 items", function(n)
  talus.validator { type = "list" }(list(n, function() return true end))
end)

cases["faults listed"] = limit(10000, "too many", function(n)
  local _, err = pcall(parse, { content = { items = list(n, function() return 0 end) } })
  assert(#err.faults == n and err.faults[n].message == err.faults[1].message, err.faults[#err.faults].message)
end)

cases["fields of a record"] = limit(64, "only 64", function(n)
  dsl.extend {
    effects = { own = { intents = print, fields = list(n, function(i) return { name = "f" .. i, type = "any" } end) } },
  }
end)

cases["depth of fields"] = limit(16, "16", function(n)
  local field = { type = "any" }
  for _ = 2, n do
    field = { type = "list", of = field }
  end
  field.name = "deep"
  declare { field }
end)

cases["cells in a grid"] = limit(2 ^ 24, "16777216", function(n) talus.grid(n, 1) end)
cases["arguments of a thunk"] = limit(
  8,
  "8 arguments",
  function(n) talus.thunk("t", print, unpack(list(n, tostring))) end
)
cases["names in a log writer"] = limit(16, "16", function(n)
  talus.log.writer(table.concat(list(n, function(i) return "{{n" .. i .. "}}" end)))
end)
cases.logLimit = limit(100000000, "logLimit", function(n) talus.createStore { logLimit = n } end)

cases["loops within loops"] = hostile("limits.steps", function()
  local effects = {}
  for _ = 1, 12 do
    effects = { { ["repeat"] = { times = 10000, ["do"] = effects } } }
  end
  run(effects)
end)

local function doubling(first, double)
  local effects = {}
  for _ = 1, 30 do
    effects = { { let = { name = "x", value = double(double(B.ref "x")), ["in"] = effects } } }
  end
  run { { let = { name = "x", value = first, ["in"] = effects } } }
end

cases["a string that doubles"] = hostile("limits.", function()
  doubling("text", function(x) return B.concat(x, x) end)
end)
cases["a list that doubles"] = hostile("limits.", function()
  doubling(1, function(x) return B.list(x, x) end)
end)
cases["endless rerolls"] = hostile(
  "limits.steps",
  function() run { B.adjustCurrency { amount = B.roll "10000d1000000r<1000000" } } end
)
cases["a million brackets"] = hostile("100 deep", function() parse(('{"a":['):rep(1000000)) end)

cases["triggers that cause each other"] = hostile("limits.", function()
  local function echo(on, event) return B.rule(true, { B.emit { event = event }, B.emit { event = event } }, on) end
  local pack =
    parse { content = { ancestries = { { id = "a", traits = { echo("ping", "pong"), echo("pong", "ping") } } } } }
  local store = talus.createStore { content = pack }
  store:dispatch(World.spawn { id = "a", ancestry = "a" })
  store:dispatch(talus.actions.emit("ping", { source = "a" }))
end)

-- These differ only where a weak hash does not look. It is the cap on time that would refuse them.
cases["keys made to collide"] = hostile(nil, function()
  local store, s = support.store {}
  local padding, ids = ("x"):rep(40), {}
  store:dispatch(support.edit(function()
    for i = 1, 200000 do
      ids[i] = ('{"id":"%s%07d%s"}'):format(padding, i, padding)
      s[i * 2 ^ 32], s[ids[i]] = i, i
    end
  end))
  store:restore(store:save())
  assert(
    #talus.keys(s) == 400000
      and #parse('{"content":{"items":[' .. table.concat(ids, ",") .. "]}}"):ids "items" == 200000
  )
end)

return cases
