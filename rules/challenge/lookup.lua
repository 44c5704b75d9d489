-- Looks up the present values of a profile or a goal: what play has changed, or else what was defined.
local records = require "talus.rules.challenge.records"
local slice = require "talus.rules.challenge.slice"

local USUAL_SCORE, MOST_UNTRAINED = 10, 20
-- Each of these scores equals another until it is given a value of its own.
local FOLLOWS = { will = "iq", perception = "iq", maxHP = "st", maxEnergy = "ht" }

---@param points integer One or more.
---@return integer
local function trainingBonus(points) return points < 2 and 0 or points < 4 and 1 or 1 + math.floor(points / 4) end

---@param defined Challenge.Definitions
---@return Challenge.Lookup
return function(defined)
  ---@class Challenge.Lookup
  local lookup = {}

  ---@param state table
  ---@param id any
  ---@param field string
  ---@return any value Nil unless it has one of its own.
  function lookup.own(state, id, field)
    local profile = records.find(defined.profiles, "profile", id)
    return slice.read(state, "profiles", id)[field] or profile[field]
  end

  ---@param state table
  ---@param id any
  ---@param field string An attribute, `maxHP` or `maxEnergy`.
  ---@return integer
  function lookup.score(state, id, field)
    return lookup.own(state, id, field) or FOLLOWS[field] and lookup.score(state, id, FOLLOWS[field]) or USUAL_SCORE
  end

  ---@param state table
  ---@param id any
  ---@return integer
  function lookup.energy(state, id)
    local most = lookup.score(state, id, "maxEnergy")
    return math.min(lookup.own(state, id, "energy") or most, most)
  end

  ---@param state table
  ---@param id any
  ---@param skill string
  ---@return integer
  function lookup.points(state, id, skill)
    local profile = records.find(defined.profiles, "profile", id)
    return slice.read(state, "profiles", id, "points")[skill] or profile.points[skill] or 0
  end

  ---@param state table
  ---@param id any
  ---@param skillId any
  ---@param attributeScore? integer In place of the profile's.
  ---@return integer? score Nil where training is required.
  function lookup.skillScore(state, id, skillId, attributeScore)
    local skill = records.find(defined.skills, "skill", skillId)
    local score, points = attributeScore or lookup.score(state, id, skill.attribute), lookup.points(state, id, skillId)
    if points > 0 then return score - skill.difficulty + trainingBonus(points) end
    return skill.defaultPenalty and math.min(score, MOST_UNTRAINED) + skill.defaultPenalty
  end

  ---@param state table
  ---@param id any
  ---@return { completed: boolean, revision: integer }
  function lookup.goal(state, id)
    local goal = records.find(defined.challenges, "challenge", id)
    local now = slice.read(state, "goals", id)
    return { completed = now.completed or goal.completed or false, revision = now.revision or goal.revision or 0 }
  end

  return lookup
end
