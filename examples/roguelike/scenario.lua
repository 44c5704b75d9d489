-- How often does a bot get out? Try: talus sim scenario.lua --trials 100
local Cellar = require "rules"
local talus = require "talus"

local MOST_TURNS = 400

---The bot looks only one turn ahead, so this tells it how well things stand.
---@param state table
---@return number
local function score(state)
  local hero = state.world.entities.hero
  if Cellar.ending(state) then return hero.alive and 1000 or -1000 end
  local map = assert(talus.world.selectors.map(state, hero.position[3]))
  local _, steps = talus.space.path(map.grid, hero.position, state.world.memory.stairs, map.costs)
  local total = 300 * hero.position[3] + hero.res.hp - steps
  for _, id in ipairs(talus.world.selectors.with(state, "perFloor")) do
    local monster = talus.world.selectors.living(state, id)
    total = total - (monster and monster.res.hp or 0)
  end
  return total
end

local function isOver(state) return Cellar.ending(state) or state.clock.turn >= MOST_TURNS end
local goal = { action = Cellar.TURN, repeatUntil = isOver, score = score, maximise = "hero" }

return {
  setup = function()
    local store = Cellar.createStore(talus.content.load "content")
    store:setPolicy("hero", talus.policies.search(goal, { iterations = 30, rounds = 1 }))
    return store
  end,
  goal = goal,
  trial = function(store, _, play)
    store:dispatch { type = "cellar/start" }
    play()
    return { ending = Cellar.ending(store:getState()) or "lost in the dark", turns = store:getState().clock.turn }
  end,
}
