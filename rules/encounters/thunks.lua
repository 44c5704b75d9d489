local Turns = require "talus.rules.turns"
local act = require "talus.rules.encounters.acting"
local internal = require "talus.rules.encounters.internal_types"
local members = require "talus.rules.encounters.members"
local placing = require "talus.rules.encounters.placing"
local programs = require "talus.rules.encounters.programs"
local selectors = require "talus.rules.encounters.selectors"
local talus = require "talus"
local types = require "talus.rules.encounters.types"

local emit, resolve = talus.actions.emit, talus.actions.resolve
local logWin, logDraw = talus.log.writer "Victory for {{side}}", talus.log.writer "The fight is a draw"

local validateOptions = talus.validator({
  type = "record",
  fields = { { name = "players", type = "list", of = { type = "id", section = "sides", noun = "side" } } },
}, "invalid_action")

---@type fun(state: table, entry: table): table<string, string> The name of each side, by its id.
local sidesOf = talus.content.memo(function(_, entry)
  local names = {}
  for _, side in ipairs(entry.sides) do
    names[side.id] = side.name or side.id
  end
  return names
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

---@param dispatch talus.Dispatch
---@param state table
---@param entry table
local function begin(dispatch, state, entry)
  local entities, ids = state.world.entities, {}
  for _, id in talus.ipairs(state.encounter.entrants) do
    if entities[id] then ids[#ids + 1] = id end
  end
  dispatch { type = internal.BEGIN }
  dispatch(Turns.actions.start(entry.order, ids))
  dispatch(resolve(emit(types.STARTED, { encounter = entry.id })))
end

---@param sides table[]
---@param flags boolean[]
---@return integer count Of the sides whose flag is true.
---@return string? last
local function count(sides, flags)
  local found, last = 0, nil
  for i, side in ipairs(sides) do
    if flags[i] then
      found, last = found + 1, side.id
    end
  end
  return found, last
end

---@param state table
---@param entry table
---@return string? winner A side, or "draw"; nil if it goes on.
local function verdictOf(state, entry)
  local standings = programs.standings(state, entry):evaluate(nil, state)
  local winners, winner = count(entry.sides, standings[1])
  if winners > 0 then return winners == 1 and winner or "draw" end
  local standing, last = count(entry.sides, standings[2])
  if standing < 2 then return last or "draw" end
  return not state.turns.isInRound and state.turns.round >= entry.maxRounds and "draw" or nil
end

---@param dispatch talus.Dispatch
---@param state table
---@param entry table
---@param winner string
local function conclude(dispatch, state, entry, winner)
  dispatch { type = internal.SET, id = entry.id, winner = winner, rounds = state.turns.round }
  dispatch(Turns.actions.stop())
  if winner == "draw" then
    logDraw()
  else
    logWin(sidesOf(state, entry)[winner])
  end
  dispatch(resolve(emit(types.ENDED, { encounter = entry.id, winner = winner })))
end

---@param extent "turn"|"round"|"all"
---@return talus.Reaction
local function playing(extent)
  return function(dispatch, getState)
    local state = getState()
    local entry, fight = selectors.current(state), state.encounter
    if not entry then
      return talus.raise("invalid_action", "no encounter has started; dispatch Encounters.actions.start(id)")
    end
    if fight.entrants then begin(dispatch, state, entry) end
    dispatch(talus.dsl.actions.run(programs.play(state, entry)[extent]))
    -- A reaction may have stopped it, or started another.
    if fight.playing ~= entry.id then return fight.winner end
    local winner = verdictOf(state, entry)
    if winner then conclude(dispatch, state, entry, winner) end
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
  [types.PLAY] = playing "all",
  [internal.ACT] = act,
  ["world/spawn"] = admit,
}
