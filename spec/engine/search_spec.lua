local choices = require "spec.support.choices"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local GO, answer, policies, d6 = choices.GO, talus.actions.answer, talus.policies, talus.dice "d6"

local function result(_, value) return value end

--- A coin is hidden under one of three cups, and is worth 3. Passing is worth 2.
local function cups()
  local store = choices.store({ coin = 1 }, function(set, s, _, action)
    if action.hides then return set("coin", talus.random.int(1, 3)) end
    if talus.choose("ada", { "play", "pass" }) == "pass" then return 2 end
    return talus.choose("ada", { 1, 2, 3 }) == s.coin and 3 or 0
  end)
  return store, { action = GO, maximise = "ada" }
end

return {
  ["first and random need no goal"] = function()
    local store, goal = choices.rerolls()
    lu.assertEquals(store:odds(GO, goal.score, { policies = { ada = policies.first } }).mean, 3.5)
    store = choices.store({}, function() return talus.choose("ada", { 1, 2, 3, 4 }) end)
    lu.assertEquals(store:odds(GO, nil, { policies = { ada = policies.random } }).p, { 0.25, 0.25, 0.25, 0.25 })
  end,

  ["the search comes near best play in small games, for either side"] = function()
    local store, goal = choices.rerolls()
    local bot = policies.search(goal, { iterations = 3000 })
    lu.assertAlmostEquals(store:odds(GO, nil, { policies = { ada = bot } }).mean, 14 / 3, 0.05)
    store, goal = choices.ticTacToe()
    local best = store:solve(goal).policy
    bot = policies.search(goal, { iterations = 2000 })
    for seed, given in ipairs { { x = bot, o = best }, { x = best, o = bot }, { x = bot, o = bot } } do
      lu.assertEquals(choices.play(choices.ticTacToe { seed = seed, policies = given }), 0)
    end
  end,

  ["it neither sees nor moves the real dice"] = function()
    local store, goal = choices.nameAFace()
    store:setPolicy("ada", policies.search(goal, { iterations = 30 }))
    local other, right = choices.nameAFace { policies = { ada = policies.first } }, 0
    for _ = 1, 600 do
      right = right + choices.play(store, goal)
      other:dispatch(GO)
    end
    lu.assertAlmostEquals(right, 100, 32)
    lu.assertEquals(store:hash(), other:hash())
    lu.assertAlmostEquals(store:odds(GO).p[true], 1 / 6, 1e-15)
  end,

  ["it leaves no trace, and answers a paused store as it would have in play"] = function()
    local chooser = talus.generator "searches"
    for seed = 1, 60 do
      local game = choices.randomGame(chooser, 4, 3, true)
      local byPolicy, goal = choices.storeOf(game, { seed = seed })
      local byHand, bot = choices.storeOf(game, { seed = seed }), policies.search(goal, { iterations = 8, rounds = 5 })
      byPolicy:setPolicy("*", bot)
      for _ = 1, 4 do
        local last = byHand:dispatch(GO)
        while byHand:pending() do
          last = byHand:dispatch(answer(bot(byHand:pending(), byHand:getState())))
        end
        lu.assertEquals(byPolicy:dispatch(GO), last)
        lu.assertEquals(byPolicy:save(), byHand:save())
      end
    end
  end,

  ["with imagine it plays without what it can't see"] = function()
    local store, goal = cups()
    store:setPolicy("ada", policies.search(goal))
    lu.assertEquals(store:dispatch(GO), 3)
    store:setPolicy("ada", policies.search(goal, { imagine = { type = "go", hides = true } }))
    lu.assertEquals({ store:dispatch(GO), store:getState().s.coin }, { 2, 1 })
  end,

  ["under exact odds, what is hidden does not sway it"] = function()
    local store = choices.store({}, function(set, s, _, action)
      set("coin", talus.random.int(1, 2))
      return action.hides or talus.choose("ada", { 1, 2 }) == s.coin
    end)
    for iterations = 10, 30 do
      local options = { iterations = iterations, imagine = { type = "go", hides = true } }
      store:setPolicy("ada", policies.search({ action = GO, maximise = "ada" }, options))
      lu.assertEquals(store:odds(GO).p[true], 0.5)
    end
  end,

  ["a bot that is sure to win does not wait for ever"] = function()
    local store = choices.store({ at = 0 }, function(set, s)
      set("at", s.at + talus.choose("ada", { 0, 1 }))
      return s.at == 3 or nil
    end)
    store:setPolicy(
      "ada",
      policies.search({ action = GO, repeatUntil = result, maximise = "ada" }, { iterations = 300 })
    )
    store:dispatch(GO)
    store:dispatch(GO)
    lu.assertTrue(store:dispatch(GO))
  end,

  ["with enough iterations it finds a rare prize"] = function()
    local store = choices.store(
      {},
      function()
        return talus.choose("ada", { "sure", "gamble" }) == "sure" and 1 or talus.random.chance(0.05) and 100 or 0
      end,
      { policies = { ada = policies.search({ action = GO, maximise = "ada" }, { iterations = 10000 }) } }
    )
    local gambles = 0
    for _ = 1, 16 do
      gambles = gambles + (store:dispatch(GO) == 1 and 0 or 1)
    end
    lu.assertTrue(gambles >= 14)
  end,

  ["a roll that was rolled back before the question stays hidden from every bot"] = function()
    for _, peek in ipairs {
      function(dispatch)
        pcall(dispatch, function() error(d6()) end)
      end,
      function()
        talus.preview(function() return d6() end)
      end,
    } do
      local store = choices.store({}, function(_, _, dispatch)
        peek(dispatch)
        return talus.choose("ada", { 1, 2 }) + d6()
      end)
      local goal = { action = GO, maximise = "ada" }
      support.raises("not_allowed", "sees the dice to come", store.solve, store, goal)
      store:dispatch(GO)
      support.raises("not_allowed", "sees the dice to come", store.odds, store, answer(1))
      lu.assertEquals(policies.search(goal)(store:pending(), store:getState()), 2)
    end
  end,

  ["every bot gives a hint, even if the options have been sorted"] = function()
    local store, goal = choices.rerolls { seed = 5 }
    store:dispatch(GO)
    local question, state = store:pending(), store:getState()
    table.sort(question.options)
    lu.assertEquals(
      { policies.search(goal)(question, state), policies.best(goal)(question, state) },
      { "keep", "keep" }
    )
    lu.assertEquals(policies.random(question, state), policies.random(question, state))
  end,

  ["a playout is scored as it stands after so many rounds"] = function()
    local store = choices.store({ n = 0 }, function(set, s) set("n", s.n + talus.choose("ada", { 0, 2, 1 })) end)
    local goal = { action = GO, repeatUntil = result, score = function(state) return state.s.n end, maximise = "ada" }
    store:setPolicy("ada", policies.search(goal, { iterations = 100, rounds = 2 }))
    store:dispatch(GO)
    lu.assertEquals(store:getState().s.n, 2)
  end,

  ["others answer a playout by their policy, with fresh dice in each round"] = function()
    local store = choices.store({ rounds = 0, sum = 0 }, function(set, s)
      if s.rounds == 0 then set("bet", talus.choose("ada", { "same", "mixed" })) end
      set("sum", s.sum + talus.choose("bo", { 0, 1 }))
      set("rounds", s.rounds + 1)
      if s.rounds == 6 then return (s.sum % 6 == 0) == (s.bet == "same") and 1 or 0 end
    end)
    local goal = { action = GO, repeatUntil = result, maximise = "ada" }
    local bot = policies.search(goal, { iterations = 100 })
    store:dispatch(GO)
    local function bet(policy)
      store:setPolicy("bo", policy)
      return bot(store:pending(), store:getState())
    end
    local own = policies.search { action = GO, repeatUntil = result, maximise = "bo" }
    lu.assertEquals(
      { bet(policies.first), bet(policies.random), bet(nil), bet(own) },
      { "same", "mixed", "mixed", "mixed" }
    )
  end,

  ["an error in a playout is raised, and nothing is lost"] = function()
    local store = choices.store({}, function(set)
      set("n", d6())
      return talus.choose("ada", { 1, 2 }) == 1 and 0 or error "a faulty branch"
    end)
    local goal = { action = GO, maximise = "ada" }
    store:setPolicy("ada", policies.search(goal))
    support.refuses(store, GO, "rule_error", "a faulty branch")
    support.raises("invalid_argument", "iterations", policies.search, goal, { iterations = 0 })
    support.raises("invalid_argument", '"iterations"', policies.search, goal, { iteration = 5 })
    support.raises("invalid_argument", "its store's state", policies.search(goal), { options = { 1, 2 } })
    store:setPolicy("ada", function(_, state) return policies.search(goal)({ options = { 1 } }, state) end)
    support.refuses(store, GO, "invalid_argument", "with all its options")
  end,

  ["a policy can work out the odds of each answer"] = function()
    local function greedy(question)
      local best, most
      for _, option in ipairs(question.options) do
        local mean = talus.odds(answer(option), nil, { policies = { ada = policies.first } }).mean
        if not most or mean > most then
          best, most = option, mean
        end
      end
      return best
    end
    local store = choices.rerolls { policies = { ada = greedy } }
    lu.assertAlmostEquals(store:odds(GO).mean, (4 + 5 + 6) / 6 + 4.25 / 2, 1e-12)
    lu.assertTrue(store:dispatch(GO) >= 1)

    store = choices.store({}, function()
      for _ = 1, 9 do
        talus.choose("ada", { 1, 2 })
      end
      return true
    end)
    store:setPolicy("ada", function() return talus.preview(answer(1), nil, { seed = 1 }) and 1 end)
    support.refuses(store, GO, "limit_exceeded", "within each other's lookaheads")
  end,
}
