-- An encounter as linked programs, so that the creatures with behaviours fight it out in the core.
local Abilities = require "talus.rules.abilities"
local Turns = require "talus.rules.turns"
local internal = require "talus.rules.encounters.internal_types"
local talus = require "talus"
local types = require "talus.rules.encounters.types"

local B = talus.dsl.build

-- Each turn goes through the monsters that are linked in until it finds its own. Any other is played from Lua.
local MOST_LINKED = 32

local IS_IN_ROUND, ROUND = B.test(B.ref { "turns", "isInRound" }), B.ref { "turns", "round" }

local programs = {}

---@param key string
---@param value any
---@return table
local function put(key, value) return { put = { ["in"] = B.ref { "encounter" }, key = key, value = value } } end

---@param pack talus.Pack
---@param monster string
---@param call talus.Call
---@return table
local function behave(pack, monster, call)
  return Abilities.link(
    pack,
    monster,
    call,
    function(turns) return turns ~= 1 and call(Turns.programs.setCost, { cost = turns }) or nil end
  )
end

---The turn of `actor`, who is of that monster.
---@type fun(state: table, monster: table): talus.Program
programs.turnOf = talus.content.memo(function(pack, monster)
  return talus.dsl.link("effects", function(call) return { behave(pack, monster.id, call) } end)
end)

---@param side table
---@return table
local function isStanding(side) return B.test(B.select("all", { side = side.id })) end

---@param entry table
---@return table predicate A reaction may have stopped it, or started another.
local function isPlaying(entry) return B.eq(B.ref({ "encounter", "playing" }, false), entry.id) end

---Whether no side has won, and two are standing.
---@param entry table
---@param call talus.Call
---@return table predicate
local function isUndecided(entry, call)
  local tests, standing = { isPlaying(entry) }, {}
  for i, side in ipairs(entry.sides) do
    tests[#tests + 1] = side.winsWhen and B.not_(call(side.winsWhen))
    standing[i] = entry.sides[3] and B.cond(isStanding(side), 1, 0) or isStanding(side)
  end
  tests[#tests + 1] = entry.sides[3] and B.gt({ add = standing }, 1) or { all = standing }
  return { all = tests }
end

---What `actor` does in its turn.
---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@return table[]
local function act(pack, entry, call)
  local inLua = { { dispatch = { object = { type = internal.ACT, id = B.ref "actor.id" } } } }
  local isPlayer = {}
  for i, side in ipairs(entry.sides) do
    isPlayer[i] = B.all(B.exists { "encounter", "players", side.id }, B.eq(B.ref "actor.side", side.id))
  end
  local hasPlayers = B.test(B.ref({ "encounter", "players" }, false))
  local choices, isLinked = { B.if_(B.all(hasPlayers, { any = isPlayer }), inLua) }, {}
  for _, side in ipairs(entry.sides) do
    for _, member in ipairs(side.members) do
      local monster = pack:get("monsters", member.monster)
      if monster.behaviour[1] and not isLinked[monster.id] and #choices <= MOST_LINKED then
        local turn = { call(programs.turnOf(pack, monster), { "actor" }) }
        choices[#choices + 1], isLinked[monster.id] = B.if_(B.eq(B.ref "from", monster.id), turn), true
      end
    end
  end
  choices[#choices + 1] = B.if_(true, inLua)
  return { B.let("from", B.ref({ "actor", "from" }, false), { { firstOf = choices } }) }
end

---@param event string
---@param data table
---@return table
local function announce(event, data) return { resolve = { { announce = { event = event, data = B.object(data) } } } } end

---Before the first turn, the entrants join the order.
---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@return table
local function begin(pack, entry, call)
  local entrants = { "encounter", "entrants" }
  local steps = B.steps(
    { put("playing", entry.id), put "entrants" },
    { call(Turns.programs.start(pack, entry.order), { "ids" }) },
    { announce(types.STARTED, { encounter = entry.id }) }
  )
  return B.if_(B.exists(entrants), { B.let("ids", B.ref(entrants), { steps }) })
end

---It ends the encounter with the `winner`, a side whose `name` is bound too, or "draw".
---@param entry table
---@return talus.Program
local function linkConclusion(entry)
  return talus.dsl.link("effects", function(call)
    local winner = B.ref "winner"
    local win = { log = { template = "Victory for {{side}}", data = { side = B.ref "name" } } }
    return {
      B.steps(
        { put("winner", winner), put("rounds", ROUND), put "playing", put "players" },
        { call(Turns.programs.stop) },
        { B.if_(B.eq(winner, "draw"), { { log = { template = "The fight is a draw" } } }, { win }) },
        { announce(types.ENDED, { encounter = entry.id, winner = winner }) },
        { { result = winner } }
      ),
    }
  end)
end

---Ends the encounter if it has been decided. The result is its winner.
---@param entry table
---@param call talus.Call
---@return table
local function judge(entry, call)
  local conclusion, wins, stands, winners, standing = linkConclusion(entry), {}, {}, {}, {}
  local function concludeIf(test, side)
    return B.if_(test, { call(conclusion, { winner = side.id, name = side.name or side.id }) })
  end
  for i, side in ipairs(entry.sides) do
    local hasWon = call(side.winsWhen) or false
    winners[i], standing[i] = B.cond(hasWon, 1, 0), B.cond(isStanding(side), 1, 0)
    wins[i], stands[i] = concludeIf(hasWon, side), concludeIf(isStanding(side), side)
  end
  local draw, won, left = { id = "draw" }, B.ref "won", B.ref "left"
  local isOutOfRounds = B.all(B.not_(IS_IN_ROUND), B.gte(ROUND, entry.maxRounds))
  local verdicts = {
    B.if_(B.eq(won, 1), { { firstOf = wins } }),
    B.if_(B.all(B.eq(won, 0), B.eq(left, 1)), { { firstOf = stands } }),
    concludeIf(B.any(B.gt(won, 1), B.eq(left, 0), isOutOfRounds), draw),
  }
  local judging = B.let("won", { add = winners }, { B.let("left", { add = standing }, { { firstOf = verdicts } }) })
  return B.if_(isPlaying(entry), { judging }, { { result = B.ref({ "encounter", "winner" }, talus.null) } })
end

---@param extent? "turn"|"round" Without one, it plays until the encounter is decided.
---@return fun(state: table, entry: table): talus.Program programOf Its result is the winner, once there is one.
function programs.playing(extent)
  return talus.content.memo(function(pack, entry)
    return talus.dsl.link("effects", function(call)
      local turns = {
        -- As programs of their own, these see no other bindings, and so find the slices sooner.
        ["while"] = call(talus.dsl.link("predicate", function(inner) return isUndecided(entry, inner) end)),
        ["do"] = { call(talus.dsl.link("effects", function(inner) return act(pack, entry, inner) end), { "actor" }) },
        ["until"] = extent,
        lastRound = entry.maxRounds,
      }
      return { B.steps({ begin(pack, entry, call) }, { { takeTurns = turns } }, { judge(entry, call) }) }
    end)
  end)
end

return programs
