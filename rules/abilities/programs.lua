-- Each ability as linked programs, so that a use of it crosses into the core once. They read `actor` and the chosen
-- `target` or `cell`.
local Checks = require "talus.rules.checks"
local behaviours = require "talus.rules.abilities.behaviours"
local fields = require "talus.rules.abilities.fields"
local internal = require "talus.rules.abilities.internal_types"
local knowledge = require "talus.rules.abilities.knowledge"
local obstacles = require "talus.rules.abilities.obstacles"
local reach = require "talus.rules.abilities.reach"
local talus = require "talus"
local types = require "talus.rules.abilities.types"

local B = talus.dsl.build

local ACTOR, ACTOR_ID = { "actor" }, B.ref "actor.id"

---@param kind talus.ProgramKind
---@param build fun(pack: talus.Pack, entry: table, call: talus.Call): any
---@return fun(state: table, entry: table): talus.Program
local function linked(kind, build)
  return talus.content.memo(function(pack, entry)
    return talus.dsl.link(kind, function(call) return build(pack, fields.ability(pack, entry), call) end)
  end)
end

---@param what any
---@return table
local function logUse(what)
  return { log = { template = "{{who}} uses {{what}}", data = { who = B.ref "actor.name", what = what } } }
end

---Only the slice's reducer can make the actor's record.
---@param ability string
---@param readyAt table
---@return table[]
local function coolDown(ability, readyAt)
  local path = { "actor", "abilities", "readyAt" }
  local action = { object = { type = internal.COOL_DOWN, actor = ACTOR_ID, ability = ability, readyAt = readyAt } }
  return {
    B.if_(
      B.exists(path),
      { { put = { ["in"] = B.ref(path), key = ability, value = readyAt } } },
      { { dispatch = action } }
    ),
  }
end

