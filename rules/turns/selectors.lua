local talus = require "talus"

local selectors = {}

---@param state table
---@return string? id Whose turn is open.
function selectors.current(state) return talus.sliceOf(state, "turns").current end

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
  local members, ids = talus.sliceOf(state, "turns").members, {}
  for id, member in talus.pairs(members) do
    if member.at and talus.world.selectors.living(state, id) then ids[#ids + 1] = id end
  end
  talus.sort(ids, function(one, other)
    local a, b = members[one], members[other]
    if a.at ~= b.at then return a.at < b.at end
    if a.initiative ~= b.initiative then return a.initiative > b.initiative end
    return a.position < b.position
  end)
  return ids
end

return selectors
