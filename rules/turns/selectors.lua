local talus = require "talus"
local time = require "talus.rules.turns.time"

local selectors = {}

---Returns the id of the creature whose turn is open, or nil.
---@param state table
---@return string? id Whose turn is open.
function selectors.current(state) return talus.sliceOf(state, "turns").current end

---Returns the number of the round, and whether it is still running.
---@param state table
---@return integer round From 1; or 0, before the first.
---@return boolean isRunning False once that round has ended.
function selectors.round(state)
  local turns = talus.sliceOf(state, "turns")
  return turns.round, turns.isInRound
end

---The living creatures that are waiting, in the order of their next turns.
---@param state table
---@return string[]
function selectors.waiting(state)
  local turns, ids = talus.sliceOf(state, "turns"), {}
  local priorities = talus.toTable(turns.queue)
  for id, priority in talus.pairs(priorities) do
    if id ~= turns.current and priority[1] < time.NEVER and talus.world.selectors.living(state, id) then
      ids[#ids + 1] = id
    end
  end
  talus.sort(ids, function(one, other)
    local a, b = priorities[one], priorities[other]
    local i = a[1] ~= b[1] and 1 or a[2] ~= b[2] and 2 or 3
    return a[i] < b[i]
  end)
  return ids
end

return selectors
