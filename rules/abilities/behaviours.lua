-- The abilities that a monster's entry gives it, and whether it can follow each of its behaviours.
local fields = require "talus.rules.abilities.fields"
local obstacles = require "talus.rules.abilities.obstacles"
local reach = require "talus.rules.abilities.reach"
local talus = require "talus"

local B = talus.dsl.build

---@class Abilities.Monster
---@field known table<string, boolean> Its `abilities`, and those that its behaviours use.
---@field ranked table[] Its behaviours: highest priority first, and then as written.

local NONE = { known = {}, ranked = {} }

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
  return { known = known, ranked = ranked }
end

local gathered = talus.content.memo(function(_, monster) return behaviours.gather(monster) end, "monsters", NONE)

---@param state table
---@param id string
---@return Abilities.Monster
function behaviours.of(state, id)
  local entity = state.world.entities[id]
  local from = entity and entity.from
  return from and gathered(state, from) or NONE
end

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

-- Any number of behaviours may use an ability that has any number of costs, so they share this.
local affordsOf = talus.content.memo(function(pack, entry)
  return talus.dsl.link("predicate", function(call) return { all = obstacles.affords(pack, entry, call) } end)
end, "abilities")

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
    tests[#tests + 1] = entry.costs and inner(affordsOf(pack, entry.id), { "actor" })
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
  local entry = isItem and fields.item(pack, talus.content.get(pack, "items", behaviour.useItem))
    or fields.abilityOf(pack, behaviour.use)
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

return behaviours
