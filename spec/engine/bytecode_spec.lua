-- The core has quick ways to read a path, to apply the end of a list, to count steps and to report to nobody. Each must
-- give what the plain way gives.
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

--- Gives a function that writes out one list of effects, with `last` at the end of it and of each list within it.
local function randomEffects(depth)
  local makers = {}
  for i = 1, math.random(3) do
    local a, b = depth > 0 and randomEffects(depth - 1), depth > 0 and randomEffects(depth - 1)
    local kind, letter = math.random(depth > 0 and 11 or 3), pick(words "p q r")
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
        { firstOf = { { B.if_(B.chance(0.5), one) }, other } },
        { propose = turn },
        call(dsl.link("effects", function(inner) return a(last, inner) end), { "actor", held = B.ref "actor.res" }),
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
      { { loop = { ["while"] = isZero, ["do"] = {} } }, NOTHING },
      { arena.damage("ada", 1) },
    } do
      local program = dsl.link("effects", function() return effects end)
      support.refuses(store, dsl.actions.run(program), "limit_exceeded", "limits.steps")
    end
  end,

  ["a fight needs the same steps whether or not anyone listens"] = function()
    local pack = talus.content.load "content/starter"
    local function leastSteps(isHeard)
      local low, high = 1000, 100000
      while low < high do
        local steps = math.floor((low + high) / 2)
        local store = talus.createStore { content = pack, slices = Encounters.slices, limits = { steps = steps } }
        store:dispatch(Encounters.actions.start "skirmish")
        if isHeard then store:subscribe(function() end) end
        local isEnough = pcall(store.dispatch, store, Encounters.actions.play())
        low, high = isEnough and low or steps + 1, isEnough and steps or high
      end
      return low
    end
    local steps = leastSteps(false)
    lu.assertTrue(steps > 5000 and steps < 100000)
    lu.assertEquals(leastSteps(true), steps)
  end,
}
