-- Warns of a member of an encounter that can never do anything.
local MESSAGE = 'this monster has no "behaviour" and no "abilities", so it can never act in the encounter "%s"; '
  .. 'give it one of them, or write "behaviour": [] if it is meant to stand idle'

---The monsters that have something to do, or whose entries show that they are not meant to fight.
---@param pack talus.Pack
---@return table<string, true>
local function findExempt(pack)
  local exempt = {}
  for _, name in ipairs { "behaviour", "abilities", "traits", "components", "alive" } do
    for _, id in ipairs(pack:idsWith("monsters", require("talus").content.field(pack, "content.monsters", name))) do
      exempt[id] = true
    end
  end
  local hasTraits = {}
  for _, id in ipairs(pack:idsWith("ancestries", "traits")) do
    hasTraits[id] = true
  end
  for _, id in ipairs(next(hasTraits) and pack:idsWith("monsters", "ancestry") or {}) do
    exempt[id] = exempt[id] or hasTraits[pack:get("monsters", id).ancestry]
  end
  return exempt
end

---@param pack talus.Pack
---@return table<string, true>
local function findActiveItems(pack)
  local active = {}
  for _, name in ipairs { "onUse", "procs" } do
    for _, id in ipairs(pack:idsWith("items", name)) do
      active[id] = true
    end
  end
  return active
end

---@param member table
---@param items table<string, true>
---@return boolean
local function hasAny(member, items)
  for _, id in ipairs(member.equipment or {}) do
    if items[id] then return true end
  end
  for id in pairs(member.inventory or {}) do
    if items[id] then return true end
  end
  return false
end

---On a map a creature can still move. With a `winsWhen`, it may be there to be guarded or destroyed.
---@param encounter table
---@return boolean
local function hasUseForIdlers(encounter)
  for _, side in ipairs(encounter.sides) do
    if side.winsWhen then return true end
  end
  return encounter.map ~= nil
end

---@param pack talus.Pack
---@param report talus.ReportFault
return function(pack, report)
  local ids = pack:ids "talus:encounters"
  if not ids[1] then return end
  local exempt, items = findExempt(pack), findActiveItems(pack)
  for _, id in ipairs(ids) do
    local encounter = pack:get("talus:encounters", id)
    for _, side in ipairs(hasUseForIdlers(encounter) and {} or encounter.sides) do
      for _, member in ipairs(side.members) do
        if not exempt[member.monster] and not hasAny(member, items) then
          exempt[member.monster] = true
          report("content.monsters." .. member.monster, MESSAGE:format(id), "warning")
        end
      end
    end
  end
end
