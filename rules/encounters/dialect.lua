-- What encounters add to a pack.
local checkIdlers = require "talus.rules.encounters.idle_check"
local checkMaps = require "talus.rules.encounters.map_check"
local types = require "talus.rules.encounters.types"

local ITEM = { type = "id", section = "items" }
local MEMBER = {
  type = "record",
  noun = "member",
  sentence = "{{count}} {{monster}}[, named {{name}}][, at level {{level}}][, equipped with {{equipment}}][, carrying {{inventory}}][, at {{position}}]",
  fields = {
    { name = "monster", type = "id", section = "monsters", required = true },
    { name = "count", type = "whole", min = 0, max = 10000, default = 1 },
    { name = "name", type = "string" },
    { name = "level", type = "number", min = 0 },
    { name = "equipment", type = "list", of = ITEM },
    { name = "inventory", type = "map", keys = ITEM, of = { type = "whole", min = 0 } },
    { name = "position", type = "place" },
  },
}
local SIDE = {
  type = "record",
  noun = "side",
  entry = true,
  fields = {
    { name = "members", type = "list", of = MEMBER, default = {} },
    { name = "position", type = "place" },
    { name = "winsWhen", type = "predicate", binds = {} },
  },
}

---@param pack talus.Pack
---@param member table
---@param path string
---@param report talus.ReportFault
local function checkEquipment(pack, member, path, report)
  local filled = {}
  for i, id in ipairs(member.equipment or {}) do
    local slot, place = pack:get("items", id).slot, ("%s.equipment[%d]"):format(path, i)
    if not slot then
      report(place, ('"%s" has no "slot", so it can\'t be equipped; put it in "inventory"'):format(id))
    elseif filled[slot] then
      report(place, ('"%s" takes the same slot as "%s"'):format(id, filled[slot]))
    else
      filled[slot] = id
    end
  end
end

---@param pack talus.Pack
---@param report talus.ReportFault
local function checkEncounters(pack, report)
  checkMaps(pack, report)
  checkIdlers(pack, report)
  for _, id in ipairs(pack:ids "talus:encounters") do
    local entry = pack:get("talus:encounters", id)
    local sides, path = entry.sides, ("talus:encounters.%s.sides"):format(id)
    if #sides < 2 then report(path, "an encounter needs two sides or more") end
    for i, side in ipairs(sides) do
      if side.id == "draw" then
        report(("%s[%d].id"):format(path, i), '"draw" is the winner when there is none; rename this side')
      end
      for j, member in ipairs(side.members) do
        checkEquipment(pack, member, ("%s[%d].members[%d]"):format(path, i, j), report)
      end
    end
  end
end

---@type talus.Extension
return {
  sections = {
    {
      name = "content.encounters",
      noun = "encounter",
      yields = true,
      fields = {
        { name = "sides", type = "list", of = SIDE, required = true },
        { name = "map", type = "list", of = "string", nonEmpty = true },
        { name = "order", type = "id", label = "turn order", section = "talus:turnOrders" },
        { name = "maxRounds", type = "whole", label = "rounds before a draw", min = 1, max = 1000000, default = 100 },
      },
      check = checkEncounters,
    },
  },
  globalEvents = { types.STARTED, types.ENDED },
}
