local Abilities = require "talus.rules.abilities"
local Senses = require "talus.rules.senses"
local cave = require "spec.support.cave"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local A, S, World = Senses.actions, Senses.selectors, talus.world.actions

local function new(rows, options)
  options = options or {}
  options.slices, options.history = { Senses.slice, Abilities.slice }, 5
  local store, state = cave.new(rows, options)
  store:dispatch(A.watch("hero", 2))
  return store, state
end

local function memory(state, id, map)
  local cells = S.remembered(state, id, map):read()
  for i, cell in ipairs(cells) do
    cells[i] = cell or " "
  end
  return table.concat(cells)
end

return {
  ["a watcher remembers each cell as it last saw it, and forgets on an undo"] = function()
    local store, state = new { "~H..#.=" }
    lu.assertEquals(memory(state, "hero"), "~...   ")
    store:dispatch(World.move("hero", { 4, 1 }))
    store:dispatch(World.setTerrain({ 1, 1, "cave" }, "floor"))
    lu.assertEquals(
      { memory(state, "hero"), S.sees(state, "hero", { 1, 1 }), #S.sight(state, "hero") },
      { "~...#  ", false, 4 }
    )
    lu.assertTrue(store:undo() and store:undo())
    lu.assertEquals(memory(state, "hero"), "~...   ")
    store:dispatch(A.reveal "hero")
    lu.assertEquals(memory(state, "hero"), "~...#.=")
  end,

  ["it keeps each map apart, and one that is set again is new to it"] = function()
    local store, state = new { "Hr" }
    store:dispatch(World.setMap(2, { "~~~~" }))
    store:dispatch(World.move("hero", { 1, 1, 2 }))
    lu.assertEquals(
      { memory(state, "hero"), memory(state, "hero", "cave"), S.sees(state, "hero", "r1") },
      { "~~~ ", "..", false }
    )
    store:dispatch(World.setMap("cave", { "..." }))
    lu.assertEquals({ S.remembered(state, "hero", "cave"), S.lastSeen(state, "hero").r1 }, {})
  end,

  ["it remembers where it last saw an entity, until it sees that cell again"] = function()
    local store, state = new { "c.H.r..." }
    lu.assertEquals(S.visible(state, "hero"), { "c1", "r1" })
    store:dispatch(World.move("r1", { 8, 1 }))
    store:dispatch(World.move("hero", { 5, 1 }))
    store:dispatch(World.despawn "c1")
    lu.assertEquals(talus.toTable(S.lastSeen(state, "hero")), { c1 = { from = "coin", position = { 1, 1, "cave" } } })
    store:dispatch(function(dispatch)
      dispatch(World.move("hero", { 2, 1 }))
      dispatch(A.look "hero")
      dispatch(World.move("hero", { 6, 1 }))
    end)
    lu.assertEquals(talus.keys(S.lastSeen(state, "hero")), { "r1" })
  end,

  ["its radius may be a derived stat, and a wrong watch is refused"] = function()
    local store, state = new { "H......" }
    store:dispatch(A.watch("hero", "vision"))
    store:dispatch(World.setLevel("hero", 3))
    lu.assertEquals(memory(state, "hero"), ".....  ")
    support.refuses(store, A.watch("nobody", 1), "invalid_action", "no such entity")
    support.refuses(store, A.watch("hero", -1), "invalid_action", "0 or more")
    support.refuses(store, A.watch("hero", "vison"), "invalid_argument", 'did you mean "vision"')
    store:dispatch(A.unwatch "hero")
    support.raises("invalid_argument", "is no watcher", S.sight, state, "hero")
  end,

  ["its worldLog gives each line to those who see it, and unseen monsters push nothing out"] = function()
    for _, middleware in ipairs { {}, {
      function()
        return function(next) return next end
      end,
    } } do
      local store = new({ "Hr.g#r..." }, { worldLog = Senses.worldLog, logLimit = 4, middleware = middleware })
      store:dispatch(A.watch("g1", 9))
      store:dispatch(Abilities.actions.act "r1")
      store:dispatch(World.move("g1", { 3, 1 }))
      store:dispatch(talus.dsl.actions.apply { { op = "adjustCurrency", amount = 2 } })
      store:dispatch(World.spawn { id = "prey", position = { 9, 1, "cave" } })
      for _ = 1, 5 do
        store:dispatch(Abilities.actions.act "r2")
      end
      local all = { "Rat uses bite", "Hero takes 2 damage", "Ghost moves to 3, 1, cave", "The purse gains 2" }
      lu.assertEquals({ support.texts(store, { audience = "hero" }), support.texts(store) }, { all, { all[4] } })
      lu.assertEquals(store:messages({ all = true })[1].audience, { "g1", "hero" })
    end
  end,

  ["a stored save with a map, components, fog and audiences opens whole"] = function()
    local store, played = cave.newDen(), cave.playedDen()
    lu.assertEquals(store:restoreFile "spec/fixtures/cave-save.json", {})
    lu.assertEquals({ store:hash(), store:messages { all = true } }, { played:hash(), played:messages { all = true } })
    lu.assertEquals(store:messages({ all = true })[1].audience, { "hero_1" })
    lu.assertEquals(talus.world.selectors.with(store:getState(), "vermin"), { "rat_2", "rat_3" })
  end,

  ["a worldLog can only look, and must give an audience"] = function()
    local verdict
    local store = cave.new({ "H." }, { worldLog = function(_, line) return verdict(line) end })
    local function moveWith(fn)
      verdict = fn
      return World.move("hero", { 2, 1 })
    end
    support.refuses(store, moveWith(function() return 7 end), "invalid_value", "what worldLog returns must be")
    support.refuses(store, moveWith(function() return talus.random.int(1, 2) end), "not_allowed", "look")
    store:dispatch(moveWith(function(line) return line.template == talus.world.templates.moved and line.target end))
    store:fork():dispatch(moveWith(function() return nil end))
    local empty, fork = store:getState().world.lore, store:fork()
    fork:dispatch(moveWith(function() return empty end))
    lu.assertEquals(fork:messages { all = true }, store:messages { all = true })
    store:dispatch(moveWith(function() return false end))
    store:dispatch(moveWith(function() return nil end))
    local messages = store:messages { all = true }
    lu.assertEquals({ #messages, messages[1].audience, messages[2].audience }, { 2, "hero" })
  end,

  ["a message may have several audiences, through folding and a save"] = function()
    local store, add = talus.createStore(), talus.log.actions.add
    for _, audience in ipairs { { "ada", "bo" }, { "ada", "bo" }, { "ada" } } do
      store:dispatch(add("Psst", nil, { audience = audience }))
    end
    store:restore(store:save())
    lu.assertEquals(support.texts(store, { audience = "ada", fold = true }), { "Psst (x2)", "Psst" })
    lu.assertEquals(
      { #store:messages { audience = "bo" }, #store:messages { audience = "cy" }, #store:messages() },
      { 2, 0, 0 }
    )
    support.refuses(store, add("Psst", nil, { audience = {} }), "invalid_action", "one or more")
  end,

  ["a selector says what is wrong with a place, a map's name or a watcher"] = function()
    local _, state = new { "H." }
    for _, where in ipairs { 2, true, { x = 2, y = 1 }, { 2 }, { "2", "1" } } do
      support.raises("invalid_argument", "a place such as { 3, 4 }", S.sees, state, "hero", where, 1)
    end
    support.raises("invalid_value", 'no map "cvae"', S.sees, state, "hero", { 2, 1, "cvae" })
    support.raises("invalid_argument", "a map's name", S.remembered, state, "hero", { 2, 1 })
    for _, name in ipairs { "radius", "sight", "sees", "visible", "remembered", "lastSeen" } do
      support.raises("invalid_argument", "is no watcher", S[name], state, "hreo")
      support.raises("invalid_argument", "is no watcher", S[name], state)
    end
  end,
}
