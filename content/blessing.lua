-- Is a small blessing that lasts worth more than a large one that is soon used up? A climber needs
-- three holds, and falls at the third slip.
--
--   talus sim content/blessing.lua --set amount=3 --set uses=1
local Modifiers = require "talus.rules.modifiers"
local Skills = require "talus.rules.skills"
local talus = require "talus"

local SHAKEN = Modifiers.actions.add("climber", { id = "shaken", amount = -1, uses = 1 })
local REACH = Skills.actions.skillCheck({ actor = "climber", skill = "climbing" }, nil, SHAKEN)

return {
  params = { rank = 1, amount = 1, uses = 3 },

  setup = function(params)
    local store = talus.createStore { slices = { Skills.slice, Modifiers.slice } }
    store:dispatch(Skills.actions.setRank("climber", "climbing", params.rank))
    store:dispatch(Modifiers.actions.add("climber", { id = "blessed", amount = params.amount, uses = params.uses }))
    return store
  end,

  trial = function(store)
    local holds, slips = 0, 0
    while holds < 3 and slips < 3 do
      if store:dispatch(REACH).success then
        holds = holds + 1
      else
        slips = slips + 1
      end
    end
    return { reachesTop = holds == 3, slips = slips }
  end,
}
