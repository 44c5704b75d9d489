-- A scenario whose trials are short, so that the runner's own costs show.
local Skills = require "talus.rules.skills"
local talus = require "talus"

local function spread() return talus.random.int(1, 1e9) / 1000 end

return {
  setup = function() return talus.createStore() end,
  trial = function(store)
    local result = store:dispatch(Skills.actions.taskCheck { 1 })
    return { hit = result.success, spread = store:dispatch(spread), margin = result.margin > 2 and "wide" or "narrow" }
  end,
}
