local Turns = require "talus.rules.turns"
local act = require "talus.rules.encounters.acting"
local internal = require "talus.rules.encounters.internal_types"
local members = require "talus.rules.encounters.members"
local selectors = require "talus.rules.encounters.selectors"
local talus = require "talus"
local types = require "talus.rules.encounters.types"
local verdictOf = require "talus.rules.encounters.verdict"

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
  local entrants = members.bringIn(dispatch, state, entry.sides)
  dispatch(Turns.actions.stop())
  dispatch { type = internal.SET, id = entry.id, players = players, entrants = entrants }
end

---@param dispatch talus.Dispatch
---@param state table
---@param entry table
local function begin(dispatch, state, entry)
  local fight, ids = state.encounter, {}
  for _, id in talus.ipairs(fight.entrants) do
    if state.world.entities[id] then ids[#ids + 1] = id end
  end
  dispatch { type = internal.SET, id = entry.id, players = talus.toTable(fight.players) }
  dispatch(Turns.actions.start(entry.order, ids))
  dispatch(resolve(emit(types.STARTED, { encounter = entry.id })))
end

---Ends it, if it is decided or has reached its cap.
---@param dispatch talus.Dispatch
---@param state table
---@param entry table
---@return boolean isOver
local function judge(dispatch, state, entry)
  if not isRunning(state.encounter) then return true end
  local turns = state.turns
  local winner = verdictOf(state) or not turns.isInRound and turns.round >= entry.maxRounds and "draw"
  if not winner then return false end
  dispatch { type = internal.SET, id = entry.id, winner = winner, rounds = turns.round }
  dispatch(Turns.actions.stop())
  if winner == "draw" then
    logDraw()
  else
    logWin(sidesOf(state, entry)[winner])
  end
  dispatch(resolve(emit(types.ENDED, { encounter = entry.id, winner = winner })))
  return true
end

---@param isEnough fun(hasActed: boolean, turns: Turns.State): boolean
---@return talus.Reaction
local function playUntil(isEnough)
  return function(dispatch, getState)
    local state = getState()
    local entry = selectors.current(state)
    if not entry then
      talus.raise("invalid_action", "no encounter has started; dispatch Encounters.actions.start(id)")
    end
    if state.encounter.entrants then begin(dispatch, state, entry) end
    local isOver = judge(dispatch, state, entry)
    while not isOver do
      local id = dispatch(Turns.actions.advance())
      isOver = judge(dispatch, state, entry)
      if id and not isOver then
        local cost = act(dispatch, state, id)
        if not judge(dispatch, state, entry) then dispatch(Turns.actions.finish(cost)) end
        isOver = judge(dispatch, state, entry)
      end
      if isEnough(id ~= nil, state.turns) then break end
    end
    return state.encounter.winner
  end
end

---One who is summoned to a side takes turns with it.
---@type talus.Reaction
local function admit(dispatch, getState, action)
  local state = getState()
  local fight, entity = state.encounter, state.world.entities[action.id]
  if not (isRunning(fight) and entity and sidesOf(state, selectors.current(state))[entity.side]) then return end
  dispatch(fight.entrants and { type = internal.ENTER, id = action.id } or Turns.actions.join(action.id))
end

return {
  [types.START] = start,
  [types.STOP] = function(dispatch)
    dispatch { type = internal.SET }
    dispatch(Turns.actions.stop())
  end,
  [types.PLAY_TURN] = playUntil(function(hasActed) return hasActed end),
  [types.PLAY_ROUND] = playUntil(function(_, turns) return not turns.isInRound end),
  [types.PLAY] = playUntil(function() return false end),
  ["world/spawn"] = admit,
}
