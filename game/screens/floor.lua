-- The map, as the hero sees and remembers it.
local Canvas = require "game.ui.canvas"
local Level = require "game.rules.level"
local Map = require "game.rules.map"
local geometry = require "game.rules.geometry"
local words = require "game.screens.words"

---@type table<string, game.Span>
local TILES = {
  [geometry.ROCK] = { "#", "grey", "salt" },
  [geometry.FLOOR] = { "·", "brown" },
  [geometry.POOL] = { "~", "blue" },
  [geometry.SHUT] = { "+", "orange", "amber" },
  [geometry.OPEN] = { "'", "orange" },
  [geometry.LOCKED] = { "=", "violet", "bar" },
  [geometry.WAY_ON] = { ">", "night", "yellow" },
}

---The first column or row to show: the hero is kept in the middle, as far as the map allows.
---@param hero integer
---@param size integer
---@param room integer
---@return integer
local function camera(hero, size, room)
  if size <= room then return 1 - math.floor((room - size) / 2) end
  return math.max(1, math.min(hero - math.floor(room / 2), size - room + 1))
end

---@param entry table
---@return string
local function glyphOf(entry) return Canvas.characters(entry.glyph)[1] or "?" end

---@param session game.Session
---@param state table
---@param cell integer
---@param tile string
---@param isLit boolean
---@return string glyph
---@return game.Colour ink
---@return game.Colour? paper
local function look(session, state, cell, tile, isLit)
  local level, style = state.level, TILES[tile] or TILES[geometry.FLOOR]
  local id, find, trap = isLit and level.occupants[cell], level.finds[cell], level.traps[cell]
  if id then
    local kind = Level.kindOf(state, id)
    return glyphOf(kind), kind.colour, session.struck[id] and "hurt" or "panel"
  end
  local paper = isLit and "panel" or nil
  if find then
    local entry = words.entry(state, "lootTables", find)
    return glyphOf(entry), entry.colour, paper
  end
  if trap and trap.isFound then return "^", "red", paper end
  if isLit or tile == geometry.WAY_ON or tile == geometry.LOCKED then
    return style[1], style[2] or "white", style[3] or paper
  end
  return style[1], "shadow", tile == geometry.ROCK and "oldSalt" or nil
end

---Rock with nothing but rock around it stays dark, even on a full survey.
---@param terrain game.Terrain
---@param offsets integer[]
---@param cell integer
---@return boolean
local function isExposed(terrain, offsets, cell)
  for _, offset in ipairs(offsets) do
    if (terrain.tiles[cell + offset] or geometry.ROCK) ~= geometry.ROCK then return true end
  end
  return false
end

---@param canvas game.Canvas
---@param area game.Area
---@param session game.Session
---@param marked? string A creature to point out.
return function(canvas, area, session, marked)
  local state = session.store:getState()
  local terrain, seen, sight = Map.terrain(state), Map.seen(state), Level.sight(state)
  local heroX, heroY = geometry.place(terrain.width, state.level.cells.hero)
  local left, top = camera(heroX, terrain.width, area.width), camera(heroY, terrain.height, area.height)
  local offsets, markedCell = geometry.offsets(terrain.width), marked and state.level.cells[marked]
  for y = math.max(top, 1), math.min(top + area.height - 1, terrain.height) do
    for x = math.max(left, 1), math.min(left + area.width - 1, terrain.width) do
      local cell = (y - 1) * terrain.width + x
      if seen[cell] and isExposed(terrain, offsets, cell) then
        local glyph, ink, paper = look(session, state, cell, terrain.tiles[cell], sight:contains(x, y))
        canvas:set(area.x + x - left, area.y + y - top, glyph, ink, cell == markedCell and "chosen" or paper)
      end
    end
  end
end
