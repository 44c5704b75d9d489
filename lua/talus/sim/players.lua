-- Who answers a scenario's questions: its goal, its named policies, and the choices made with `--policy`.
--
-- Such a choice is kept among a point's parameters, as `policy.hero = "search"`, so that sweeps, shards and reports
-- treat it as any other. The scenario's own code never sees it there.
local check = require "talus.check"
local goals = require "talus.goal"
local listeners = require "talus.listeners"
local native = require "talus.native"
local parameters = require "talus.sim.parameters"
local policies = require "talus.policies"
local questions = require "talus.questions"
local solver = require "talus.solver"
local suggest = require "talus.suggest"
local tables = require "talus.tables"

-- A policy that never ends the game is stopped by this long before the limit on instructions.
local MOST_ROUNDS, MOST_ITERATIONS = 1000000, 1e8
local BUILT_IN = { "first", "random", "search", "best" }

---What a scenario offers at one point.
---@class talus.Players
---@field goal? talus.Goal Without its `policies`, which the store has been given.
---@field sides table<string, integer> Those whom the goal names.
---@field ownGoals table<string, talus.Goal> What a bot plays for in place of the goal, by who it answers for.
---@field wholeGame? talus.Action
---@field named table<string, talus.Policy>

local players = {}

---@param given any
---@param ... any
---@return any
local function evaluated(given, ...)
  if type(given) == "function" then return given(...) or false end
  return given
end

---Reads the scenario's goal and policies, once its `setup` has made the store.
---@param loaded talus.Scenario
---@param params table
---@param store talus.Store
---@return talus.Players
function players.of(loaded, params, store)
  local goal, sides = evaluated(loaded.goal, params, store), {}
  if goal ~= nil then
    if not goal then check.refuse(nil, "what a scenario's `goal` returns", "a table") end
    local checked = solver.new(goal).goal
    local all = goals.otherPolicies(checked, store)
    for who in pairs(checked.sides) do
      all[who] = (native.policies(store) or {})[who]
    end
    listeners.setPolicies(store, all)
    goal, sides = tables.shallowCopy(goal), checked.sides
    goal.policies = nil
  end
  local named = evaluated(loaded.policies or {}, params, goal)
  if not named then check.refuse(nil, "what a scenario's `policies` returns", "a table") end
  check.type(named, "table", "a scenario's `policies`")
  for name, policy in tables.pairs(named) do
    if type(name) ~= "string" then check.refuse(name, "each key of a scenario's `policies`", "a name for --policy") end
    check.type(policy, "function", "a policy", "policies." .. name)
  end
  local ownGoals = evaluated(loaded.ownGoals or {}, params, store)
  check.type(ownGoals, "table", "a scenario's `ownGoals`")
  local wholeGame = evaluated(loaded.wholeGame, params, store) or nil
  return { goal = goal, sides = sides, named = named, ownGoals = ownGoals, wholeGame = wholeGame }
end