---The effects that tell of the use and pay for it.
---@param entry table
---@param call talus.Call
---@return table[]
local function pay(entry, call)
  local used = { source = ACTOR_ID, ability = entry.id, target = B.ref("target.id", talus.null) }
  used.cell = entry.targeting == "cell" and B.ref "cell" or nil
  local effects = { logUse(entry.name or entry.id), { announce = { event = types.USED, data = { object = used } } } }
  if entry.cooldown ~= 0 then
    local readyAt = B.add(B.ref "world.turn", B.ref "ticks")
    effects[3] =
      B.let("ticks", call(entry.cooldown, ACTOR), { B.if_(B.gt(B.ref "ticks", 0), coolDown(entry.id, readyAt)) })
  end
  for resource, cost in talus.pairs(entry.costs or {}) do
    effects[#effects + 1] =
      B.adjustResource { target = ACTOR_ID, resource = resource, amount = B.neg(call(cost, ACTOR)) }
  end
  return effects
end

---A value of `let` is bound under a name that can't hide any other here.
---@param name string
---@return string
local function slotOf(name) return "let " .. name end

---The effects for one target.
---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@param makesCheck boolean
---@return table[]
local function outcome(pack, entry, call, makesCheck)
  local bindings = reach.bindings(entry)
  bindings[#bindings + 1] = entry.check and "check" or nil
  for name in pairs(entry.let or {}) do
    bindings[name] = B.ref(slotOf(name), talus.null)
  end
  local function branch(program) return { call(program, bindings) } end
  if not makesCheck then return branch(entry.onUse) end
  local hit = branch(entry.onUse)
  if entry.onCritical then hit = { B.if_(B.test(B.ref "check.critical"), branch(entry.onCritical), hit) } end
  local branches = { { result = B.ref "check" }, B.if_(B.test(B.ref "check.success"), hit, branch(entry.onFail)) }
  return { Checks.link(pack, entry.check, call, branches) }
end

---The effects for all the targets. For a group, their ids are bound as `reached`.
---@param entry table
---@param call talus.Call
---@param each table[]
---@return table[]
local function forTargets(entry, call, each)
  local effects, ifAlive = each, { B.if_(obstacles.IS_TARGET_ALIVE, each) }
  if reach.group(entry) then
    effects = { B.forEach(B.ref "reached", "target", { B.steps(ifAlive) }) }
  elseif entry.targeting ~= "none" and entry.targeting ~= "cell" then
    effects = entry.targeting == "self" and { B.let("target", ACTOR_ID, ifAlive) } or ifAlive
  end
  if entry.simultaneous then effects = { { simultaneously = effects } } end
  local names = talus.keys(entry.let or {})
  for i = #names, 1, -1 do
    effects = { B.let(slotOf(names[i]), call(entry.let[names[i]], reach.bindings(entry)), effects) }
  end
  return effects
end

---It pays, and goes on with `rest`.
---@param entry table
---@param call talus.Call
---@param rest table An effect.
---@return table[]
local function perform(entry, call, rest)
  local effects = pay(entry, call)
  effects[#effects + 1] = rest
  return reach.group(entry) and { B.let("reached", reach.select(entry, call), effects) } or effects
end

---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@return table[]
local function performWhole(pack, entry, call)
  return perform(entry, call, B.steps(forTargets(entry, call, outcome(pack, entry, call, entry.check ~= nil))))
end

---As `obstacles.refusal`, but first the actor must be alive, and know the ability unless `isGranted` is bound.
---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@return table
local function refusal(pack, entry, call)
  local isKnown = B.any(knowledge.link(pack, entry.id), B.exists "isGranted")
  return B.cond(
    B.test(B.ref("actor.alive", false)),
    B.cond(isKnown, obstacles.refusal(pack, entry, call), "unknown"),
    "dead"
  )
end

---If it can't be used, the result is a table with the `refusal`.
---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@param effects table[]
---@return table[]
local function attempt(pack, entry, call, effects)
  local refuse = { { result = { object = { refusal = B.ref "refusal" } } } }
  return {
    B.let("refusal", refusal(pack, entry, call), { B.if_(B.eq(B.ref "refusal", nil), effects, refuse) }),
  }
end

local programs = {
  ---For an item. It reads its name as `what`.
  logUse = talus.dsl.link("effects", function() return { logUse(B.ref "what") } end),

  refusal = linked("expression", refusal),

  ---The whole of a use. Its result is that of its last check.
  use = linked(
    "effects",
    function(pack, entry, call) return attempt(pack, entry, call, performWhole(pack, entry, call)) end
  ),

  -- These two are the halves of a use with the game's own check between them. For a group, the result of the first
  -- has the ids that it has `reached`, and the second reads them.
  begin = linked("effects", function(pack, entry, call)
    local reached = reach.group(entry) and { object = { reached = B.ref "reached" } }
    return attempt(pack, entry, call, perform(entry, call, { result = reached or talus.null }))
  end),
  finish = linked(
    "effects",
    function(pack, entry, call) return forTargets(entry, call, outcome(pack, entry, call, false)) end
  ),
}

local CHOSEN = B.ref "chosen"

---The effects for a behaviour that can be followed, with the target or the cell that is `chosen`.
---@param pack talus.Pack
---@param behaviour table
---@param call talus.Call
---@param afterwards fun(time: number): table?
---@return table[]
local function following(pack, behaviour, call, afterwards)
  if behaviour.move then return { B.move { target = ACTOR_ID, to = CHOSEN } } end
  if behaviour.useItem then
    return {
      { dispatch = B.object { type = types.USE_ITEM, actor = ACTOR_ID, item = behaviour.useItem, target = CHOSEN } },
    }
  end
  local entry = fields.ability(pack, pack:get("abilities", behaviour.use))
  local whole = talus.dsl.link("effects", function(inner) return performWhole(pack, entry, inner) end)
  local bindings = entry.targeting == "cell" and { "actor", cell = B.ref "chosen.position" }
    or { "actor", target = B.cond(B.eq(CHOSEN, true), nil, CHOSEN) }
  return { call(whole, bindings), afterwards(entry.time or 1) }
end

---Returns the effect that has `actor` follow a monster's behaviours, for a program built with `talus.dsl.link`.
---@param pack talus.Pack
---@param monster string
---@param call talus.Call
---@param afterwards fun(time: number): table? Gives an effect to follow an ability that takes so many turns.
---@return table
function programs.link(pack, monster, call, afterwards)
  if not talus.isPack(pack) or type(call) ~= "function" or type(afterwards) ~= "function" then
    talus.raise("invalid_argument", "link takes a pack, a monster's id, the `call` of talus.dsl.link, and a function")
  end
  local lists = {}
  for i, behaviour in ipairs(behaviours.gather(pack:get("monsters", monster)).ranked) do
    local follow = following(pack, behaviour, call, afterwards)
    local isChosen = behaviour.move and B.test(CHOSEN) or B.ne(CHOSEN, false)
    lists[i] = {
      B.let("chosen", call(behaviours.programOf(pack, behaviour), { "actor" }), { B.if_(isChosen, follow) }),
    }
  end
  return { causedBy = { source = ACTOR_ID, ["do"] = { { firstOf = lists } } } }
end

return programs
