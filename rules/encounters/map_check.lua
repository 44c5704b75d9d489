-- Checks the encounters' maps, and the positions on them.
local CHARACTER = "[^\128-\191][\128-\191]*"

---@param pack talus.Pack
---@return table<string, table> terrains By glyph, or by id.
local function terrainsOf(pack)
  local terrains = {}
  for _, id in ipairs(pack:ids "talus:terrains") do
    local terrain = pack:get("talus:terrains", id)
    terrains[id], terrains[terrain.glyph or id] = terrain, terrain
  end
  return terrains
end

---@param known table<string, table>
---@param rows string[]
---@param path string
---@param report talus.ReportFault
---@return table[][]? terrains By y and x; nil if the map has a fault.
local function readMap(known, rows, path, report)
  local terrains = {}
  for y, text in ipairs(rows) do
    local row, place = {}, ("%s.map[%d]"):format(path, y)
    for glyph in text:gmatch(CHARACTER) do
      if not known[glyph] then
        return report(place, ('"%s", in column %d, is not the glyph of any of rules.terrains'):format(glyph, #row + 1))
      end
      row[#row + 1] = known[glyph]
    end
    terrains[y] = row
    if #row == 0 or #row ~= #terrains[1] then
      return report(place, ("this row has %d cells; make all as long as the first, and none empty"):format(#row))
    end
  end
  return terrains
end

---@param terrains table[][]
---@param position any
---@return string? fault
local function faultOf(terrains, position)
  if type(position) ~= "table" or position[3] then return "on a map, a position is a list [x, y]" end
  local terrain = (terrains[position[2]] or {})[position[1]]
  if not terrain then
    return ("this is not a cell of the map, whose cells go from [1, 1] to [%d, %d]"):format(#terrains[1], #terrains)
  end
  return terrain.blocksMovement and ('nobody can stand here, on "%s"'):format(terrain.id) or nil
end

---@param known table<string, table>
---@param entry table It has a map.
---@param path string
---@param report talus.ReportFault
local function checkMap(known, entry, path, report)
  local terrains = readMap(known, entry.map, path, report)
  if not terrains then return end
  local function checkPosition(owner, place)
    local fault = owner.position and faultOf(terrains, owner.position)
    if fault then report(place .. ".position", fault) end
  end
  for i, side in ipairs(entry.sides) do
    local place = ("%s.sides[%d]"):format(path, i)
    if not side.position and not (side.members[1] or {}).position then
      report(place, 'on a map, a side or its first member needs a "position"')
    end
    checkPosition(side, place)
    for j, member in ipairs(side.members) do
      checkPosition(member, ("%s.members[%d]"):format(place, j))
    end
  end
end

---@param pack talus.Pack
---@param report talus.ReportFault
return function(pack, report)
  local known = terrainsOf(pack)
  for _, id in ipairs(pack:ids "talus:encounters") do
    local entry = pack:get("talus:encounters", id)
    if entry.map then checkMap(known, entry, "talus:encounters." .. id, report) end
  end
end
