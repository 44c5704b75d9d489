local talus = require "talus"

local B = talus.dsl.build

local COUNT = talus.dsl.expression(B.length(B.select("all", { side = B.ref "side" })))

local selectors = {}

---Returns the pack's entry for the current encounter; nil if none has started.
---@param state table
---@return table? entry Of the one that is running, or that last ran.
function selectors.current(state)
  local id = talus.sliceOf(state, "encounter").id
  return id and talus.content.get(state, "talus:encounters", id)
end

---Returns who has won the encounter.
---@param state table
---@return string? winner A side, or "draw"; nil until it is over.
function selectors.winner(state) return talus.sliceOf(state, "encounter").winner end

---Returns the encounter's `winner`, its `rounds`, and its `survivors` by side.
---@param state table
---@return Encounters.Outcome? outcome As things stand; nil if none has started.
function selectors.outcome(state)
  local entry, survivors = selectors.current(state), {}
  if not entry then return nil end
  for _, side in ipairs(entry.sides) do
    survivors[side.id] = COUNT:evaluate({ side = side.id }, state)
  end
  local fight = state.encounter
  return { winner = fight.winner, rounds = fight.rounds or talus.sliceOf(state, "turns").round, survivors = survivors }
end

return selectors
