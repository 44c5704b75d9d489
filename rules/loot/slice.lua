-- The slice keeps nothing: what drops goes in the world's inventories.
local talus = require "talus"
local thunks = require "talus.rules.loot.thunks"

return talus.slice { name = "loot", thunks = thunks }
