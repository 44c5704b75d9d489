-- A small deck fight. Each round a troll winds up a blow. The hero sees how hard, draws two cards, plays one, and
-- discards both. The deck is whole again when it runs out.
--
--   talus sim content/deck_fight.lua --sweep policy.hero=random,greedy,search:200,best --trials 200
--   talus solve content/deck_fight.lua
local talus = require "talus"

local CARDS = {
  { name = "slash", copies = 3, damage = 3 },
  { name = "guard", copies = 2, damage = 1, block = 5 },
  { name = "lunge", copies = 2, damage = 5, block = -2 },
  { name = "taunt", copies = 1, damage = 0, block = 1 },
}
local BLOWS = { 1, 3, 5 }

local byName = {}
for _, card in ipairs(CARDS) do
  byName[card.name] = card
end

-- The pile is a count of each card, and has no order. So the state holds no secret for a bot or the solver to read.
local function fullPile()
  local pile = {}
  for _, card in ipairs(CARDS) do
    pile[#pile + 1] = { name = card.name, weight = card.copies }
  end
  return pile
end

local function draw(dispatch, fight)
  local name = talus.random.weighted(fight.pile).name
  dispatch { type = "fight/draw", name = name }
  return name
end

local function round(dispatch, getState)
  local fight, blow = getState().fight, talus.random.pick(BLOWS)
  local hand = { draw(dispatch, fight), draw(dispatch, fight) }
  local card = byName[talus.choose("hero", hand, { name = "card", data = { blow = blow } })]
  dispatch { type = "fight/wound", who = "troll", amount = card.damage }
  if fight.troll > 0 then dispatch { type = "fight/wound", who = "hero", amount = blow - (card.block or 0) } end
end

local function takeFromPile(fight, action)
  local left = 0
  for _, stack in talus.ipairs(fight.pile) do
    if stack.name == action.name then stack.weight = stack.weight - 1 end
    left = left + stack.weight
  end
  if left == 0 then fight.pile = fullPile() end
end

local function wound(fight, action) fight[action.who] = math.max(0, fight[action.who] - math.max(0, action.amount)) end

return {
  params = { heroHp = 14, trollHp = 18 },

  setup = function(params)
    local fight = talus.slice {
      name = "fight",
      initial = { hero = params.heroHp, troll = params.trollHp, pile = fullPile() },
      on = { ["fight/draw"] = takeFromPile, ["fight/wound"] = wound },
      thunks = { ["fight/round"] = round },
    }
    return talus.createStore { slices = { fight } }
  end,

  goal = {
    action = { type = "fight/round" },
    repeatUntil = function(state) return state.fight.hero == 0 or state.fight.troll == 0 end,
    score = function(state) return state.fight.troll == 0 end,
    maximise = "hero",
  },

  policies = {
    greedy = function(question)
      local one, other = question.options[1], question.options[2]
      return byName[one].damage >= byName[other].damage and one or other
    end,
  },
}
