local Skills = require "talus.rules.skills"
local choices = require "spec.support.choices"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"

local GO, answer, d6 = choices.GO, talus.actions.answer, talus.dice "d6"

local function first(question) return question.options[1] end
local function any(question, _, random) return random.pick(question.options) end

local function asking(...)
  local arguments = { ... }
  return choices.store({}, function() return talus.choose(arguments[1], arguments[2], arguments[3]) end)
end

local function blow(set, _, dispatch)
  set("hit", d6())
  dispatch(talus.log.actions.add "A hit")
  dispatch(talus.actions.emit "struck")
  local parries = talus.choose("ada", { "parry", "take" }, { name = "react", data = { by = "crab" } }) == "parry"
  dispatch(talus.actions.emit "settled")
  set("hurt", not (parries and dispatch(Skills.actions.taskCheck { 1 }).success))
  return "done", 2
end

local function paused(options)
  local store = choices.store({}, blow, options)
  lu.assertNil(store:dispatch(GO))
  return store
end

return {
  ["a policy gets the question and the state, and the rule gets its own option back"] = function()
    local axe, seen = { id = "axe" }, nil
    local store = choices.store({}, function(set)
      set("n", 3)
      return talus.choose("ada", { { id = "bow" }, axe, { id = "bow" } }, { name = "arm", data = 7 })
    end)
    store:setPolicy("ada", function(question, state)
      seen = { question, state.s.n }
      return { id = "axe" }
    end)
    lu.assertIs(store:dispatch(GO), axe)
    lu.assertEquals(seen, { { who = "ada", name = "arm", data = 7, options = { { id = "bow" }, axe } }, 3 })
  end,

  ["with one option nothing is asked, however often it is listed"] = function()
    lu.assertEquals(asking("ada", { "only" }):dispatch(GO), "only")
    lu.assertEquals(asking("ada", { 1, 1.0, 1, 1, 1, 1, 1, 1, 1, 1, 1 }):dispatch(GO), 1)
  end,

  ["false is an option like any other"] = function()
    local store = asking("ada", { true, false })
    store:dispatch(GO)
    lu.assertIs(store:dispatch(answer(false)), false)
    store:setPolicy("*", function() return false end)
    lu.assertIs(store:dispatch(GO), false)
  end,

  ["a bad question is refused"] = function()
    support.refuses(asking("ada", {}), GO, "invalid_argument", "nothing to choose from")
    support.refuses(asking(3, { 1, 2 }), GO, "invalid_argument", "who is asked")
    support.refuses(asking("ada", "yes"), GO, "invalid_argument", "a list")
    support.refuses(asking("ada", { a = 1, b = 2 }), GO, "invalid_argument", "no named keys")
    support.refuses(asking("ada", { print, 2 }), GO, "invalid_value", "options[1]")
    support.refuses(asking("ada", { 1, 2 }, { nmae = "x" }), GO, "invalid_argument", "only `name` and `data`")
    support.raises("not_allowed", "thunk", talus.choose, "ada", { 1, 2 })
    local store = support.store {}
    support.refuses(store, support.edit(function() talus.choose("ada", { 1, 2 }) end), "not_allowed", "reducer")
  end,

  ["* answers for anyone without a policy, and nil removes one"] = function()
    local store = choices.store({}, function() return talus.choose("ada", { 1, 2 }), talus.choose("bo", { 1, 2 }) end, {
      policies = { ["*"] = first, bo = function() return 2 end },
    })
    lu.assertEquals({ store:dispatch(GO) }, { 1, 2 })
    store:setPolicy("bo", nil)
    lu.assertEquals({ store:dispatch(GO) }, { 1, 1 })
    store:setPolicy("*", nil)
    lu.assertNil(store:dispatch(GO))
  end,

  ["a policy can only look, and its errors lose nothing"] = function()
    local store = choices.store({}, function(set)
      set("n", d6())
      return pcall(talus.choose, "ada", { "x", "y" }, { name = "q" })
    end)
    local function refused(policy, code, text)
      store:setPolicy("ada", policy)
      support.refuses(store, GO, code, text)
    end
    refused(function() return "z" end, "invalid_answer", 'returned "z" for the question "q" to "ada"')
    refused(function() end, "invalid_answer", "returned nil")
    refused(function() return store:dispatch(GO) end, "not_allowed", "a policy can't dispatch")
    refused(function() return d6() end, "not_allowed", "policy")
    refused(function() return talus.choose("bo", { 1, 2 }) end, "not_allowed", "policy")
    refused(function(_, state) state.s.n = 0 end, "read_only", "state.s")
    refused(function() error "no idea" end, "rule_error", "no idea")
  end,

  ["a policy's dice follow the seed, undo and saves, and never move the game's"] = function()
    local function play(policy, between)
      local store = choices.store({}, function() return talus.choose("ada", { 1, 2, 3, 4, 5, 6 }) .. d6() end, {
        seed = 4,
        history = 1,
        policies = { ada = policy },
      })
      local seen = {}
      for i = 1, 30 do
        seen[i] = store:dispatch(GO)
        if between then between(store) end
      end
      return table.concat(seen, " ")
    end
    local expected = play(any)
    lu.assertNotEquals(expected, play(first))
    lu.assertEquals((expected:gsub("%d(%d)", "1%1")), play(first))
    lu.assertEquals(play(any, function(store) store:restore(store:save()) end), expected)
    lu.assertEquals(
      play(any, function(store)
        store:dispatch(GO)
        store:undo()
      end),
      expected
    )
  end,

  ["no policy names the next face more often than luck would"] = function()
    local store, goal = choices.nameAFace()
    for _, policy in ipairs { first, any } do
      lu.assertAlmostEquals(store:odds(GO, goal.score, { policies = { ada = policy } }).p[true], 1 / 6, 1e-15)
    end
    store:setPolicy("ada", any)
    local right = 0
    for _ = 1, 1200 do
      right = right + choices.play(store, goal)
    end
    lu.assertAlmostEquals(right, 200, 45)
    store:setPolicy("ada", function()
      return store:preview(function() return d6() end)
    end)
    support.refuses(store, GO, "not_allowed", "a policy must not see the real dice")
  end,

  ["without a policy the dispatch pauses, with the state and log as they were at the question"] = function()
    local store = paused()
    lu.assertEquals(
      store:pending(),
      { who = "ada", name = "react", options = { "parry", "take" }, data = { by = "crab" } }
    )
    local hit = store:getState().s.hit
    lu.assertNumber(hit)
    lu.assertEquals(support.texts(store), { "A hit" })
    lu.assertEquals({ store:dispatch(answer "take") }, { "done", 2 })
    lu.assertEquals(talus.toTable(store:getState().s), { hit = hit, hurt = true })
    lu.assertEquals(support.texts(store), { "A hit" })
    lu.assertNil(store:pending())
  end,

  ["subscribers hear each event once"] = function()
    local store, heard = choices.store({}, blow), {}
    store:subscribe(
      function(events, cause) heard[#heard + 1] = { cause, store:pending() ~= nil, #events, events[1].name } end
    )
    store:dispatch(GO)
    store:dispatch(answer "take")
    lu.assertEquals(heard, { { "question", true, 1, "struck" }, { "commit", false, 1, "settled" } })
  end,

  ["a wrong answer, any other action and an error after the answer all leave the question"] = function()
    local store = paused()
    support.refuses(store, answer "dodge", "invalid_answer", '"dodge" is not an answer to the question "react"')
    support.refuses(store, GO, "not_allowed", "the store is paused")
    support.refuses(store, function() end, "not_allowed", "talus.actions.answer")
    lu.assertEquals(store:pending().name, "react")
    store:dispatch(answer "take")
    support.refuses(store, answer "take", "not_allowed", "no question to answer")

    store = choices.store({}, function(set)
      set("n", d6())
      if talus.choose("ada", { "fail", "pass" }) == "fail" then error "it failed" end
      return true
    end)
    store:dispatch(GO)
    support.refuses(store, answer "fail", "rule_error", "it failed")
    lu.assertTrue(store:dispatch(answer "pass"))
  end,

  ["neither pcall nor onRuleError swallows a pause"] = function()
    local errors = 0
    local store = choices.store({}, function(set, _, dispatch, action)
      if action.isLater then return set("later", talus.choose("bo", { 3, 4 })) end
      local ok = pcall(dispatch, function()
        set("inner", true)
        talus.choose("ada", { 1, 2 })
      end)
      pcall(set, "ok", ok)
      dispatch(talus.actions.after(1, { type = "go", isLater = true }))
      dispatch(talus.actions.tick())
    end, { onRuleError = function() errors = errors + 1 end })
    store:dispatch(GO)
    lu.assertEquals(talus.toTable(store:getState().s), { inner = true })
    store:dispatch(answer(1))
    lu.assertEquals(store:pending().who, "bo")
    store:dispatch(answer(4))
    lu.assertEquals({ talus.toTable(store:getState().s), errors }, { { inner = true, ok = true, later = 4 }, 0 })
  end,

  ["onRuleError is told of a failure once, though the answer runs the action again"] = function()
    local errors = 0
    local store = choices.store({}, function(_, _, dispatch, action)
      if action.fails then error "no" end
      if action.asks then return talus.choose("ada", { 1, 2 }) end
      dispatch(talus.actions.after(1, { type = "go", fails = true }))
      dispatch(talus.actions.after(1, { type = "go", asks = true }))
      dispatch(talus.actions.tick())
    end, { onRuleError = function() errors = errors + 1 end })
    store:dispatch(GO)
    store:dispatch(answer(2))
    lu.assertEquals(errors, 1)
  end,

  ["only a plain action can pause"] = function()
    local store = choices.store({}, blow)
    support.refuses(store, function(dispatch) dispatch(GO) end, "unanswered", "only a plain action can be saved")
    lu.assertEquals(
      support.refuses(store, { type = "go", done = print }, "unanswered", "plain data").path,
      "action.done"
    )
    support.refuses(store, { type = "go", at = store:getState().s }, "unanswered", "a live view of the state")
  end,

  ["an action that has added or removed a reaction can't pause, and a lookahead keeps its policies"] = function()
    local store
    store = choices.store({}, function()
      store:onEvent("e", print)()
      return talus.choose("ada", { 1, 2 })
    end)
    support.refuses(store, GO, "unanswered", "added or removed a reaction")
    store:setPolicy("ada", first)
    lu.assertEquals(store:preview(GO, nil, { policies = { ada = function() return 2 end } }), 2)
  end,

  ["a rule that takes another path on the same dice is named"] = function()
    local calls = 0
    for _, stray in ipairs {
      function(set) set("n", calls) end,
      function() return calls % 2 == 0 and d6() end,
      function() return calls % 2 == 0 and talus.choose("bo", { 1, 2 }) end,
    } do
      calls = 0
      local store = choices.store({}, function(set)
        calls = calls + 1
        stray(set)
        talus.choose("ada", { 1, 2 })
      end)
      store:dispatch(GO)
      support.refuses(store, answer(1), "unrepeatable_rule", "took another path")
    end
  end,

  ["a transaction has a limit on questions"] = function()
    local store = choices.store({}, function()
      while true do
        pcall(talus.choose, "ada", { 1, 2 })
        talus.spend(1)
      end
    end, { limits = { questions = 3 } })
    store:dispatch(GO)
    store:dispatch(answer(1))
    store:dispatch(answer(1))
    support.refuses(store, answer(1), "limit_exceeded", "limits.questions")
  end,

  ["the action and each answer are steps of the history"] = function()
    local store = choices.store({}, blow, { history = 5 })
    local hashes = { store:hash() }
    for i, action in ipairs { GO, answer "parry" } do
      store:dispatch(action)
      hashes[i + 1] = store:hash()
    end
    store:undo()
    lu.assertEquals({ store:hash(), store:pending().name }, { hashes[2], "react" })
    store:undo()
    lu.assertEquals({ store:hash(), store:pending() }, { hashes[1] })
    store:redo()
    store:dispatch(answer "parry")
    lu.assertEquals(store:hash(), hashes[3])
  end,

  ["the odds of an answer keep the dice that have fallen"] = function()
    local store = paused()
    local hash, hit = store:hash(), store:getState().s.hit
    local odds = store:odds(answer "parry", function(state) return state.s.hit == hit and state.s.hurt end)
    lu.assertAlmostEquals(odds.p[true], 15 / 36, 1e-15)
    lu.assertEquals(store:preview(answer "take", function(state) return state.s.hurt end), true)
    support.raises("invalid_answer", "not an answer", store.odds, store, answer "flee")
    support.raises("not_allowed", "is paused", store.odds, store, GO)
    lu.assertEquals(store:hash(), hash)
  end,

  ["a question that nobody answers while looking ahead says how to"] = function()
    local store = choices.store({}, blow)
    support.raises("unanswered", 'policies = { ["ada"]', store.odds, store, GO)
    support.raises("unanswered", "store:setPolicy", store.preview, store, GO)
    lu.assertEquals(store:preview(GO, nil, { policies = { ada = first } }), "done")
    local odds = store:odds(GO, function(state) return state.s.hurt end, { policies = { ada = any } })
    lu.assertAlmostEquals(odds.p[true], 0.5 + 15 / 72, 1e-15)
  end,

  ["a preview with a seed shows nothing of the real dice"] = function()
    local function roll() return talus.random.int(1, 1e9) end
    local one, other = talus.createStore { seed = 1 }, talus.createStore { seed = 2 }
    lu.assertEquals(one:preview(roll, nil, { seed = 9 }), other:preview(roll, nil, { seed = 9 }))
    lu.assertNotEquals(one:preview(roll, nil, { seed = 9 }), one:preview(roll))
    lu.assertEquals(one:preview(roll), one:dispatch(roll))
  end,

  ["forced answers come first, and forced dice last through a pause"] = function()
    local store = choices.rerolls { policies = { ada = first } }
    testing.forceDice(store, { 1, 2, 3 })
    testing.forceAnswers(store, { "again", "again" })
    lu.assertEquals(store:dispatch(GO), 3)
    testing.forceAnswers(store, { "flee" })
    support.refuses(store, GO, "invalid_answer", 'the next forced answer is "flee"')

    store = choices.rerolls()
    testing.forceDice(store, { 1, 2 })
    testing.forceAnswers(store, { "again" })
    store:dispatch(GO)
    lu.assertEquals(store:pending().data, 2)
    testing.forceDice(store, { 5 })
    lu.assertEquals(store:dispatch(answer "again"), 5)
  end,
}
