local Quests = require "talus.rules.quests"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, start = talus.dsl.build, Quests.actions.start

local function new(quests, onRuleError)
  return world.new({ narrative = { quests = quests } }, { slices = { Quests.slice }, onRuleError = onRuleError })
end

local function flag(name) return B.test(B.ref("flags." .. name)) end
local function set(name, value) return world.apply { op = "setFlag", flag = name, value = value } end

return {
  ["a quest that is newer than the game reads as unstarted in a pack too"] = function()
    local store = talus.createStore { slices = { Quests.slice } }
    store:setContent(talus.content.parse {
      p = { narrative = { quests = { { id = "late", objectives = { { id = "o", when = false } } } } } },
    })
    store:dispatch(talus.actions.tick())
    lu.assertEquals(talus.dsl.expression({ ref = "quests.late.status" }):evaluate({}, store:getState()), "unstarted")
  end,

  ["a quest completes once, in the transaction that meets it, and only if it is active"] = function()
    local store, state = new {}
    local salt = world.apply { op = "grantItem", target = "ada", item = "salt", quantity = 3 }
    store:dispatch(salt)
    lu.assertEquals(state.quests.gather_salt.status, "unstarted")
    lu.assertEquals(world.events(store, start "gather_salt")[2], { "quests/completed", { quest = "gather_salt" } })
    store:dispatch(salt)
    lu.assertEquals(
      { Quests.selectors.status(state, "gather_salt"), state.world.reputation.panners },
      { "complete", 10 }
    )
    world.denied(store, start "gather_salt", "already_started")
  end,

  ["an objective stays met, and failing comes first"] = function()
    local objectives = { { id = "a", when = flag "a" }, { id = "b", when = flag "b" } }
    local store, state =
      new { { id = "p", objectives = objectives }, { id = "q", objectives = objectives, failWhen = flag "b" } }
    for _, action in ipairs { start "p", start "q", set "a", set("a", false) } do
      store:dispatch(action)
    end
    lu.assertEquals(
      { Quests.selectors.active(state), talus.toTable(state.quests.p.objectives) },
      { { "p", "q" }, { a = true } }
    )
    store:dispatch(set "b")
    lu.assertEquals({ state.quests.p.status, state.quests.q.status }, { "complete", "failed" })
  end,

  ["what reads the party's first waits while there is none"] = function()
    local store, state = new { { id = "q", objectives = { { id = "o", when = B.gt(B.ref "actor.level", 1) } } } }
    store:dispatch(start "q")
    store:dispatch(talus.world.actions.despawn "ada")
    lu.assertEquals(state.quests.q.status, "active")
    store:dispatch(talus.world.actions.spawn { party = true, level = 2 })
    lu.assertEquals(state.quests.q.status, "complete")
  end,

  ["one quest can complete another"] = function()
    local store, state = new {
      { id = "a", objectives = { { id = "o", when = B.eq(B.ref "quests.b.status", "complete") } } },
      { id = "b", objectives = { { id = "o", when = flag "go" } } },
    }
    for _, action in ipairs { start "a", start "b", set "go" } do
      store:dispatch(action)
    end
    lu.assertEquals(state.quests.a.status, "complete")
  end,

  ["with onRuleError a broken quest can't jam the game"] = function()
    local broken = { { id = "q", objectives = { { id = "o", when = B.gt(B.ref "flags.unset", 1) } } } }
    support.refuses(new(broken), start "q", "program_error", "narrative.quests.0.objectives.0.when")
    local failures = 0
    local store, state = new(broken, function() failures = failures + 1 end)
    store:dispatch(start "q")
    store:dispatch(set("unset", 2))
    lu.assertEquals({ failures, state.quests.q.status }, { 1, "complete" })
  end,
}
