-- Each ability as linked programs, so that a use of it crosses into the core once. They read `actor` and the chosen
-- `target` or `cell`.
local Checks = require "talus.rules.checks"
local behaviours = require "talus.rules.abilities.behaviours"
local fields = require "talus.rules.abilities.fields"
local knowledge = require "talus.rules.abilities.knowledge"
local obstacles = require "talus.rules.abilities.obstacles"
local reach = require "talus.rules.abilities.reach"
local refusals = require "talus.rules.abilities.refusals"
local talus = require "talus"
local types = require "talus.rules.abilities.types"

local B = talus.dsl.build

local ACTOR, ACTOR_ID = { "actor" }, B.ref "actor.id"

---@param what any
---@return table
local function logUse(what)
  return { log = { template = "{{who}} uses {{what}}", data = { who = B.ref "actor.name", what = what } } }
end

---@param entry table
---@param call talus.Call
---@return table
local function coolDown(entry, call)
  local record = { ["in"] = B.ref { "abilities" }, key = ACTOR_ID }
  record.value = B.object { known = B.object {}, readyAt = B.object {} }
  local readyAt = { ["in"] = B.ref { "actor", "abilities", "readyAt" }, key = entry.id }
  readyAt.value = B.add(B.ref "world.turn", B.ref "ticks")
  local start = B.steps(
    { B.if_(B.not_(B.exists { "actor", "abilities" }), { { put = record } }) },
    { { put = readyAt } }
  )
  return B.let("ticks", call(entry.cooldown, ACTOR), { B.if_(B.gt(B.ref "ticks", 0), { start }) })
end

