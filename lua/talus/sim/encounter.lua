-- A pack's encounter as a scenario, so that the rest of the lab treats it as any other.
local Encounters = require "talus.rules.encounters"
local encounterParams = require "talus.sim.encounter_params"
local meter = require "talus.meter"
local native = require "talus.native"
local raiseMistake = require "talus.sim.mistake"
local script = require "talus.sim.script"
local talus = require "talus"

local B = talus.dsl.build

---All that a Lua state needs to play an encounter. It holds the texts of files, so every thread plays the same pack.
---@class talus.EncounterPlan
---@field id string
---@field layers table<string, string>[] The files of each pack, by name.
---@field dialect? { path: string, source: string }
---@field players string[] Sides that are asked, whatever behaviours they have.
---@field hasSideParam? boolean Whether the parameter `side` says whose win is the goal.

local UNANSWERED = "%s is asked what to do, and nobody answers; add --policy %s=NAME, where NAME is first, random, "
  .. "search or best"

-- The store's limits on steps and questions are for one dispatch, so a fight that may be longer goes turn by turn.
local MOST_TURNS_AT_ONCE = 4000

local encounter = {}

---@param plan talus.EncounterPlan
---@return fun(mod?: table): talus.Pack parse Reads the plan's packs, and lays the mod over them.
function encounter.parser(plan)
  local dialect = plan.dialect and script.compile(plan.dialect.path, plan.dialect.source)() or talus.dsl
  return function(mod)
    local layers = { rawget(table, "unpack")(plan.layers) }
    layers[#layers + 1] = mod and { parameters = mod }
    return dialect.content.parse(rawget(table, "unpack")(layers))
  end
end

---@param pack talus.Pack
---@param id string
---@return string[] sides Those with a member that has no behaviour.
function encounter.sidesWithPlayers(pack, id)
  local sides = {}
  for _, side in ipairs(pack:get("talus:encounters", id).sides) do
    local hasPlayer = false
    for _, member in ipairs(side.members) do
      hasPlayer = hasPlayer or member.count > 0 and not pack:get("monsters", member.monster).behaviour[1]
    end
    sides[#sides + 1] = hasPlayer and side.id or nil
  end
  return sides
end

---A pack's rule may ask a creature, and not its side.
---@param state table In which the encounter has started.
---@return table<string, string> sides By who may be asked: the sides themselves, and their creatures.
function encounter.sidesByWho(state)
  local sideOf = talus.pluck(state.world.entities, "side")
  for _, side in ipairs(assert(Encounters.selectors.current(state)).sides) do
    sideOf[side.id] = side.id
  end
  return sideOf
end

---Each side plays for its own win, and expects all the others to play against it.
---@param state table In which the encounter has started.
---@return table<string, talus.Goal> goals By who is asked.
function encounter.goals(state)
  local sideOf, goals = encounter.sidesByWho(state), {}
  for _, side in ipairs(assert(Encounters.selectors.current(state)).sides) do
    local goal, friends, foes = Encounters.goal(side.id), {}, {}
    for who, own in talus.pairs(sideOf) do
      table.insert(own == side.id and friends or foes, who)
      if own == side.id then goals[who] = goal end
    end
    goal.maximise, goal.minimise = friends, foes
  end
  return goals
end

---@type talus.Policy
local function refuseToAnswer(question)
  return raiseMistake(UNANSWERED:format(native.describe(question.who), question.who))
end

---@param sides string[]
---@return fun(store: talus.Store, params: table, play: fun(): number): table? trial
local function trialOf(sides)
  local outcome = { winner = B.ref { "encounter", "winner" }, rounds = B.ref { "encounter", "rounds" } }
  for _, side in ipairs(sides) do
    outcome["survivors." .. side] = B.length(B.select("all", { side = side }))
  end
  local program = talus.dsl.link("expression", function() return B.object(outcome) end)
  return function(store, _, play)
    meter.start(store)
    play()
    return meter.stop(store, program)
  end
end

---@param plan talus.EncounterPlan
---@return talus.Scenario
function encounter.scenario(plan)
  local parse = encounter.parser(plan)
  local pack, sides = parse(), {}
  for i, side in ipairs(pack:get("talus:encounters", plan.id).sides) do
    sides[i] = side.id
  end
  local usualSide = plan.players[1] or encounter.sidesWithPlayers(pack, plan.id)[1] or sides[1]
  local defaults = encounterParams.defaults(pack, plan.id) --[[@as table]]
  defaults.side = plan.hasSideParam and usualSide or nil
  return {
    params = defaults,
    setup = function(params)
      local store = talus.createStore {
        content = encounterParams.packAt(parse, pack, plan.id, params),
        slices = Encounters.slices,
        policies = { ["*"] = refuseToAnswer },
      }
      store:dispatch(Encounters.actions.start(plan.id, { players = plan.players }))
      -- Each trial would get a copy of the members' counts and levels, which are in the pack now.
      for name in pairs(params) do
        if name ~= "side" and name ~= "maxRounds" then params[name] = nil end
      end
      return store
    end,
    goal = function(params, store)
      local side = params.side or usualSide
      return encounter.goals(store:getState())[side]
        or raiseMistake(("the encounter has no side %s; %s"):format(native.describe(side), talus.suggest(side, sides)))
    end,
    ownGoals = function(_, store) return encounter.goals(store:getState()) end,
    wholeGame = function(params, store)
      local turns = params.maxRounds * #talus.keys(store:getState().world.entities)
      return turns <= MOST_TURNS_AT_ONCE and Encounters.actions.play() or nil
    end,
    trial = trialOf(sides),
  }
end

return encounter
