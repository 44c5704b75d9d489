-- What happens when the hero comes to a cell, on foot or not.
local Level = require "game.rules.level"
local Loot = require "talus.rules.loot"
local Skills = require "talus.rules.skills"
local Traps = require "talus.rules.traps"
local talus = require "talus"

local HERO, entry = Level.HERO, talus.content.entry

local logFound = talus.log.writer "{{who}} notices {{what}}"

---Each trap gets one look, from the next square.
---@param dispatch talus.Dispatch
---@param state table
local function search(dispatch, state)
  for cell, trap in talus.pairs(state.level.traps) do
    if trap.isFound == nil and Level.distance(state, cell) == 1 then
      local isFound = dispatch(Skills.actions.skillCheck { actor = HERO, skill = "surveying" }).success
      dispatch { type = "level/search", cell = cell, isFound = isFound }
      if isFound then
        logFound(state.world.entities[HERO].name, (entry(state, "traps", trap.id) or {}).name or "a trap")
      end
    end
  end
end

---@param dispatch talus.Dispatch
---@param state table
---@param cell integer
return function(dispatch, state, cell)
  local find, trap = state.level.finds[cell], state.level.traps[cell]
  if find and entry(state, "lootTables", find) then dispatch(Loot.actions.roll(find, HERO)) end
  if trap and entry(state, "traps", trap.id) then dispatch(Traps.actions.trigger(trap.id, HERO)) end
  if find or trap then dispatch { type = "level/clear", cell = cell } end
  search(dispatch, state)
end
