-- A scenario whose trials do nothing, which leaves the runner's own work: reset, reseed, three metrics.
local talus = require "talus"

return {
  params = { entities = 10 },
  setup = function(params)
    local entities = {}
    for i = 1, params.entities do
      entities["e" .. i] = { hp = 10, name = "entity " .. i }
    end
    return talus.createStore { slices = { { name = "entities", initial = entities } } }
  end,
  trial = function() return { won = true, rounds = 7, ending = "fled" } end,
}
