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
  local goal, sides = evaluated(loaded.goal, params), {}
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
  return { goal = goal, sides = sides, named = named }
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
  if who == "*" or self.sides[who] then return nil end
  local form = "the policy %s can't play for %s, who is not in the goal's `maximise` or `minimise`; %s"
  return form:format(name, native.describe(who), suggest(who, tables.keys(self.sides)))
end

---Gives the store the chosen policies.
---@param self talus.Players
---@param store talus.Store
---@param chosen table<string, string> Names, by who they answer for.
---@return talus.Solver? best The solver behind `best`, which all who play it share.
function players.assign(self, store, chosen)
  local goal, best = self.goal, nil ---@cast goal talus.Goal
  for who, name in tables.pairs(chosen) do
    local refusal = players.refusal(self, who, name)
    if refusal then native.raise("invalid_argument", refusal) end
    local policy = self.named[name]
    if not policy and name == "best" then
      best = best or solver.new(goal)
      policy = solver.policy(best)
    elseif not policy and name:find "^search" then
      policy = policies.search(goal, { iterations = parameters.parseNumber(name:sub(#"search:" + 1)) })
    end
    questions.setPolicy(store, who, policy or policies[name])
  end
  -- Taken now, so that what the solver assumes of the others can't depend on a thread's first trial.
  if best then best.policies = goals.otherPolicies(best.goal, store) end
  return best
end

---@param goal talus.Goal
---@param store talus.Store
---@return fun(): number play Plays the goal to its end, and returns the score.
local function playerOf(goal, store)
  local checked = goals.check(goal)
  local action, judge = checked.action, goals.judge(checked, store)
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
---@param self talus.Players
---@param store talus.Store
---@param own? function The scenario's `trial`.
---@param best? talus.Solver
---@return function
function players.trial(self, store, own, best)
  if not self.goal then return assert(own) end
  local trial, play = own or scoreOnly, playerOf(self.goal, store)
  return function(_, params)
    -- A question from within some other thunk is recognised only if the game has been solved from its start. After the
    -- first trial this is only a lookup. If the goal can't be played from here, as when the trial has yet to deal,
    -- the policy solves from its first question instead, and raises any error then.
    if best then
      local ok, err = pcall(solver.find, best, store) ---@cast err any
      if not ok and native.isError(err) and err.code == "limit_exceeded" then error(err, 0) end
      best = ok and best or nil
    end
    return trial(store, params, play)
  end
end

return players
