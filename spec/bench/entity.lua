-- Resident bytes for each entity of a pack, in a world of many.
-- Usage: lua5.4 entity.lua PACK, with Talus on the search paths.
local talus = require "talus"

local COUNT = 100000

local function residentBytes()
  collectgarbage()
  local file = assert(io.open "/proc/self/status")
  local kilobytes = file:read("*a"):match "VmRSS:%s*(%d+)"
  file:close()
  return kilobytes * 1024
end

local store = talus.createStore { content = talus.content.load(arg[1]) }
local before = residentBytes()
for i = 1, COUNT do
  store:dispatch(talus.world.actions.spawn { id = "e" .. i, from = "brine_crab" })
end
local bytes = (residentBytes() - before) / COUNT
assert(store:getState().world.entities["e" .. COUNT].res.hp == 10)
print(("entity %.0f bytes"):format(bytes))
