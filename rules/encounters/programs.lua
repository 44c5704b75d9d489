-- An encounter as linked programs, so that the creatures with behaviours fight it out in the core.
local Abilities = require "talus.rules.abilities"
local Turns = require "talus.rules.turns"
local internal = require "talus.rules.encounters.internal_types"
local talus = require "talus"

local B = talus.dsl.build

-- Each turn goes through the monsters that are linked in until it finds its own. Any other is played from Lua.
local MOST_LINKED = 32

local HAS_TURN, IS_IN_ROUND = B.exists { "turns", "current" }, B.test(B.ref { "turns", "isInRound" })

local programs = {}

---@param turns any
---@return table
local function setCost(turns) return { put = { ["in"] = B.ref { "encounter" }, key = "cost", value = turns } } end

---@param pack talus.Pack
---@param monster string
---@param call talus.Call
---@return table
local function behave(pack, monster, call)
  return Abilities.link(pack, monster, call, function(turns) return turns ~= 1 and setCost(turns) or nil end)
end

---The turn of `actor`, who is of that monster.
---@type fun(state: table, monster: table): talus.Program
programs.turnOf = talus.content.memo(function(pack, monster)
  return talus.dsl.link("effects", function(call) return { behave(pack, monster.id, call) } end)
end)

---@param side table
---@return table
local function isStanding(side) return B.ne(B.select("all", { side = side.id, least = 0 }), nil) end

---It gives the sides that have won, and those that are standing, as two lists of booleans.
---@type fun(state: table, entry: table): talus.Program
programs.standings = talus.content.memo(function(_, entry)
  return talus.dsl.link("expression", function(call)
    local won, standing = {}, {}
    for i, side in ipairs(entry.sides) do
      won[i], standing[i] = call(side.winsWhen) or false, B.cond(isStanding(side), true, false)
    end
    return B.list({ list = won }, { list = standing })
  end)
end)

---@param entry table
---@return talus.Program predicate
local function linkIsUndecided(entry)
  return talus.dsl.link("predicate", function(call)
    local tests, standing = { B.eq(B.ref({ "encounter", "playing" }, false), entry.id) }, {}
    for i, side in ipairs(entry.sides) do
      tests[#tests + 1] = side.winsWhen and B.not_(call(side.winsWhen))
      standing[i] = entry.sides[3] and B.cond(isStanding(side), 1, 0) or isStanding(side)
    end
    tests[#tests + 1] = entry.sides[3] and B.gt({ add = standing }, 1) or { all = standing }
    tests[#tests + 1] = B.any(IS_IN_ROUND, B.lt(B.ref { "turns", "round" }, entry.maxRounds))
    return { all = tests }
  end)
end

---What `actor` does in its turn.
---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@return table[]
local function act(pack, entry, call)
  local inLua = { { dispatch = { object = { type = internal.ACT, id = B.ref "actor.id" } } } }
  local isPlayer = B.test { lookup = { ["in"] = B.ref { "encounter", "players" }, key = B.ref "actor.side" } }
  local lists, isLinked = { { B.if_(isPlayer, inLua) } }, {}
  for _, side in ipairs(entry.sides) do
    for _, member in ipairs(side.members) do
      local monster = pack:get("monsters", member.monster)
      if monster.behaviour[1] and not isLinked[monster.id] and #lists <= MOST_LINKED then
        local turn = { call(programs.turnOf(pack, monster), { "actor" }) }
        lists[#lists + 1], isLinked[monster.id] = { B.if_(B.eq(B.ref "from", monster.id), turn) }, true
      end
    end
  end
  lists[#lists + 1] = inLua
  return { B.let("from", B.ref({ "actor", "from" }, false), { { firstOf = lists } }) }
end

---Each plays until the encounter is decided, at the latest.
---@type fun(state: table, entry: table): table<"turn"|"round"|"all", talus.Program>
programs.play = talus.content.memo(function(pack, entry)
  local isUndecided = linkIsUndecided(entry)
  local takeTurn = talus.dsl.link("effects", function(call)
    local cost = B.ref({ "encounter", "cost" }, 1)
    local finish = {
      B.if_(B.exists { "encounter", "cost" }, { setCost() }),
      B.if_(call(isUndecided), { call(Turns.programs.finish, { cost = cost }) }),
    }
    local turn = { { resolve = act(pack, entry, call) }, B.steps(finish) }
    return { B.if_(B.all(HAS_TURN, call(isUndecided)), { B.let("actor", B.ref { "turns", "current" }, turn) }) }
  end)
  local function link(build)
    return talus.dsl.link("effects", function(call)
      local advance = call(Turns.programs.advance)
      local function repeatWhile(test, effects)
        return { loop = { ["while"] = B.all(test, call(isUndecided)), ["do"] = effects } }
      end
      return build(repeatWhile, advance, B.steps { call(takeTurn) }, call(isUndecided))
    end)
  end
  return {
    turn = link(function(repeatWhile, advance, take) return { repeatWhile(B.not_(HAS_TURN), { advance }), take } end),
    round = link(
      function(repeatWhile, advance, take, undecided)
        return { B.if_(undecided, { advance, take }), repeatWhile(IS_IN_ROUND, { advance, take }) }
      end
    ),
    all = link(function(repeatWhile, advance, take) return { repeatWhile(true, { advance, take }) } end),
  }
end)

return programs
