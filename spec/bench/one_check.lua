-- A scenario whose trials are short, so that the runner's own costs show.
local Skills = require "talus.rules.skills"
local talus = require "talus"

local function spread() return talus.random.int(1, 1e9) / 1000 end

return {
  params = { bonus = 1 },
  setup = function() return talus.createStore() end,
  trial = function(store, params)
    local result = store:dispatch(Skills.actions.taskCheck { params.bonus })
    return { hit = result.success, spread = store:dispatch(spread), margin = result.margin > 2 and "wide" or "narrow" }
  end,
}
