-- How long does the gate hold Wren up, and is it worth looking for the key first?
--
--   talus sim content/tollhouse/scenario.lua --set searchFirst=true
local adventure = require "adventure"
local talus = require "talus"

local rpg = adventure.rpg

return {
  params = { searchFirst = false },

  setup = function() return talus.createStore { slices = adventure.slices } end,

  trial = function(store, params)
    if params.searchFirst then store:dispatch(rpg.actions.resolve("wren", "spareKey", "search")) end
    for _, approach in ipairs { "key", "force", "pick", "bargain", "wait" } do
      if store:dispatch(rpg.actions.resolve("wren", "gate", approach)).achieved then
        return { minutes = rpg.selectors.seconds(store:getState()) / 60, way = approach }
      end
    end
    error "waiting can't fail"
  end,
}
