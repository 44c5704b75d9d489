-- The toll house: the gate is locked for the night, and Wren's medicine is needed on the far side.
local Challenge = require "talus.rules.challenge"
local talus = require "talus"

local say = talus.log.actions.add

local slice = talus.slice {
  name = "tollhouse",
  initial = { hasKey = false, isKeeperAwake = false },
  on = { ["tollhouse/note"] = function(state, action) state[action.fact] = true end },
}

---@param fact string
---@return talus.Action
local function note(fact) return { type = "tollhouse/note", fact = fact } end

---The `apply` that tells how it went, and on success notes a fact.
---@param worked string
---@param failed? string
---@param fact? string
---@return fun(c: Challenge.Context, result: Challenge.Result)
local function tell(worked, failed, fact)
  return function(c, result)
    c.dispatch(say(result.achieved and worked or failed or worked))
    if result.achieved and fact then c.dispatch(note(fact)) end
    if result.outcome == "complication" or result.outcome == "costly-success" then
      c.dispatch(note "isKeeperAwake")
      c.dispatch(say "A lamp is lit in the toll house.")
    end
  end
end

local GATE = {
  {
    id = "key",
    automatic = true,
    timeCost = 5,
    blockedReason = function(c) return not c.state.tollhouse.hasKey and "no-key" or nil end,
    apply = tell "The key turns as if it were oiled yesterday.",
  },
  {
    id = "pick",
    skill = "lockwork",
    modifier = -2,
    timeCost = 300,
    costlyMargin = 1,
    apply = tell("The last pin lifts.", "The pick skates off a bent pin."),
  },
  {
    id = "force",
    attribute = "st",
    modifier = -1,
    timeCost = 30,
    energyCost = 2,
    apply = tell("The hasp tears out of the post.", "The gate only rattles."),
  },
  {
    id = "bargain",
    skill = "haggling",
    opponent = "keeper",
    oppositionAttribute = "will",
    timeCost = 600,
    modifierFor = function(c) return c.state.tollhouse.isKeeperAwake and -2 or 0 end,
    apply = tell("The keeper takes a jar of salve, and draws the bolt.", "The keeper says that rules are rules."),
  },
  -- A bad roll costs time, never the way forward.
  { id = "wait", automatic = true, timeCost = 6 * 3600, apply = tell "At dawn the gate opens for everyone." },
}
local SPARE_KEY = {
  {
    id = "search",
    attribute = "perception",
    modifier = -3,
    timeCost = 900,
    apply = tell("A key hangs behind the rain butt.", "Nothing but snails.", "hasKey"),
  },
}

local challenges, attempts = { { id = "gate", approaches = GATE }, { id = "spareKey", approaches = SPARE_KEY } }, {}
for _, goal in ipairs(challenges) do
  for _, approach in ipairs(goal.approaches) do
    attempts[#attempts + 1] = { profile = "wren", challenge = goal.id, approach = approach.id }
  end
end

local rpg = Challenge.define {
  skills = {
    { id = "lockwork", attribute = "dx", difficulty = 1, defaultPenalty = -5 },
    { id = "haggling", attribute = "iq", difficulty = 0, defaultPenalty = -4 },
  },
  profiles = {
    {
      id = "wren",
      st = 9,
      dx = 12,
      iq = 11,
      skills = { { skill = "lockwork", points = 2 }, { skill = "haggling", points = 1 } },
    },
    { id = "keeper", will = 12 },
  },
  challenges = challenges,
  attempts = attempts,
}

return { rpg = rpg, slices = { rpg.slice, slice } }
