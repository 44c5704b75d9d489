-- Who and what is where, on this floor. What a creature is like is the world's to know.
local geometry = require "game.rules.geometry"
local talus = require "talus"

local LAMP_RADIUS = 7

local Level = { HERO = "hero" }

---@param level table
---@param id string
---@param cell? integer
local function put(level, id, cell)
  local old = level.cells[id]
  if old then level.occupants[old] = nil end
  level.cells[id] = cell
  if cell then level.occupants[cell] = id end
end

Level.slice = talus.slice {
  name = "level",
  initial = { depth = 0, cells = {}, occupants = {}, awake = {}, finds = {}, traps = {} },
  on = {
    ["level/enter"] = function(level, action)
      level.depth, level.floor, level.finds, level.traps = action.depth, action.floor, action.finds, action.traps
      level.door, level.wayOn = action.door, action.wayOn
      put(level, Level.HERO, action.cell)
    end,
    ["level/put"] = function(level, action) put(level, action.id, action.cell) end,
    ["level/wake"] = function(level, action) level.awake[action.id] = true end,
    ["level/clear"] = function(level, action)
      level.finds[action.cell], level.traps[action.cell] = nil, nil
    end,
    ["level/search"] = function(level, action) level.traps[action.cell].isFound = action.isFound end,
    ["map/reveal"] = function(level)
      for _, trap in talus.pairs(level.traps) do
        trap.isFound = true
      end
    end,
    ["world/spawn"] = function(level, action) put(level, action.id, action.cell) end,
    ["world/despawn"] = function(level, action)
      put(level, action.id, nil)
      level.awake[action.id] = nil
    end,
  },
}

---The cells that the hero sees.
---@type fun(state: table): talus.Cells
Level.sight = talus.createSelector(function(state)
  local tiles = state.map.tiles
  local x, y = geometry.place(tiles.width, state.level.cells.hero)
  return talus.space.sight(tiles, x, y, LAMP_RADIUS, geometry.IS_OPAQUE)
end)

---The pack's entry for a creature. An edit may have taken it away.
---@param state table
---@param id string
---@return table
function Level.kindOf(state, id)
  return talus.content.entry(state, "monsters", state.world.entities[id].from)
    or { glyph = "?", colour = "white", gait = "rooted", experience = 0 }
end

---The pack's entry for the floor at a depth; or for the last, if an edit has left fewer.
---@param state table
---@param depth integer
---@return table
function Level.floorAt(state, depth)
  local floors = talus.content.of(state):ids "floors"
  return talus.content.entry(state, "floors", floors[math.min(depth, #floors)]) --[[@as table]]
end

---From the hero.
---@param state table
---@param cell integer
---@return integer
function Level.distance(state, cell) return geometry.distance(state.map.tiles.width, state.level.cells.hero, cell) end

---The hostile creatures that the hero sees, nearest first.
---@param state table
---@return { id: string, distance: integer }[]
function Level.foes(state)
  local sight, width, foes = Level.sight(state), state.map.tiles.width, {}
  for id, cell in talus.pairs(state.level.cells) do
    if id ~= Level.HERO and sight:contains(geometry.place(width, cell)) and not Level.kindOf(state, id).dialogue then
      foes[#foes + 1] = { id = id, distance = Level.distance(state, cell) }
    end
  end
  if foes[2] then talus.sort(foes, function(a, b) return a.distance < b.distance end) end
  return foes
end

---@param state table
---@param id string
---@return boolean
function Level.isPinned(state, id)
  for condition in talus.pairs(state.world.entities[id].conditions) do
    if (talus.content.entry(state, "conditions", condition) or {}).pins then return true end
  end
  return false
end

---Moves a creature to a free cell, opening any door there.
---@param dispatch talus.Dispatch
---@param terrain game.Terrain
---@param id string
---@param cell integer
function Level.step(dispatch, terrain, id, cell)
  if terrain.tiles[cell] == geometry.SHUT then dispatch { type = "map/change", cell = cell, tile = geometry.OPEN } end
  dispatch { type = "level/put", id = id, cell = cell }
end

return Level