---Why that policy can't answer for that player; or nil if it can.
---@param self talus.Players
---@param who string
---@param name string
---@return string?
function players.refusal(self, who, name)
  if self.named[name] or name == "first" or name == "random" then return nil end
  local effort = name:match "^search:(.*)$"
  if not effort and name ~= "search" and name ~= "best" then
    local known = tables.keys(self.named)
    for _, other in ipairs(BUILT_IN) do
      known[#known + 1] = not self.named[other] and other or nil
    end
    return ("there is no policy %s; %s"):format(native.describe(name), suggest(name, known))
  end
  local iterations = not effort and 1 or parameters.parseNumber(effort) or 0
  if iterations % 1 ~= 0 or iterations < 1 or iterations > MOST_ITERATIONS then
    return ("a search takes from 1 to 1e8 iterations, as in search:500, not %s"):format(native.describe(effort))
  end
  if not self.goal then
    local form = "the policy %s must know what to play for; give the scenario a goal, as in "
      .. 'goal = { action = { type = "round" }, repeatUntil = ..., score = ..., maximise = %s }'
    return form:format(name, native.describe(who == "*" and "hero" or who))
  end
  if who == "*" or self.sides[who] or self.ownGoals[who] then return nil end
  local form = "the policy %s can't play for %s, who is not in the goal's `maximise` or `minimise`; %s"
  return form:format(name, native.describe(who), suggest(who, tables.keys(self.sides)))
end

---Those with goals of their own can't share one bot, so each of them that `*` stands for is named.
---@param self talus.Players
---@param store talus.Store
---@param chosen table<string, string>
---@return table<string, string>
local function spelledOut(self, store, chosen)
  local all, given = tables.shallowCopy(chosen), native.policies(store) or {}
  for who in pairs(self.ownGoals) do
    all[who] = chosen[who] or not given[who] and chosen["*"] or nil
  end
  return all
end

---Gives the store the chosen policies.
---@param self talus.Players
---@param store talus.Store
---@param chosen table<string, string> Names, by who they answer for.
---@return talus.Solver[] solvers Those behind `best`. All who play it for one goal share one.
function players.assign(self, store, chosen)
  local solvers, byGoal = {}, {}
  for who, name in tables.pairs(spelledOut(self, store, chosen)) do
    local refusal = players.refusal(self, who, name)
    if refusal then native.raise("invalid_argument", refusal) end
    local policy, goal = self.named[name], self.ownGoals[who] or self.goal ---@cast goal talus.Goal
    if not policy and name == "best" then
      if not byGoal[goal] then
        byGoal[goal] = solver.new(goal)
        solvers[#solvers + 1] = byGoal[goal]
      end
      policy = solver.policy(byGoal[goal])
    elseif not policy and name:find "^search" then
      policy = policies.search(goal, { iterations = parameters.parseNumber(name:sub(#"search:" + 1)) })
    end
    questions.setPolicy(store, who, policy or policies[name])
  end
  -- Taken now, so that what a solver assumes of the others can't depend on a thread's first trial.
  for _, best in ipairs(solvers) do
    best.policies = goals.otherPolicies(best.goal, store)
  end
  return solvers
end

---A bot that looks ahead runs the asking action again and again, so it needs that to be one short round.
---@param game talus.Game
---@return boolean
local function mayLookAhead(game)
  for _, name in pairs(game.chosen) do
    if game.players.named[name] or name ~= "first" and name ~= "random" then return true end
  end
  return false
end

---@param game talus.Game
---@return fun(): number play Plays the goal to its end, and returns the score.
local function playerOf(game)
  local checked, store = goals.check(game.players.goal), game.store
  local action = not mayLookAhead(game) and game.players.wholeGame or checked.action
  local judge = goals.judge(checked, store)
  return function()
    for _ = 1, MOST_ROUNDS do
      local score = judge(false, store:dispatch(action))
      if score then return score end
    end
    local message = "the game has not ended after 1,000,000 rounds; check the goal's repeatUntil, and that the "
      .. "policies don't put off the end for ever"
    error(check.newError("limit_exceeded", message), 0)
  end
end

---@param _ talus.Store
---@param _params table
---@param play fun(): number
---@return table
local function scoreOnly(_, _params, play) return { score = play() } end

---The function that plays one trial.
---@param game talus.Game
---@param solvers talus.Solver[]
---@return function
function players.trial(game, solvers)
  if not game.players.goal then return assert(game.trial) end
  local store, trial, play = game.store, game.trial or scoreOnly, playerOf(game)
  return function(_, params)
    -- A question from within some other thunk is recognised only if the game has been solved from its start. After the
    -- first trial this is only a lookup. If the goal can't be played from here, as when the trial has yet to deal,
    -- the policy solves from its first question instead, and raises any error then.
    for i = #solvers, 1, -1 do
      local ok, err = pcall(solver.find, solvers[i], store) ---@cast err any
      if not ok and native.isError(err) and err.code == "limit_exceeded" then error(err, 0) end
      if not ok then table.remove(solvers, i) end
    end
    return trial(store, params, play)
  end
end

return players
