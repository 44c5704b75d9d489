-- The core has quick ways to read a path, to call, to apply the end of a list, to count steps and to report to nobody.
-- Each must give what the plain way gives.
local Encounters = require "talus.rules.encounters"
local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, dsl = talus.dsl.build, talus.dsl

local function pick(list) return list[math.random(#list)] end

local function words(text)
  local list = {}
  for word in text:gmatch "%S+" do
    list[#list + 1] = word
  end
  return list
end

local function outcome(fn, ...)
  local ok, value = pcall(fn, ...)
  return ok and { value = value } or { error = value.message }
end

local PATHS = words [[actor.id actor.alive actor.side actor.from actor.res.hp actor.max.hp actor.conditions.stung
  actor.applied.stung.source.res.hp actor.inventory.x actor.notes.list.0.alive friend.hidden.list friend.id ghost.id
  target.id box.owner.res.hp box.list.1 box.0 box.id box.box.hp box.k13 notes.ada.owner.id hidden.owner hidden.ada
  party.0.res.hp world.turn flags.a.b clock.turn k13.x missing.x]]
local STEPS = words(table.concat(PATHS, " "):gsub("%.", " "))

--- A world with few entities and slices, or with so many that their tables have an index.
local function readable(extra)
  local box = { owner = "bo", list = { "ada", 7 }, ["0"] = "text", "item", id = 3, box = { hp = false } }
  local slices = {
    talus.slice { name = "notes", scope = "entity", initial = { ada = box, owner = "ada", list = { box } }, on = {} },
    talus.slice { name = "hidden", initial = { ada = 1, bo = { list = {} }, owner = talus.null }, on = {} },
  }
  local creatures = { ada = "imp", bo = { party = true } }
  for i = 1, extra do
    slices[i + 2], creatures["k" .. i], box["k" .. i] = talus.slice { name = "k" .. i, initial = {}, on = {} }, {}, i
  end
  local pack = { rules = { conditions = { { id = "stung" } } }, content = { monsters = { { id = "imp" } } } }
  local store = arena.new(pack, creatures, { slices = slices })
  store:dispatch(arena.afflict("bo", "ada", "stung", 2, 3))
  return store:getState(), { actor = "ada", friend = "bo", ghost = "nobody", box = box }
end

local function randomRead()
  local steps = words(pick(PATHS):gsub("%.", " "))
  if math.random(3) == 1 then steps[math.random(#steps + 1)] = pick(STEPS) end
  if steps[2] and math.random(4) == 1 then steps[#steps] = nil end
  local path = math.random(2) == 1 and steps or table.concat(steps, ".")
  local ref = { ref = path, ["else"] = math.random(2) == 1 and "none" or nil }
  local inner = dsl.expression(B.list(B.ref("x", "unbound"), B.ref("x.id", 0), B.ref("x.res.hp", 0)))
  local shape = math.random(4)
  return dsl.link(
    "expression",
    function(call)
      return ({ ref, B.cond({ exists = path }, 1, 0), B.cond(B.test(ref), 1, 0), call(inner, { x = ref }) })[shape]
    end
  ),
    table.concat(steps, ".")
end

local HP = B.ref "actor.res.hp"
local NOTHING = B.if_(false, {})
local REACTIVE = arena.withTraits {
  imp = {
    { name = "Flinch", before = "damage", as = "target", ["then"] = { world.mark("f", HP) } },
    { name = "Brace", before = "turn", as = "target", ["then"] = { world.mark("b", HP) } },
    { name = "Mend", on = "world/damaged", as = "target", ["then"] = { B.steps { world.mark("m", HP) } } },
  },
}

--- A predicate that is false at once, however large it is.
local function padding(size)
  local terms = {}
  for i = 1, size do
    terms[i] = 0
  end
  return B.all(false, B.eq({ add = terms }, 0))
end

local SMALL, LARGE = B.if_(padding(1), {}), B.if_(padding(16400), {})
local paddingOfCallees = SMALL

local function link(write, last)
  return dsl.link("effects", function(call)
    local effects = write(last, call)
    table.insert(effects, 1, paddingOfCallees)
    return effects
  end)
end

--- The least limit on steps within which the function succeeds.
local function leastSteps(attempt)
  local low, high = 1, 100000
  while low < high do
    local steps = math.floor((low + high) / 2)
    local isEnough = pcall(attempt, { steps = steps })
    low, high = isEnough and low or steps + 1, isEnough and steps or high
  end
  return low
end

--- Gives a function that writes out one list of effects, with `last` at the end of it and of each list within it.
local function randomEffects(depth)
  local makers = {}
  for i = 1, math.random(3) do
    local a, b = depth > 0 and randomEffects(depth - 1), depth > 0 and randomEffects(depth - 1)
    local kind, letter = math.random(depth > 0 and 14 or 3), pick(words "p q r")
    makers[i] = function(last, call)
      if kind == 1 then return arena.damage(arena.ACTOR, B.roll "1d2") end
      if kind == 2 then return world.mark(letter, HP) end
      if kind == 3 then return world.mark(B.ref("held.hp", "-")) end
      local one, other = a(last, call), b(last, call)
      local turn = { name = "turn", fields = { source = arena.ACTOR, target = arena.ACTOR }, ["then"] = one }
      return ({
        B.steps(one, other),
        B.if_(B.eq(B.mod(HP, 2), 0), one, other),
        B.let("held", B.ref "actor.res", one),
        { resolve = one },
        { causedBy = { ["do"] = one } },
        {
          firstOf = { B.if_(B.chance(0.5), one), B.let("held", B.cond(B.chance(0.5), B.ref "actor.res", false), other) },
        },
        { propose = turn },
        call(link(a, last), { "actor", held = B.ref "actor.res" }),
        B.let("held", B.ref("absent", talus.null), { call(link(b, last), { "actor", "held" }) }),
        B.repeat_(B.mod(HP, 3), { B.steps(one), last }),
        B.forEach(B.list(B.ref "actor.res", B.ref "actor.res"), "held", { B.steps(one), B.steps(other), last }),
      })[kind - 3]
    end
  end
  return function(last, call)
    local list = {}
    for i, make in ipairs(makers) do
      list[i] = make(last, call)
    end
    list[#list + 1] = last
    return list
  end
end

return {
  ["a path leads to the same value or error in a selector, which takes no shortcuts"] = function()
    math.randomseed(20)
    local kinds = {}
    for _, extra in ipairs { 0, 14 } do
      local state, bindings = readable(extra)
      for _ = 1, 1500 do
        local program, path = randomRead()
        local function read() return outcome(program.evaluate, program, bindings, state) end
        local quick = read()
        lu.assertEquals({ quick, read() }, { talus.createSelector(read)(state), quick }, path)
        kinds[quick.error and "error" or type(quick.value)] = true
      end
    end
    lu.assertEquals(talus.keys(kinds), { "boolean", "error", "nil", "number", "string", "table" })
  end,

  ["effects at the end of a list do what they would if more were to follow"] = function()
    math.randomseed(21)
    for seed = 1, 150 do
      local write, ends = randomEffects(3), {}
      for i, last in ipairs { false, NOTHING } do
        local store = arena.new(REACTIVE, { ada = { from = "imp", level = 500 } }, { seed = seed })
        local program = dsl.link("effects", function(call) return write(last or nil, call) end)
        local events = world.events(store, dsl.actions.run(program, { actor = "ada" }))
        ends[i] = { arena.trail(store), store:hash(), events }
      end
      lu.assertEquals(ends[1], ends[2])
    end
  end,

  ["a loop of steps goes over its list and its bindings as they were when it began"] = function()
    local slice = talus.slice { name = "shelf", initial = { list = { { n = 1 }, { n = 2 }, { n = 3 } } }, on = {} }
    local function put(path, key, value) return { put = { ["in"] = B.ref(path), key = key, value = value } } end
    local body = B.steps(
      { put({ "shelf", "list", "1" }, "n", 9), put({ "shelf", "list" }, 3, B.object { n = 4 }) },
      { world.mark(B.ref "item.n", B.ref "second.n", B.ref { "shelf", "list", "1", "n" }, " ") }
    )
    local store = arena.new(nil, nil, { slices = { slice } })
    store:dispatch(dsl.link("effects", function()
      local loop = B.forEach(B.ref { "shelf", "list" }, "item", { body })
      return { B.let("second", B.ref { "shelf", "list", "1" }, { loop }) }
    end))
    lu.assertEquals(arena.trail(store), "129 229 329 ")
  end,

  ["a loop of steps that runs no times copies no binding"] = function()
    local slice = talus.slice { name = "shelf", scope = "root", initial = support.list(2000, tostring) }
    local store = arena.new(nil, nil, { slices = { slice }, limits = { steps = 100 } })
    local loop = B.repeat_(0, { B.steps { world.mark "x" } })
    lu.assertTrue(store:dispatch(dsl.effects { B.let("all", B.ref "shelf", { loop }) }))
  end,

  ["a callee does the same if it is too large to be inlined"] = function()
    math.randomseed(22)
    for seed = 1, 40 do
      local write, ends = randomEffects(2), {}
      for i, pad in ipairs { SMALL, LARGE } do
        paddingOfCallees = pad
        local program = dsl.link("effects", function(call) return { call(link(write), { "actor" }) } end)
        local store = arena.new(REACTIVE, { ada = { from = "imp", level = 500 } }, { seed = seed })
        ends[i] = { world.events(store, dsl.actions.run(program, { actor = "ada" })), arena.trail(store), store:hash() }
      end
      paddingOfCallees = SMALL
      lu.assertEquals(ends[1], ends[2])
    end
  end,

  ["a program costs a step for each node, the first time and every time"] = function()
    local truths = {}
    for i = 1, 600 do
      truths[i] = B.all()
    end
    local source = B.cond({ all = truths }, B.add(B.ref "x", 1), 0)
    local used = dsl.expression(source)
    local function costOf(make)
      return leastSteps(function(limits)
        local store, program = talus.createStore { limits = limits }, make()
        store:dispatch(function() assert(program:evaluate { x = 1 } == 2) end)
      end)
    end
    local constant = dsl.expression(2)
    local first = costOf(function() return dsl.expression(source) end)
    lu.assertEquals(costOf(function() return used end), first)
    lu.assertEquals(first - costOf(function() return constant end), 600 + 5 - 1)
  end,

  ["an object that is bound reads the same by its fields, whole, and within a loop"] = function()
    local point = B.object { x = B.ref "n", y = B.ref("absent", talus.null), flags = B.ref "flags" }
    local reads = { B.ref "p.x", B.ref("p.y", "none"), B.ref("p.flags.set", false), B.ref "p" }
    local tell = { { log = { template = "", data = { seen = { list = reads } } } } }
    local body = { B.setFlag { flag = "set" }, B.steps(tell, { B.repeat_(1, tell) }) }
    local store = talus.createStore()
    local program = talus.dsl.link("effects", function() return { B.let("p", point, body) } end)
    store:dispatch(talus.dsl.actions.run(program, { n = 7 }))
    local seen = { 7, "none", false, { x = 7, flags = {} } }
    lu.assertEquals(talus.pluck(store:messages(), "data", "seen"), { [2] = seen, [3] = seen })
  end,

  ["one program serves an actor that is an id, a table or missing, in any order"] = function()
    local store, program = talus.createStore(), talus.dsl.expression(B.ref("actor.id", "nobody"))
    store:dispatch(talus.world.actions.spawn { id = "ada" })
    for _ = 1, 2 do
      for _, case in ipairs { { "ada", "ada" }, { "own", { id = "own" } }, { "nobody" } } do
        lu.assertEquals(program:evaluate({ actor = case[2] }, store:getState()), case[1])
      end
    end
  end,

  ["a program that runs within itself keeps its own values"] = function()
    local sum
    local own = dsl.extend {
      operators = {
        rest = {
          fields = { { name = "n", type = "number" } },
          value = function(args) return args.n > 0 and sum:evaluate { n = args.n } or 0 end,
        },
      },
    }
    sum = own.expression(B.add(B.ref "n", { rest = { n = B.sub(B.ref "n", 1) } }, B.ref "n"))
    lu.assertEquals({ sum:evaluate { n = 10 }, sum:evaluate { n = 3 } }, { 110, 12 })
  end,

  ["a path reads far into a long list, and a name before the position that it spells"] = function()
    local list = {}
    for i = 1, 40000 do
      list[i] = i
    end
    local read =
      dsl.expression(B.list(B.ref "x.32766", B.ref "x.32767", B.ref "x.39999", B.ref("x.65536", 0), B.ref "x.1"))
    lu.assertEquals(read:evaluate { x = list }, { 32767, 32768, 40000, 0, 2 })
    list["1"] = "text"
    lu.assertEquals(read:evaluate({ x = list })[5], "text")
  end,

  ["an event has all its data, however wide, and a use is measured by it"] = function()
    for _, width in ipairs { 1, 63, 64, 5000 } do
      local data = { ability = "lop" }
      for i = 1, width do
        data["k" .. i] = i
      end
      local announce = { announce = { event = "abilities/used", data = { object = data } } }
      local action = dsl.actions.run(dsl.link("effects", function() return { announce } end))
      local store = talus.createStore()
      lu.assertEquals(talus.measure(store, function() store:dispatch(action) end).uses, { lop = 1 })
      lu.assertEquals(world.events(store, action), { { "abilities/used", data } })
    end
  end,

  ["calls within arguments keep them all, as deep as a program can be"] = function()
    local names, terms = {}, {}
    for i = 1, 16 do
      names[i] = ("a%02d"):format(i)
      terms[i] = B.ref(names[i])
    end
    local function nest(call, inner, callee)
      for _ = 1, 47 do
        local with = {}
        for i, name in ipairs(names) do
          with[name] = i < 16 and 1 or inner
        end
        inner = call(callee, with)
      end
      return inner
    end
    local total = dsl.expression { add = terms }
    local deep = dsl.link("expression", function(call) return nest(call, B.ref "x", total) end)
    local deeper = dsl.link("expression", function(call) return nest(call, call(deep, { x = 0 }), total) end)
    lu.assertEquals(deeper:evaluate(), 2 * 47 * 15)
  end,

  ["a root that is passed on under its own name is read when the call is made"] = function()
    local inner = dsl.effects { B.steps({ B.adjustCurrency { amount = 5 } }, { world.mark("m", B.ref "purse") }) }
    local store = arena.new({}, {})
    store:dispatch(dsl.actions.run(dsl.link("effects", function(call) return { call(inner, { "purse" }) } end)))
    lu.assertEquals({ arena.trail(store), store:getState().world.purse }, { "m0", 5 })
  end,

  ["a noise is heard where its actor is, though a call follows it"] = function()
    local pack = { rules = { senses = { { id = "hearing" } } } }
    local store = arena.new(pack, { ada = { position = { 3, 4 } } })
    local rest = dsl.effects { B.steps {} }
    local program = dsl.link("effects", function(call) return { B.noise { sense = "hearing" }, call(rest) } end)
    local events = world.events(store, dsl.actions.run(program, { actor = "ada" }, false))
    lu.assertEquals(events[1][2].position, { 3, 4 })
  end,

  ["steps that lead to no intent still count"] = function()
    local terms = {}
    for i = 1, 2000 do
      terms[i] = B.neg(1)
    end
    local isZero = B.eq({ add = terms }, 0)
    local pack = arena.withTraits { imp = { { before = "damage", as = "target", cancel = B.not_(isZero) } } }
    local store = arena.new(pack, { ada = "imp" }, { limits = { steps = 1000 } })
    for _, effects in ipairs {
      { B.if_(isZero, {}) },
      { B.steps { B.if_(isZero, {}) }, NOTHING },
      { { firstOf = { B.if_(isZero, {}) } }, NOTHING },
      { arena.damage("ada", 1) },
    } do
      local program = dsl.link("effects", function() return effects end)
      support.refuses(store, dsl.actions.run(program), "limit_exceeded", "limits.steps")
    end
  end,

  ["a fight needs the same steps whether or not anyone listens"] = function()
    local pack = talus.content.load "content/starter"
    local function stepsOfFight(isHeard)
      return leastSteps(function(limits)
        local store = talus.createStore { content = pack, slices = Encounters.slices, limits = limits }
        store:dispatch(Encounters.actions.start "skirmish")
        if isHeard then store:subscribe(function() end) end
        store:dispatch(Encounters.actions.play())
      end)
    end
    local steps = stepsOfFight(false)
    lu.assertTrue(steps > 5000 and steps < 100000)
    lu.assertEquals(stepsOfFight(true), steps)
  end,
}
