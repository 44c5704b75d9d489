-- A profile as it is now: its definition, under whatever play has changed.
local ranges = require "talus.rules.challenge.ranges"
local slice = require "talus.rules.challenge.slice"

local USUAL_SCORE, MOST_UNTRAINED = 10, 20
-- Until it is given a value of its own.
local FOLLOWS = { will = "iq", perception = "iq", maxHP = "st", maxEnergy = "ht" }

---@param points integer One or more.
---@return integer
local function trainingBonus(points) return points < 2 and 0 or points < 4 and 1 or 1 + math.floor(points / 4) end

---@param defined Challenge.Definitions
---@return Challenge.Sheets
return function(defined)
  ---@class Challenge.Sheets
  local sheets = {}

  ---@param state table
  ---@param id any
  ---@param field string
  ---@return any value Nil unless it has one of its own.
  function sheets.own(state, id, field)
    local profile = ranges.find(defined.profiles, "profile", id)
    return slice.read(state, "profiles", id)[field] or profile[field]
  end

  ---@param state table
  ---@param id any
  ---@param field string An attribute, `maxHP` or `maxEnergy`.
  ---@return integer
  function sheets.score(state, id, field)
    return sheets.own(state, id, field) or FOLLOWS[field] and sheets.score(state, id, FOLLOWS[field]) or USUAL_SCORE
  end

  ---@param state table
  ---@param id any
  ---@return integer
  function sheets.energy(state, id)
    local most = sheets.score(state, id, "maxEnergy")
    return math.min(sheets.own(state, id, "energy") or most, most)
  end

  ---@param state table
  ---@param id any
  ---@param skill string
  ---@return integer
  function sheets.points(state, id, skill)
    local profile = ranges.find(defined.profiles, "profile", id)
    return slice.read(state, "profiles", id, "points")[skill] or profile.points[skill] or 0
  end

  ---@param state table
  ---@param id any
  ---@param skillId any
  ---@param attributeScore? integer In place of the profile's.
  ---@return integer? score Nil where training is required.
  function sheets.skillScore(state, id, skillId, attributeScore)
    local skill = ranges.find(defined.skills, "skill", skillId)
    local score, points = attributeScore or sheets.score(state, id, skill.attribute), sheets.points(state, id, skillId)
    if points > 0 then return score - skill.difficulty + trainingBonus(points) end
    return skill.defaultPenalty and math.min(score, MOST_UNTRAINED) + skill.defaultPenalty
  end

  ---@param id string
  ---@param fields table
  ---@return talus.Action
  function sheets.change(id, fields) return slice.change({ "profiles", id }, fields) end

  ---@param state table
  ---@param id any
  ---@return { completed: boolean, revision: integer }
  function sheets.goal(state, id)
    local goal = ranges.find(defined.challenges, "challenge", id)
    local now = slice.read(state, "goals", id)
    return { completed = now.completed or goal.completed or false, revision = now.revision or goal.revision or 0 }
  end

  return sheets
end
