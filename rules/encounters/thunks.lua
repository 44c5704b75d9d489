local Turns = require "talus.rules.turns"
local act = require "talus.rules.encounters.acting"
local internal = require "talus.rules.encounters.internal_types"
local members = require "talus.rules.encounters.members"
local placing = require "talus.rules.encounters.placing"
local programs = require "talus.rules.encounters.programs"
local selectors = require "talus.rules.encounters.selectors"
local talus = require "talus"
local types = require "talus.rules.encounters.types"

local validateOptions = talus.validator({
  type = "record",
  fields = { { name = "players", type = "list", of = { type = "id", section = "sides", noun = "side" } } },
}, "invalid_action")

---@type fun(state: table, entry: table): table<string, true> By id.
local sidesOf = talus.content.memo(function(_, entry)
  local sides = {}
  for _, side in ipairs(entry.sides) do
    sides[side.id] = true
  end
  return sides
end)

---@param fight Encounters.State
---@return boolean
local function isRunning(fight) return fight.id ~= nil and fight.winner == nil end

---@type talus.Reaction
local function start(dispatch, getState, action)
  local state, players = getState(), {}
  local entry = talus.content.get(state, "talus:encounters", action.encounter)
  local options = validateOptions(action.options or {}, "action.options", { sides = sidesOf(state, entry) })
  talus.sliceOf(state, "abilities")
  talus.sliceOf(state, "turns")
  if isRunning(state.encounter) then
    talus.raise(
      "invalid_action",
      ("the encounter %s is not over; play it out, or stop it"):format(talus.describe(state.encounter.id))
    )
  end
  for _, side in talus.ipairs(options.players or {}) do
    players[side] = true
  end
  local entrants = members.bringIn(dispatch, state, entry)
  dispatch(Turns.actions.stop())
  dispatch { type = internal.SET, id = entry.id, players = players, entrants = entrants }
end

---@param extent? "turn"|"round"
---@return talus.Reaction
local function playing(extent)
  local programOf = programs.playing(extent)
  return function(dispatch, getState)
    local state = getState()
    local entry = selectors.current(state)
    if not entry then
      return talus.raise("invalid_action", "no encounter has started; dispatch Encounters.actions.start(id)")
    end
    local _, winner = dispatch(talus.dsl.actions.run(programOf(state, entry)))
    return winner
  end
end

---One who is summoned to a side takes turns with it, if the map has room.
---@type talus.Reaction
local function admit(dispatch, getState, action)
  local state = getState()
  local fight, entity = state.encounter, state.world.entities[action.id]
  local entry = isRunning(fight) and selectors.current(state)
  if not (entry and entity and sidesOf(state, entry)[entity.side]) then return end
  for _, side in ipairs(entry.sides) do
    if entry.map and side.id == entity.side and not placing.admit(dispatch, state, entry, side, action.id) then
      return dispatch(talus.world.actions.despawn(action.id))
    end
  end
  dispatch(fight.entrants and { type = internal.ENTER, id = action.id } or Turns.actions.join(action.id))
end

return {
  [types.START] = start,
  [types.STOP] = function(dispatch)
    dispatch { type = internal.SET }
    dispatch(Turns.actions.stop())
  end,
  [types.PLAY_TURN] = playing "turn",
  [types.PLAY_ROUND] = playing "round",
  [types.PLAY] = playing(),
  [internal.ACT] = act,
  ["world/spawn"] = admit,
}
