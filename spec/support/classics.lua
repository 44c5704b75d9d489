-- Games whose odds are known, written so that they can be solved.
local talus = require "talus"

local define, dice = talus.random.define, talus.dice "(@n)d6"

local classics = {}

--- Returns a store, and the arguments of its `odds` that the attacker wins.
function classics.risk(armies)
  local clash = define(function(attackers, defenders)
    local attack, defence, lost = dice:sorted { n = attackers }, dice:sorted { n = defenders }, 0
    for i = 1, math.min(attackers, defenders) do
      lost = lost + (attack[i] <= defence[i] and 1 or 0)
    end
    return lost, math.min(attackers, defenders) - lost
  end)
  local function lose(war, action)
    war.attack, war.defence = war.attack - action.attack, war.defence - action.defence
  end
  local slice = { name = "war", initial = { attack = armies, defence = armies }, on = { lose = lose } }
  local function round(dispatch, getState)
    local war = getState().war
    local attack, defence = clash(math.min(3, war.attack), math.min(2, war.defence))
    dispatch { type = "lose", attack = attack, defence = defence }
  end
  local function isWon(state) return state.war.defence == 0 end
  local options = { repeatUntil = function(state) return isWon(state) or state.war.attack == 0 end }
  return talus.createStore { slices = { slice } }, round, isWon, options
end

local mostAlike = define(function(kept)
  local counts, most = { kept, 0, 0, 0, 0, 0 }, kept
  for _, face in ipairs(dice:sorted { n = 5 - kept }) do
    counts[face] = counts[face] + 1
    most = math.max(most, counts[face])
  end
  return most
end)

function classics.fiveOfAKind() return mostAlike(mostAlike(mostAlike(0))) == 5 end

local makesPoint
makesPoint = define(function(point)
  local roll = dice { n = 2 }
  if roll == point or roll == 7 then return roll == point end
  return makesPoint(point)
end)

function classics.craps()
  local roll = dice { n = 2 }
  if roll == 7 or roll == 11 then return true end
  return roll > 3 and roll < 12 and makesPoint(roll)
end

--- Returns a store, and the arguments of its `odds` of the steps that a walk takes past that length.
function classics.walk(length)
  local slice = { name = "walk", initial = { at = 0 }, on = { step = function(walk, a) walk.at = walk.at + a.by end } }
  return talus.createStore { slices = { slice } },
    function(dispatch) dispatch { type = "step", by = talus.random.int(1, 2) } end,
    function(state) return state.walk.at - length end,
    { repeatUntil = function(state) return state.walk.at >= length end }
end

return classics
