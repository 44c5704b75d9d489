-- The last scene, which is a story and not a fight.
local Level = require "game.rules.level"
local Narrative = require "talus.rules.narrative"
local talus = require "talus"

local story, HERO = Narrative.inContent, Level.HERO

local Finale = { story = story }

---@param state table
---@param intention table
---@return boolean
local function hasAdvantage(state, intention)
  local lore = intention.extra and intention.extra.lore
  return lore and state.world.lore[lore] == true or #talus.keys(state.narrative.scene.setbacks) > 0
end

---Those that could still change anything.
---@param state table
---@return table[]
local function openIntentions(state)
  local list = {}
  for _, intention in ipairs(story.selectors.intentions(state)) do
    if not state.narrative.scene.achieved[intention.id] then list[#list + 1] = intention end
  end
  return list
end

---@param state table
---@param intention table
---@return talus.Action
local function attemptOf(state, intention)
  return story.actions.attempt(HERO, intention.id, { advantage = hasAdvantage(state, intention) })
end

---@alias game.Choice { id: string, name: string, hasAdvantage: boolean, p: table<string, number> }

---Each intention, with the exact odds of its outcomes.
---@param store talus.Store
---@return game.Choice[]
function Finale.choices(store)
  local state, list = store:getState(), {}
  for i, intention in ipairs(openIntentions(state)) do
    list[i] = {
      id = intention.id,
      name = intention.name or intention.id,
      hasAdvantage = hasAdvantage(state, intention),
      p = store:odds(attemptOf(state, intention), function(_, result) return result.outcome end).p,
    }
  end
  return list
end

---@param dispatch talus.Dispatch
---@param state table
---@param id string
---@return boolean, string?, string?
function Finale.attempt(dispatch, state, id)
  for _, intention in ipairs(state.game.status == "scene" and openIntentions(state) or {}) do
    if intention.id == id then
      dispatch(attemptOf(state, intention))
      if not state.narrative.scene then
        dispatch { type = "game/end", status = "won" }
      elseif story.selectors.character(state, HERO).hp == 0 then
        dispatch { type = "game/end", status = "lost", cause = "the water" }
      end
      return true
    end
  end
  return false, "no_intention", "That can't be tried now"
end

return Finale
