-- The hero's levels. Even ones bring brawn, and odd ones skill.
local Level = require "game.rules.level"
local Skills = require "talus.rules.skills"
local talus = require "talus"

local HERO, World = Level.HERO, talus.world.actions
local HEALED_BY_A_LEVEL, TRAINED_SKILLS = 8, { "melee", "slinging" }

local logLevel = talus.log.writer("{{who}} reaches level {{level}}, and gains {{gain}}", { badges = { "good" } })

local Advancement = {}

---@param state table
---@return integer? experience Nil at the last level.
function Advancement.nextAt(state)
  return (talus.content.of(state):find "advancement" or {})[state.world.entities[HERO].level]
end

---@param dispatch talus.Dispatch
---@param state table
local function gainLevel(dispatch, state)
  local hero = state.world.entities[HERO]
  local level = hero.level + 1
  dispatch(World.setLevel(HERO, level))
  if level % 2 == 0 then
    logLevel(hero.name, level, "brawn")
    dispatch(World.setAttribute(HERO, "brawn", hero.attr.brawn + 1))
  else
    logLevel(hero.name, level, "skill")
    for _, skill in ipairs(TRAINED_SKILLS) do
      dispatch(Skills.actions.setRank(HERO, skill, (Skills.selectors.rank(state, HERO, skill) or 0) + 1))
    end
  end
  dispatch(talus.dsl.actions.apply { { op = "heal", target = HERO, amount = HEALED_BY_A_LEVEL } })
end

---Gives every level that the hero's experience has earned.
---@param dispatch talus.Dispatch
---@param state table
function Advancement.catchUp(dispatch, state)
  while state.game.experience >= (Advancement.nextAt(state) or math.huge) do
    gainLevel(dispatch, state)
  end
end

return Advancement
