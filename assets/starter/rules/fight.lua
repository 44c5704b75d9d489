-- A round of a fight: the hero attacks, and then the imp, if it still can.
local Abilities = require "talus.rules.abilities"
local Skills = require "talus.rules.skills"
local talus = require "talus"

local Fight = {}

---The ability lands if 2d6 plus the attacker's melee comes to 8.
---@param actor string
---@param ability string
---@param target string
---@return talus.Action
function Fight.attack(actor, ability, target)
  local check = Skills.actions.skillCheck { actor = actor, skill = "melee" }
  return Abilities.actions.use(actor, ability, target, { check = check })
end

---@param state table
---@return "hero"|"imp"|nil
function Fight.winner(state)
  local entities = state.world.entities
  return not entities.imp.alive and "hero" or not entities.hero.alive and "imp" or nil
end

Fight.slice = talus.slice {
  name = "fight",
  thunks = {
    ["fight/round"] = function(dispatch)
      dispatch(Fight.attack("hero", "slash", "imp"))
      dispatch(Fight.attack("imp", "claw", "hero")) -- The dead are refused.
      dispatch(talus.actions.tick())
    end,
  },
}

---A store in which the fight is about to begin.
---@param skill? integer The hero's; 1.
---@return talus.Store
function Fight.new(skill)
  local store = talus.createStore {
    content = talus.content.load "content",
    slices = { Abilities.slice, Skills.slice, Fight.slice },
  }
  local spawn = talus.world.actions.spawn
  store:dispatch(spawn { id = "hero", name = "The hero", skills = { melee = skill or 1 }, abilities = { "slash" } })
  store:dispatch(spawn { id = "imp", from = "imp" })
  return store
end

return Fight
