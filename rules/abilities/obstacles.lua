-- What may stand in the way of an ability, as parts of linked programs that read `actor`, and the chosen
-- `target` or `cell`.
local reach = require "talus.rules.abilities.reach"
local talus = require "talus"

local B = talus.dsl.build

local obstacles = { IS_TARGET_ALIVE = B.test(B.ref("target.alive", false)) }

local SHARE_A_SIDE = B.eq(B.ref "actor.side", B.ref "target.side")
local FITS = { enemies = B.not_(SHARE_A_SIDE), allies = SHARE_A_SIDE }

---A gate that needs a target does not hold without one.
---@param gate talus.Program
---@param call talus.Call
---@param bindings? table By default `actor` and `target`.
---@return table
function obstacles.passes(gate, call, bindings)
  local holds = call(gate, bindings or { "actor", "target" })
  return gate.needsTarget and B.all(B.test(B.ref("target.id", false)), holds) or holds
end

---@param entry table
---@return table?
function obstacles.hasTarget(entry)
  if entry.targeting == "cell" then return B.all(reach.HAS_CELL, B.exists "cell.0") end
  if entry.targeting ~= "single" then return nil end
  return { all = { obstacles.IS_TARGET_ALIVE, reach.IS_ON_SAME_MAP, FITS[entry.targets] } }
end

---A gate that reads its target must hold for one of those that the ability reaches.
---@param entry table
---@param call talus.Call
---@return table?
function obstacles.passesGate(entry, call)
  local gate, bindings = entry.when, reach.bindings(entry)
  if not gate then return nil end
  if entry.targeting == "self" then return call(gate, { "actor", target = B.ref "actor" }) end
  if entry.targeting == "single" or not (reach.group(entry) and gate.needsTarget) then
    return obstacles.passes(gate, call, bindings)
  end
  return B.ne(reach.select(entry, call, call(gate, { "actor", bindings[3], target = B.ref "it" })), nil)
end

---It reads the clock only once there is a cooldown, so that a solver can merge the turns before then.
---@param entry table
---@return table?
function obstacles.isReady(entry)
  if entry.cooldown == 0 then return nil end
  local path = { "actor", "abilities", "readyAt", entry.id }
  return B.any(B.not_(B.exists(path)), B.lte(B.ref(path), B.ref "world.turn"))
end

---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@return table[] predicates One for each cost, in the order of the resources' ids.
function obstacles.affords(pack, entry, call)
  local list = {}
  for id, cost in talus.pairs(entry.costs or {}) do
    local left = B.sub(B.ref { "actor", "res", id }, call(cost, { "actor" }))
    list[#list + 1] = B.gte(left, call(pack:get("resources", id).min or 0, { "actor" }))
  end
  return list
end

---The expression for why it can't be used: false, a reason, or the position of the first cost that it can't pay.
---@param pack talus.Pack
---@param entry table
---@param call talus.Call
---@return any
function obstacles.refusal(pack, entry, call)
  local node, affords, positions = false, obstacles.affords(pack, entry, call), {}
  for i, predicate in ipairs(affords) do
    positions[i] = i < #affords and B.cond(predicate, #affords, i) or i
  end
  if affords[1] then node = B.cond({ all = affords }, false, { min = positions }) end
  local function unless(reason, predicate) node = predicate and B.cond(predicate, node, reason) or node end
  unless("cooldown", obstacles.isReady(entry))
  unless("gate", obstacles.passesGate(entry, call))
  unless("sight", reach.isInSight(entry))
  unless("range", reach.isInRange(entry, call))
  unless(entry.targeting == "cell" and "no_cell" or "no_target", obstacles.hasTarget(entry))
  return node
end

return obstacles
