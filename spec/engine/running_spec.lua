-- Dispatching a program with no action around it, and evaluating one with no table of bindings.
local arena = require "spec.support.arena"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, dsl = talus.dsl.build, talus.dsl

local STRIKE = dsl.link(
  "rule",
  function()
    return {
      when = B.exists "target",
      ["then"] = {
        arena.damage(arena.TARGET, B.roll "1d6"),
        world.mark(B.ref("actor.id", "nobody")),
        B.steps { { result = B.object { left = B.ref "target.res.hp" } } },
      },
    }
  end
)

local function new(options) return (arena.new(nil, { ada = {}, rat = {} }, options)) end

--- All that can be seen of a dispatch of `arguments`.
local function outcome(arguments, options, isNested)
  local store, results = new(options), nil
  local heard = {}
  store:subscribe(function(events) heard = events end)
  local function go(dispatch) results = { dispatch(arguments[1], arguments[2], arguments[3]) } end
  local ok, err = pcall(isNested and store.dispatch or go, isNested and go or store.dispatch)
  return { results, heard, store:hash(), support.texts(store), ok or err.message }
end

return {
  ["a program is evaluated for ids as it is for their bindings"] = function()
    local state = new():getState()
    local function result(...) return { select(2, pcall(...)) } end
    for _, node in ipairs {
      B.list(B.ref "actor.id", B.ref("target.res.hp", "none"), B.ref("target", "unbound")),
      B.ref "actor.res.hp",
      B.ref "target.id",
    } do
      local program = dsl.expression(node)
      for _, ids in ipairs {
        { "ada", "rat" },
        { "ada" },
        { nil, "rat" },
        {},
        { "gone", "gone" },
        { "ada", 7 },
        { "ada", { id = "x" } },
      } do
        local bindings = { actor = ids[1], target = ids[2] }
        for _, given in ipairs { { state }, {} } do
          local expected = result(program.evaluate, program, bindings, given[1])
          lu.assertEquals(result(program.evaluate, program, ids[1], ids[2], given[1]), expected)
        end
      end
    end
    local program = dsl.expression(B.ref "target.res.hp")
    lu.assertEquals(program:evaluate("ada", "rat", state), state.world.entities.rat.res.hp)
    support.raises("invalid_argument", "evaluate(actor, nil, state)", program.evaluate, program, "ada", state)
    support.raises("invalid_argument", "the bindings must be a table", dsl.amount, program, "ada", state)
  end,

  ["it does what the action run does, with ids or with bindings, within a thunk or not"] = function()
    for i, case in ipairs {
      { { STRIKE, "ada", "rat" }, { actor = "ada", target = "rat" } },
      { { STRIKE, nil, "rat" }, { target = "rat" } },
      { { STRIKE, "ada" }, { actor = "ada" } },
      { { STRIKE }, {} },
      { { STRIKE, "ada", "gone" }, { actor = "ada", target = "gone" } },
      { { STRIKE, "ada", 7 }, { actor = "ada", target = 7 } },
      { { STRIKE, { actor = "ada", target = "rat" } }, { actor = "ada", target = "rat" } },
      { { STRIKE, { target = "rat" }, "ada" }, { target = "rat" }, "ada" },
      { { STRIKE, 7 }, 7 },
      { { dsl.expression(1), "ada" }, { actor = "ada" } },
    } do
      local action = { type = "talus/run", program = case[1][1], bindings = case[2], source = case[3] }
      lu.assertEquals(outcome(case[1], nil, true), outcome({ action }, nil, true), i)
      lu.assertEquals(outcome(case[1]), outcome { action }, i)
    end
    lu.assertEquals(outcome({ STRIKE, "ada", "rat" }, nil, true)[2][1].data.source, "ada")
    lu.assertTrue((new():dispatch(STRIKE, "ada", "rat")))
  end,

  ["it passes each limit on steps and dispatches just when the action does"] = function()
    local function isAllowed(arguments, limits)
      local ok, seen = pcall(outcome, arguments, { limits = limits }, true)
      return ok and seen[5] == true
    end
    local function least(name, ...)
      local arguments = { STRIKE, ... }
      for limit = 1, 999 do
        if isAllowed(arguments, { [name] = limit }) then return limit end
      end
    end
    for _, name in ipairs { "steps", "dispatches" } do
      lu.assertEquals(assert(least(name, "ada", "rat")), least(name, { actor = "ada", target = "rat" }))
    end
  end,

  ["middleware, a reaction and a slice each see it as a talus/run"] = function()
    local seen
    local function note(action)
      if action.type == "talus/run" then seen[#seen + 1] = action.bindings.actor .. " " .. action.bindings.target end
    end
    local function react(_, _, action) note(action) end
    local function middleware()
      return function(next)
        return function(action)
          if type(action) == "table" then note(action) end
          return next(action)
        end
      end
    end
    local listening = new()
    listening:onAction("talus/run", react)
    for _, store in ipairs {
      new { middleware = { middleware } },
      new { slices = { { name = "spy", thunks = { ["talus/run"] = react } } } },
      listening,
    } do
      seen = {}
      store:dispatch(function(dispatch) dispatch(STRIKE, "ada", "rat") end)
      lu.assertEquals(seen, { "ada rat" })
    end
  end,

  ["one that fails is rolled back alone, and its error names the action"] = function()
    local store, failing = new(), dsl.effects { arena.damage(arena.TARGET, 5), B.steps { world.mark(B.ref "missing") } }
    store:dispatch(function(dispatch)
      dispatch(arena.hit(nil, "ada", 1))
      support.raises("program_error", "(function) > talus/run", dispatch, failing, "ada", "rat")
    end)
    lu.assertEquals(arena.health(store:getState().world.entities), { ada = 49, rat = 50 })
  end,

  ["one that asks within a plain action goes on when it is answered"] = function()
    local ask = dsl.effects { world.mark { choose = { "a", "b" }, who = arena.ACTOR } }
    local store = new { slices = { { name = "game", thunks = { go = function(dispatch) dispatch(ask, "ada") end } } } }
    store:dispatch { type = "go" }
    lu.assertNil(arena.trail(store))
    store:dispatch(talus.actions.answer "b")
    lu.assertEquals(arena.trail(store), "b")
  end,

  ["programs that are alike in some fields keep the others"] = function()
    local function fieldsOf(program)
      return { program.kind, program.rolls, program.needsActor, program.needsTarget, program.on, program.other }
    end
    for _ = 1, 2 do
      lu.assertEquals(fieldsOf(dsl.expression(1)), { "expression", false, false, false })
      lu.assertEquals(fieldsOf(dsl.expression(B.roll "1d4")), { "expression", true, false, false })
      lu.assertEquals(fieldsOf(dsl.expression(arena.ACTOR)), { "expression", false, true, false })
      lu.assertEquals(fieldsOf(dsl.predicate(B.test(arena.TARGET))), { "predicate", false, false, true })
      for _, event in ipairs { "world/damaged", "world/healed" } do
        lu.assertEquals(fieldsOf(dsl.rule { on = event, ["then"] = {} }), { "rule", false, false, false, event })
      end
      support.collect()
    end
  end,
}
