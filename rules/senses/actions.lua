local types = require "talus.rules.senses.types"

local actions = {}

---Has an entity keep what it sees from now on. For one that does already, it changes the radius.
---@param id string
---@param radius integer|string Or the id of a derived stat that gives it.
---@return talus.Action
function actions.watch(id, radius) return { type = types.WATCH, id = id, radius = radius } end

---Stops an entity from being a watcher, and drops all that it remembers.
---@param id string
---@return talus.Action
function actions.unwatch(id) return { type = types.UNWATCH, id = id } end

---Has a watcher look at once. Every watcher also looks when a transaction ends.
---@param id string
---@return talus.Action
function actions.look(id) return { type = types.LOOK, id = id } end

---Has a watcher remember every cell of the map that it is on.
---@param id string
---@return talus.Action
function actions.reveal(id) return { type = types.REVEAL, id = id } end

return actions