---The effect that tells of the use and pays for it.
---@param entry table
---@param call talus.Call
---@return table
local function pay(entry, call)
  local used = { source = ACTOR_ID, ability = entry.id, target = B.ref("target.id", talus.null) }
  used.cell = entry.targeting == "cell" and B.ref "cell" or nil
  local told = { logUse(entry.name or entry.id), { announce = { event = types.USED, data = { object = used } } } }
  local costs = {}
  for resource, cost in talus.pairs(entry.costs or {}) do
    costs[#costs + 1] = B.adjustResource { target = ACTOR_ID, resource = resource, amount = B.neg(call(cost, ACTOR)) }
  end
  return B.steps(told, { entry.cooldown ~= 0 and coolDown(entry, call) or nil }, costs)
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
---@param givesResult? boolean Whether the check is the program's result.
---@return table[]
local function outcome(pack, entry, call, makesCheck, givesResult)
  local bindings = reach.bindings(entry)
  bindings[#bindings + 1] = entry.check and "check" or nil
  for name in pairs(entry.let or {}) do
    bindings[name] = B.ref(slotOf(name), talus.null)
  end
  local function branch(program) return { call(program, bindings) } end
  if not makesCheck then return branch(entry.onUse) end
  local hit = branch(entry.onUse)
  if entry.onCritical then hit = { B.if_(B.test(B.ref "check.critical"), branch(entry.onCritical), hit) } end
  local branches = { B.if_(B.test(B.ref "check.success"), hit, branch(entry.onFail)) }
  if givesResult then table.insert(branches, 1, { result = B.ref "check" }) end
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
---@param rest table[]
---@return table[]
local function perform(entry, call, rest)
  local effects = { pay(entry, call), B.steps(rest) }
  return reach.group(entry) and { B.let("reached", reach.select(entry, call), effects) } or effects
end

---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@param givesResult? boolean
---@return table[]
local function performWhole(pack, entry, call, givesResult)
  return perform(entry, call, forTargets(entry, call, outcome(pack, entry, call, entry.check ~= nil, givesResult)))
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

---If it can't be used, the result says why not.
---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@param effects table[]
---@return table[]
local function attempt(pack, entry, call, effects)
  local refuse = { { result = B.ref "refusal" } }
  return {
    B.let("refusal", refusal(pack, entry, call), { B.if_(B.test(B.ref "refusal"), refuse, effects) }),
  }
end

local programs = {
  ---For an item. It reads its name as `what`.
  logUse = talus.dsl.link("effects", function() return { logUse(B.ref "what") } end),

  ---The expression gives the key of any refusal.
  ---@type fun(state: table, id: string): { program: talus.Program, refusals: table<any, Abilities.Refusal> }
  refusal = talus.content.memo(function(pack, written)
    local entry = fields.abilityOf(pack, written.id)
    local program = talus.dsl.link("expression", function(call) return refusal(pack, entry, call) end)
    return { program = program, refusals = refusals.of(pack, written) }
  end, "abilities"),
}

---@class Abilities.Use
---@field first talus.Program It tries the ability and pays. Its result is the key of any refusal.
---@field second? talus.Program What is left, if the game's own check comes between them.
---@field takesCell boolean
---@field refusals table<any, Abilities.Refusal>

---The whole of a use, by the ability's id. Its result is that of its last check.
---@type fun(state: table, id: string): Abilities.Use
programs.use = talus.content.memo(function(pack, written)
  local entry = fields.abilityOf(pack, written.id)
  local function whole(call) return attempt(pack, entry, call, performWhole(pack, entry, call, true)) end
  return {
    first = talus.dsl.link("effects", whole),
    takesCell = entry.targeting == "cell",
    refusals = refusals.of(pack, written),
  }
end, "abilities")

---The same in two halves. For a group, the result of the first is the ids that it has `reached`, and the second reads
---them.
---@type fun(state: table, id: string): Abilities.Use
programs.useAroundCheck = talus.content.memo(function(pack, written)
  local entry = fields.abilityOf(pack, written.id)
  local giveReached = reach.group(entry) and { result = B.ref "reached" } or nil
  local function begin(call) return attempt(pack, entry, call, perform(entry, call, { giveReached })) end
  local function finish(call) return forTargets(entry, call, outcome(pack, entry, call, false)) end
  return {
    first = talus.dsl.link("effects", begin),
    second = talus.dsl.link("effects", finish),
    takesCell = entry.targeting == "cell",
    refusals = refusals.of(pack, written),
  }
end, "abilities")

local CHOSEN = B.ref "chosen"

-- Any number of behaviours may use one large ability, so they share its program.
local performanceOf = talus.content.memo(function(pack, written)
  local entry = fields.abilityOf(pack, written.id)
  return talus.dsl.link("effects", function(call) return performWhole(pack, entry, call) end)
end, "abilities")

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
  local entry, whole = fields.abilityOf(pack, behaviour.use), performanceOf(pack, behaviour.use)
  local bindings = entry.targeting == "cell" and { "actor", cell = B.ref "chosen.position" }
    or { "actor", target = entry.targeting == "single" and CHOSEN or B.cond(B.eq(CHOSEN, true), nil, CHOSEN) }
  return { B.steps({ call(whole, bindings) }, { afterwards(entry.time or 1) }) }
end

---Returns the effect that has `actor` follow a monster's behaviours, for a program built with `talus.dsl.link`.
---@param pack talus.Pack
---@param monster string
---@param call talus.Call
---@param afterwards? fun(time: number): table? Gives an effect to follow an ability that takes so many turns.
---@return table
function programs.link(pack, monster, call, afterwards)
  afterwards = afterwards or function() end
  if not talus.isPack(pack) or type(call) ~= "function" or type(afterwards) ~= "function" then
    talus.raise("invalid_argument", "link takes a pack, a monster's id, the `call` of talus.dsl.link, and a function")
  end
  local choices = {}
  for i, behaviour in ipairs(behaviours.gather(pack:get("monsters", monster)).ranked) do
    local chosen = call(behaviours.programOf(pack, behaviour), { "actor" })
    choices[i] = B.let("chosen", chosen, following(pack, behaviour, call, afterwards))
  end
  return { causedBy = { source = ACTOR_ID, ["do"] = { { firstOf = choices } } } }
end

return programs
