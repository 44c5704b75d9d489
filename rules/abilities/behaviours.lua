-- The abilities that a monster's entry gives it, and its choice among them.
local fields = require "talus.rules.abilities.fields"
local obstacles = require "talus.rules.abilities.obstacles"
local reach = require "talus.rules.abilities.reach"
local talus = require "talus"

local B, findEntry, sliceOf = talus.dsl.build, talus.content.entry, talus.sliceOf

---@class Abilities.Monster
---@field known table<string, boolean> Its `abilities`, and those that its behaviours use.
---@field ranked table[] Its behaviours: highest priority first, and then as written.
---@field rolls boolean[] For each of those, whether choosing it rolls dice.
---@field rollsIfAimed boolean[] The same, if it is given its target.

-- A pack decides how many behaviours there are, so each costs steps. Otherwise a pack could hang the game.
local STEPS_PER_BEHAVIOUR, BEHAVIOURS_IN_A_BATCH = 64, 8
local NONE = { known = {}, ranked = {}, rolls = {}, rollsIfAimed = {} }

local behaviours = {}

---@param monster table
---@return Abilities.Monster
function behaviours.gather(monster)
  local known, ranked = {}, {}
  for _, ability in ipairs(monster.abilities or {}) do
    known[ability] = true
  end
  for i, behaviour in ipairs(monster.behaviour) do
    ranked[i] = behaviour
    if behaviour.use then known[behaviour.use] = true end
  end
  talus.sort(ranked, function(a, b) return a.priority > b.priority end)
  local rolls, rollsIfAimed = {}, {}
  for i, behaviour in ipairs(ranked) do
    local gateRolls, aimRolls = behaviour.when and behaviour.when.rolls, behaviour.target and behaviour.target.rolls
    rolls[i], rollsIfAimed[i] = gateRolls or aimRolls or false, gateRolls or behaviour.useItem and aimRolls or false
  end
  return { known = known, ranked = ranked, rolls = rolls, rollsIfAimed = rollsIfAimed }
end

local gathered = talus.content.memo(function(_, monster) return behaviours.gather(monster) end)

---@param state table
---@param entity? table
---@return Abilities.Monster
local function monsterOf(state, entity)
  local from = entity and entity.from
  local monster = from and findEntry(state, "monsters", from)
  return monster and gathered(state, monster) or NONE
end

---@param state table
---@param id string
---@return Abilities.Monster
function behaviours.of(state, id) return monsterOf(state, state.world.entities[id]) end

---@param behaviour table One that moves.
---@return talus.Program
local function linkMove(behaviour)
  local withTarget = talus.dsl.link("expression", function(call)
    local tests = { obstacles.IS_TARGET_ALIVE, behaviour.when and obstacles.passes(behaviour.when, call) }
    local step = behaviour.move == "approach" and B.toward or B.away
    return B.cond({ all = tests }, step(B.ref "actor", B.ref "target"), false)
  end)
  return talus.dsl.link("expression", function(call)
    local own = call(behaviour.target, { "actor" }) or reach.nearest({}, call, "enemies")
    return B.cond(reach.HAS_CELL, call(withTarget, { "actor", target = B.ref("target", own) }), false)
  end)
end

---Whether the ability can be used on `target`, or on its cell.
---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@return table[] predicates
local function canUse(pack, entry, call)
  local function testsFor(inner)
    local tests = {}
    tests[#tests + 1] = obstacles.hasTarget(entry)
    tests[#tests + 1] = reach.isInRange(entry, inner)
    tests[#tests + 1] = reach.isInSight(entry)
    tests[#tests + 1] = reach.hitsAnyone(entry, inner)
    tests[#tests + 1] = obstacles.passesGate(entry, inner)
    tests[#tests + 1] = entry.costs and { all = obstacles.affords(pack, entry, inner) }
    return tests
  end
  if entry.targeting ~= "cell" then return testsFor(call) end
  local onCell = talus.dsl.link("predicate", function(inner) return { all = testsFor(inner) } end)
  return { reach.IS_ON_SAME_MAP, call(onCell, { "actor", cell = B.ref("target.position", talus.null) }) }
end

---The expression for a behaviour: false or null if it can't be followed; or else its target, the cell that it moves
---to, or true if it has neither. A `target` that is bound takes the place of its own, unless it uses an item.
---@type fun(state: table, behaviour: table): talus.Program
local programOf = talus.content.memo(function(pack, behaviour)
  if behaviour.move then return linkMove(behaviour) end
  local isItem = behaviour.useItem ~= nil
  local entry = isItem and fields.item(pack, pack:get("items", behaviour.useItem))
    or fields.ability(pack, pack:get("abilities", behaviour.use))
  -- An item is used as an ability is that has one target, and no gate, cost or cooldown.
  if isItem then entry = { id = entry.id, targets = entry.targets, targeting = "single", cooldown = 0 } end
  local withTarget = talus.dsl.link("expression", function(call)
    local tests = canUse(pack, entry, call)
    tests[#tests + 1] = behaviour.when and obstacles.passes(behaviour.when, call)
    return B.cond({ all = tests }, entry.targeting == "single" and B.ref "target.id" or B.ref("target.id", true), false)
  end)
  return talus.dsl.link("expression", function(call)
    local own = call(behaviour.target, { "actor" })
      or isItem and not entry.targets and B.ref "actor.id"
      or reach.usualTarget(entry, call)
    local isKnown = isItem and B.exists { "actor", "inventory", entry.id }
      or B.test(B.ref({ "actor", "abilities", "known", entry.id }, true))
    local followed = call(withTarget, { "actor", target = isItem and own or B.ref("target", own) })
    return B.cond({ all = { isKnown, obstacles.isReady(entry) } }, followed, false)
  end)
end)
behaviours.programOf = programOf

---@param state table
---@param id string
---@param target? string
---@param mayRoll boolean
---@return string? ability
---@return talus.Where? target
---@return "item"|"move"|nil kind
function behaviours.choose(state, id, target, mayRoll)
  local entity = sliceOf(state, "world").entities[id]
  if not (entity and entity.alive) then return nil end
  sliceOf(state, "abilities")
  local bindings, monster = { actor = id, target = target }, monsterOf(state, entity)
  local ranked, rolls = monster.ranked, target and monster.rollsIfAimed or monster.rolls
  for i = 1, #ranked do
    if i % BEHAVIOURS_IN_A_BATCH == 0 then talus.spend(BEHAVIOURS_IN_A_BATCH * STEPS_PER_BEHAVIOUR) end
    local behaviour = ranked[i]
    local chosen = (mayRoll or not rolls[i]) and programOf(state, behaviour):evaluate(bindings, state)
    if chosen then
      if behaviour.use then return behaviour.use, chosen ~= true and chosen or nil end
      return behaviour.useItem or behaviour.move, chosen, behaviour.useItem and "item" or "move"
    end
  end
  return nil
end

return behaviours
