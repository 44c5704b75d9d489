local Abilities = require "talus.rules.abilities"
local Encounters = require "talus.rules.encounters"
local challenge = require "spec.support.challenge"
local fight = require "spec.support.fight"
local game = require "spec.support.game"
local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local World, edit, raises, refuses = talus.world.actions, support.edit, support.raises, support.refuses

local function strict(initial) return support.store(initial or {}, { strict = true }) end

local function withSlice(slice)
  slice.name = "s"
  return function() talus.createStore { strict = true, slices = { slice } } end
end

local function nothing() end

return {
  ["an action that nothing handles raises, with the type that was meant or the slice that is missing"] = function()
    local store = strict()
    local line = support.here(1)
    local err = raises("invalid_action", 'did you mean "edit"?', function() store:dispatch { type = "edt" } end)
    lu.assertEquals({ err.where, err.chain }, { line, { "edt" } })
    refuses(store, Abilities.actions.act "ada", "invalid_action", 'is the slice "abilities" missing')
    refuses(store, talus.actions.later { type = "shout" }, "invalid_action", "talus.actions.emit")
    refuses(store:fork(), { type = "shout" }, "invalid_action", "nothing handles")
    lu.assertNil(support.store({}):dispatch { type = "edt" })
  end,

  ["so does one whose type is nil, and one that is scheduled"] = function()
    local store = strict()
    refuses(store, { type = nil }, "invalid_action", "an action's type must be a string, not nil")
    refuses(store, talus.actions.after(5, { type = "edt" }), "invalid_action", 'did you mean "edit"?')
    refuses(store, talus.actions.after(5, World.spawn { alive = false }), "invalid_action", "starts alive")
    store:dispatch(talus.actions.after(1, World.spawn { id = "ada" }))
    store:dispatch(talus.actions.after(1, nil))
    store:dispatch(nil)
    store:dispatch(talus.actions.tick())
    lu.assertTrue(store:getState().world.entities.ada.alive)
  end,

  ["a reaction, a classic reducer or middleware that keeps an action counts as handling it"] = function()
    local store, heard = strict(), 0
    local remove = store:onAction("shout", function() heard = heard + 1 end)
    store:dispatch { type = "shout" }
    remove()
    refuses(store, { type = "shout" }, "invalid_action", "nothing handles")
    local counter = { name = "n", initial = 0, reducer = function(n) return n + 1 end, handles = { "*" } }
    store = talus.createStore { strict = true, slices = { counter } }
    store:dispatch { type = "shout" }
    local function keeper()
      return function()
        return function(action) return action.type end
      end
    end
    local kept = talus.createStore({ strict = true, middleware = { keeper } }):dispatch { type = "shout" }
    lu.assertEquals({ heard, store:getState().n, kept }, { 1, 1, "shout" })
  end,

  ["a classic reducer needs `handles`, but only in a strict store"] = function()
    local slices = { { name = "n", initial = 0, reducer = function(n) return n end } }
    local err = raises("invalid_argument", 'handles = { "*" }', talus.createStore, { strict = true, slices = slices })
    lu.assertEquals(err.path, "n.handles")
    talus.createStore { slices = slices }
  end,

  ["no type is refused beside a classic reducer that handles any"] = function()
    local bag = { name = "bag", on = { ["bag/add"] = nothing } }
    local any = { name = "n", initial = 0, reducer = function(n) return n end, handles = { "*" } }
    local store = talus.createStore { strict = true, slices = { bag, any } }
    store:dispatch { type = "bag/ad" }
    store:dispatch(talus.actions.after(1, { type = "bag/dad" }))
    store:dispatch(talus.actions.tick())
  end,

  ["any other type raises once each classic reducer lists those that it handles"] = function()
    local function count(n) return n + 1 end
    local slices = { { name = "n", initial = 0, reducer = count, handles = { "score/add" } } }
    local store = talus.createStore { strict = true, slices = slices }
    refuses(store, { type = "score/plus" }, "invalid_action", 'nothing handles the action "score/plus"')
    refuses(store, talus.actions.after(1, { type = "shout" }), "invalid_action", "nothing handles")
    refuses(store, { type = "talus/tik" }, "invalid_action", "list the type in its slice's `handles`")
    store:dispatch { type = "score/add" }
    store:dispatch(talus.actions.tick())
    lu.assertEquals(store:getState().n, 2)
    raises("invalid_argument", "is an event", withSlice { reducer = nothing, handles = { "world/died" } })
  end,

  ["every action creator of Talus's raises if it is dispatched without being called"] = function()
    local owners = { talus, talus.world, talus.log, talus.dsl, challenge.define() }
    owners[#owners + 1] = { actions = require "talus.rules.narrative.actions" }
    for name in shell.run("ls rules").out:gmatch "[^\n]+" do
      owners[#owners + 1] = require("talus.rules." .. name)
    end
    local store, count = strict(), 0
    for _, owner in ipairs(owners) do
      for _, creator in pairs(owner.actions or {}) do
        refuses(store, creator, "invalid_action", "makes an action, and is not one; call it")
        count = count + 1
      end
    end
    lu.assertTrue(count > 50)
    refuses(store, talus.actions.later(Encounters.actions.play), "invalid_action", "of talus.rules.encounters")
  end,

  ["so does one of the game's own, with the line where it is defined"] = function()
    local store = strict()
    local line = support.here(1)
    local function rest() return { type = "edit" } end
    refuses(store, rest, "invalid_action", ("the function at %s makes an action"):format(line))
    for _, creator in ipairs {
      talus.actions.later(rest),
      function(amount) return { type = "unheard/of", amount = amount } end,
      function() return talus.thunk("rest", nothing) end,
      function(amount)
        return function(dispatch) dispatch(support.set("n", amount)) end
      end,
      setmetatable({}, { __call = rest }),
    } do
      refuses(store, creator, "invalid_action", "call it, and dispatch what it returns")
    end
    lu.assertEquals(support.store({}):dispatch(rest), { type = "edit" })
  end,

  ["a thunk may return an action once it has dispatched, read, rolled or asked"] = function()
    local store = talus.createStore { strict = true, policies = { ada = talus.policies.first } }
    local tick, d6 = talus.actions.tick(), talus.dice "d6"
    local named = talus.thunk("pick", function() return tick end)
    for _, thunk in ipairs {
      named,
      function(dispatch) return dispatch(named) end,
      function(_, getState) return getState().world and tick end,
      function() return d6() and tick end,
      function() return talus.random.chance(0.5) and tick or tick end,
      function() return talus.choose("ada", { 1, 2 }) and tick end,
    } do
      lu.assertIs(store:dispatch(thunk), tick)
      lu.assertAlmostEquals(store:odds(thunk, function(_, action) return action.type end).p["talus/tick"], 1, 1e-12)
    end
    lu.assertEquals(
      { store:dispatch(function() return { type = "sword" }, nil, 3 end) },
      { { type = "sword" }, nil, 3 }
    )
    lu.assertIs(store:dispatch(function(dispatch) return dispatch end), store.dispatch)
    lu.assertIsFunction(store:dispatch(function() return store:onEvent("rang", nothing) end))
  end,

  ["a reaction to an event that the world lacks raises"] = function()
    local slip = withSlice { onEvent = { ["world/damged"] = nothing } }
    lu.assertEquals(raises("invalid_argument", 'did you mean "world/damaged"?', slip).path, "s.onEvent")
    local store = strict()
    raises("invalid_argument", "that is an action's type", store.onEvent, store, "world/spawn", nothing)
    raises("invalid_argument", "that is an action's type", store.onEvent, store, "talus/tick", nothing)
    raises("invalid_argument", 'did you mean "world/died"?', store.onEvent, store, "world.died", nothing)
    store:onEvent("world/damaged", nothing)
    store:onEvent("door/opened", nothing)
    local own = talus.dsl.extend({ events = { "world/flooded" } }).content.parse {}
    talus.createStore({ strict = true, content = own }):onEvent("world/flooded", nothing)
  end,

  ["a reducer, a thunk or a reaction to actions that has an event's name raises"] = function()
    for _, field in ipairs { "on", "thunks" } do
      local err = raises("invalid_argument", "is an event", withSlice { [field] = { ["world/damaged"] = nothing } })
      lu.assertEquals(err.path, "s." .. field)
    end
    local store = strict()
    raises("invalid_argument", "store:onEvent", store.onAction, store, "world/spawned", nothing)
    raises("invalid_argument", 'did you mean "talus/tick"?', withSlice { on = { ["talus/tik"] = nothing } })
    raises("invalid_argument", "for an event use `onEvent`", withSlice { on = { ["world/killed"] = nothing } })
  end,

  ["a table that is changed after it was copied into the state raises, at the line that copied it"] = function()
    local store = strict { bag = {} }
    local line = support.here(3)
    local slip = edit(function(s)
      local slot = { id = "rope" }
      talus.insert(s.bag, slot)
      slot.count = 1
    end)
    local err = refuses(store, slip, "lost_write", 'the field "count" of a table was changed')
    lu.assertEquals({ err.where, err.path }, { line, "state.s.bag[1]" })
  end,

  ["so does a grid, but not one that the state holds itself"] = function()
    local store, state = strict { old = talus.grid(2, 2) }
    local slip = edit(function(s)
      local grid = talus.grid(2, 2)
      s.level = { map = grid }
      grid:set(1, 1, 5)
    end)
    refuses(store, slip, "lost_write", "a grid was changed")
    store:dispatch(edit(function(s)
      local grid = s.old
      s.old, s.level = nil, { map = grid }
      grid:set(1, 1, 5)
    end))
    lu.assertEquals(state.level.map:get(1, 1), 5)
  end,

  ["a write is lost exactly when a table differs from its last copy"] = function()
    local random, lost = talus.generator "lost writes", 0
    for _ = 1, 300 do
      local inner = { n = 0 }
      local outer, copied = { n = 0, inner = inner }, {}
      local store = strict()
      local ok, err = pcall(
        store.dispatch,
        store,
        edit(function(s)
          for _ = 1, 4 do
            local source = random.pick { inner, outer }
            if random.chance(0.5) then
              source.n = random.pick { 0, 1, false } or nil
            else
              s[random.int(1, 2)] = source
              copied[source], copied[inner] = { source.n }, { inner.n }
            end
          end
        end)
      )
      local isLost = copied[inner] and copied[inner][1] ~= inner.n or copied[outer] and copied[outer][1] ~= outer.n
      lu.assertEquals(not ok and err.code, isLost and "lost_write" or false)
      lost = lost + (isLost and 1 or 0)
    end
    lu.assertTrue(lost > 30 and lost < 270)
  end,

  ["a reducer that fails leaves nothing for the next to be blamed for"] = function()
    local store, kept = strict(), {}
    local failing = edit(function(s)
      s.kept = kept
      error "no"
    end)
    refuses(store, failing, "rule_error", "no")
    kept.n = 1
    store:dispatch(support.set("other", {}))
  end,

  ["a spawn's field that would be ignored raises"] = function()
    local store = strict()
    for field, advice in pairs {
      alive = "starts alive",
      conditions = "applyCondition",
      levl = 'did you mean "level"?',
      mood = '"components" or "extra"',
      abilities = "add Abilities.slice",
    } do
      refuses(store, World.spawn { id = "ada", [field] = {} }, "invalid_action", advice)
    end
    lu.assertEquals(store:dispatch(World.spawn { id = "ada", extra = { mood = 1 }, components = { "lit" } }), "ada")
  end,

  ["math.random raises within a dispatch, and works outside it"] = function()
    local store, heard = strict(), nil
    store:subscribe(function() heard = math.random(7, 7) end)
    local line = support.here(1)
    local function cheat() return math.random(6) + 1 end
    local err = refuses(store, cheat, "not_allowed", "talus.random")
    if shell.FOLDER ~= "luajit" then lu.assertEquals(err.where, line) end
    refuses(store, edit(cheat), "not_allowed", "math.random")
    raises("not_allowed", "math.random", store.odds, store, cheat, function(_, roll) return roll end)
    store:dispatch(support.set("a", 1))
    lu.assertEquals({ heard, math.random(3, 3), talus.createStore():dispatch(cheat) > 1 }, { 7, 3, true })
  end,

  ["so does a math.random that was put in a local before the store was made"] = function()
    lu.skipIf(shell.FOLDER == "lua51" or shell.FOLDER == "lua53", "this Lua hides the state of its generator")
    local result = shell.runLua [[local random, talus = math.random, require "talus"
      local store = talus.createStore { strict = true }
      local function cheat() return random(6) end
      for _, action in ipairs { cheat, talus.actions.later(cheat) } do
        print(select(2, pcall(store.dispatch, store, action)).code)
      end
      print(select(2, pcall(store.odds, store, cheat, function(_, roll) return roll end)).code)
      print(random(1), store:dispatch(function() return 2 end))]]
    lu.assertEquals(result.out, ("not_allowed\n"):rep(3) .. "1\t2\n", result.err)
  end,

  ["a sound game plays the same in a strict store"] = function()
    local function play(isStrict)
      local store = fight.new { strict = isStrict, policies = { ["*"] = talus.policies.random } }
      store:dispatch(Encounters.actions.play())
      return game.look(store)
    end
    lu.assertEquals(play(true), play(false))
  end,

  ["newSeed gives another seed each time and in each process, but not to a rule"] = function()
    local seen = {}
    for i = 1, 20 do
      local seed = i > 3 and talus.newSeed() or tonumber(shell.runLua('print(require("talus").newSeed())').out)
      lu.assertNil(seen[seed])
      seen[seed] = talus.createStore { seed = seed }
    end
    refuses(talus.createStore(), function() talus.newSeed() end, "not_allowed", "put the seed in the action")
  end,
}
