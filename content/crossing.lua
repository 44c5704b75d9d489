-- Which way across the river is kindest? Tam keeps to one intention until the scene ends.
--
--   talus sim content/crossing.lua --set intention=haul
--   talus sim content/crossing.lua --set lureFirst=true
local Narrative = require "talus.rules.narrative"
local talus = require "talus"

local folder = debug.getinfo(1, "S").source:match "^@(.-)[^/]*$"
local story = Narrative.define(talus.dsl.extend({ sections = Narrative.sections }).content.load(folder .. "ferry"))

return {
  params = { intention = "drift", lureFirst = false },

  setup = function()
    local store = talus.createStore { slices = { story.slice } }
    store:dispatch(story.actions.begin "crossing")
    return store
  end,

  trial = function(store, params)
    local narrative, attempts = store:getState().narrative, 0
    local tam = narrative.characters.tam
    if params.lureFirst then store:dispatch(story.actions.attempt("tam", "lure")) end
    local footing =
      { advantage = narrative.scene.setbacks["lured from the channel"], disadvantage = tam.conditions.chilled }
    while narrative.scene and tam.hp > 0 do
      store:dispatch(story.actions.attempt("tam", params.intention, footing))
      attempts = attempts + 1
    end
    return {
      crossed = not narrative.scene,
      attempts = attempts,
      hp = tam.hp,
      weirBreaks = narrative.threats.broken_weir == "open",
    }
  end,
}
