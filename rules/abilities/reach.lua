-- How far an ability reaches, as parts of linked programs that read `actor`, and the chosen `target` or `cell`. For an
-- actor with no cell, as in a fight with no map, everything is in reach.
local talus = require "talus"

local B = talus.dsl.build

local ACTOR, HAS_CELL, OWN_MAP = B.ref "actor", B.exists "actor.position.0", B.ref "actor.position.2"
local GROUPS = { allEnemies = "enemies", allAllies = "allies", all = "all" }
local FACES = { cone = true, line = true }

local reach = {
  HAS_CELL = HAS_CELL,
  IS_ON_SAME_MAP = B.any(B.not_(B.exists "actor.position.2"), B.eq(B.ref("target.position.2", OWN_MAP), OWN_MAP)),
}

---@param entry table
---@return boolean
local function isSpatial(entry) return (entry.range or entry.needsSight or entry.area) and true or false end

---What it is aimed at, if that is not the actor.
---@param entry table
---@return table?
local function aimOf(entry)
  return entry.targeting == "cell" and B.ref "cell" or entry.targeting == "single" and B.ref "target" or nil
end

---The bindings that its programs read.
---@param entry table
---@return table
function reach.bindings(entry) return { "actor", "target", entry.targeting == "cell" and "cell" or nil } end

---Whom it reaches, if that may be several: `enemies`, `allies` or `all`.
---@param entry table
---@return string?
function reach.group(entry) return entry.area and entry.area.hits or GROUPS[entry.targeting] or entry.area and "all" end

---@param entry table
---@param call talus.Call
---@return table
local function inReach(entry, call)
  return { within = call(entry.range, { "actor" }), inSight = entry.needsSight or nil }
end

---@param entry table
---@param call talus.Call
---@return table
local function inArea(entry, call)
  local shape, aim = entry.area.shape, aimOf(entry)
  return {
    shape = shape,
    within = call(entry.area.radius, { "actor" }),
    of = not FACES[shape] and aim or nil,
    facing = FACES[shape] and aim or nil,
    inSight = true,
  }
end

---The selection of those that it reaches.
---@param entry table It has a group.
---@param call talus.Call
---@param gate? table If given, the selection is of the first for which this holds.
---@return table
function reach.select(entry, call, gate)
  local function select(details)
    details.where, details.least = gate, gate and 0
    return B.select(reach.group(entry), details)
  end
  if not isSpatial(entry) then return select {} end
  local alone = B.list(B.ref(entry.targeting == "self" and "actor.id" or "target.id"))
  local withNoCell = GROUPS[entry.targeting] and select {} or not gate and alone or nil
  return B.cond(HAS_CELL, select((entry.area and inArea or inReach)(entry, call)), withNoCell)
end

---The nearest of the group that is in reach; or with no cell, the first.
---@param entry table
---@param call talus.Call
---@param group string
---@return table
function reach.nearest(entry, call, group)
  local details = inReach(entry, call)
  details.where, details.least = B.exists "it.position.0", B.distance(ACTOR, B.ref "it")
  return B.cond(HAS_CELL, B.select(group, details), B.select(group, { least = 0 }))
end

---The target that a behaviour has if it names none.
---@param entry table
---@param call talus.Call
---@return table
function reach.usualTarget(entry, call)
  local group = entry.targets or "enemies"
  if aimOf(entry) and (isSpatial(entry) or entry.targeting == "cell") then return reach.nearest(entry, call, group) end
  return B.select(group, { least = 0 })
end

---An ability for a group is out of range if it would reach nobody.
---@param entry table
---@param call talus.Call
---@return table? predicate
function reach.isInRange(entry, call)
  if not isSpatial(entry) then return nil end
  if GROUPS[entry.targeting] then return B.any(B.not_(HAS_CELL), B.test(reach.select(entry, call))) end
  local aim, tests = aimOf(entry), {}
  if not aim then return nil end
  tests[#tests + 1] = entry.targeting == "single" and B.exists "target.position.0" or nil
  tests[#tests + 1] = entry.range and B.lte(B.distance(ACTOR, aim), call(entry.range, { "actor" }))
  return B.any(B.not_(HAS_CELL), { all = tests })
end

---Whether its area holds one of those that it hits; or if it hits all, one of those that it is meant for.
---@param entry table
---@param call talus.Call
---@return table? predicate
function reach.hitsAnyone(entry, call)
  if not entry.area then return nil end
  local group = reach.group(entry)
  local meant = group == "all" and (entry.targets or "enemies") or group
  return B.any(B.not_(HAS_CELL), B.test(B.select(meant, inArea(entry, call))))
end

---@param entry table
---@return table? predicate
function reach.isInSight(entry)
  local aim = entry.needsSight and aimOf(entry)
  return aim and B.sees(ACTOR, aim) or nil
end

return reach
