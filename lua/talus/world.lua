-- The world's actions and selectors, which the core performs (engine/world), and what a new store needs of it.
local check = require "talus.check"
local dialect = require "talus.dsl.dialect"
local native = require "talus.native"
local sliceOf = require("talus.slice").of
local space = require "talus.space"

---@class talus.Spawn
---@field id? string Made up if it is left out.
---@field from? string A monster of the pack's, which gives defaults for the rest.
---@field name? string
---@field ancestry? string
---@field side? string `monsters` with `from`, unless it joins the party; otherwise `party`.
---@field party? boolean Whether it joins `state.world.party`.
---@field disposition? "ally"|"neutral"|"hostile"
---@field level? number
---@field attr? table<string, number> Before the ancestry's bonuses.
---@field inventory? table<string, integer>
---@field position? string|talus.Place
---@field components? table The game's own data, by name, over that of the monster. A name in its list part is true.
---@field extra? any For the game's own slices.
---@field [string] any Rule systems declare more.

---@alias talus.Stats table<"mod"|"max"|"derived", table<string, number>>

-- Fields that people are known to try. Any other is passed on, for the game's slices.
local SLIPS = {
  { 1, 'write { id = "..." }' },
  { "type", 'a monster is named by "from"' },
  { "monster", 'a monster is named by "from"' },
  { "attributes", 'did you mean "attr"?' },
  { "items", 'did you mean "inventory"?' },
  { "equipment", 'put it in "inventory", and then dispatch equip' },
  { "res", "resources start full; change them with an adjustResource" },
}

---Returns the entity if it is alive; or else false, the reason `absent` or `dead`, and a sentence.
---@param state table
---@param id? string
---@return table|false entity
---@return string? reason
---@return string? sentence
local function living(state, id)
  local entity = sliceOf(state, "world").entities[id]
  if not entity then return false, "absent", "there is no such entity" end
  if not entity.alive then return false, "dead", entity.name .. " is dead" end
  return entity
end

local actions = {}

local world = {
  actions = actions,
  selectors = {
    ---Returns an entity's attribute modifiers, maximums and derived stats; or nil if there is no such entity.
    ---@type fun(state: table, id: string): talus.Stats?
    stats = native.createSelector(native.stats),
    living = living,
  },
  ---The template of each line that the world logs.
  ---@type table<string, string>
  templates = {},
  FIRST_STATE = {
    entities = {},
    inventory = {},
    equipment = {},
    party = {},
    flags = {},
    memory = {},
    reputation = {},
    lore = {},
    purse = 0,
    day = 1,
    spawned = 0,
  },
}

for name, selector in pairs(require "talus.world.space") do
  world.selectors[name] = selector
end

for name, report in pairs(native.declarationOf(dialect.emptyPack()).reports) do
  world.templates[name] = report.template
end

---Makes an entity, and returns its id.
---@param fields? talus.Spawn
---@return talus.Action
function actions.spawn(fields)
  local action = {}
  if fields ~= nil then check.table(fields, "what is spawned") end
  for name, value in pairs(native.copy(fields or {})) do
    action[name] = value
  end
  for _, slip in ipairs(SLIPS) do
    if action[slip[1]] ~= nil then
      native.raise("invalid_argument", ("%s is not a field of a spawn; %s"):format(native.describe(slip[1]), slip[2]))
    end
  end
  action.type = "world/spawn"
  return action
end

---Removes an entity from the world. Returns true; or false, `absent` and a sentence.
---@param id string
---@return talus.Action
function actions.despawn(id) return { type = "world/despawn", id = id } end

---Puts a carried item in its slot, in place of what was there. Returns true; or false, a reason such as `not_carried`
---or `no_slot`, and a sentence.
---@param id string
---@param item string
---@return talus.Action
function actions.equip(id, item) return { type = "world/equip", id = id, item = item } end

---Takes off the item in a slot. Returns true; or false, a reason such as `not_equipped`, and a sentence.
---@param id string
---@param slot string Or the item that is in it.
---@return talus.Action
function actions.unequip(id, slot) return { type = "world/unequip", id = id, slot = slot } end

---Sets one of an entity's attributes, and returns true.
---@param id string
---@param attribute string
---@param value number It is kept within the attribute's bounds.
---@return talus.Action
function actions.setAttribute(id, attribute, value)
  return { type = "world/setAttribute", id = id, attribute = attribute, value = value }
end

---Sets an entity's level, and returns true. A resource whose maximum rises with the level is not filled.
---@param id string
---@param level number
---@return talus.Action
function actions.setLevel(id, level) return { type = "world/setLevel", id = id, level = level } end

---Moves an entity to a place. Returns true; or false, a reason and a sentence. The reason is `outside`, `terrain`,
---`occupied` or `cancelled`.
---@param id string
---@param to string|talus.Place One that names no map is on the entity's.
---@return talus.Action
function actions.move(id, to) return { type = "talus/move", id = id, to = native.copy(to) } end

---Has the world hold a copy of the grid as that map; or with none, drops the map.
---@param map string|integer
---@param grid? talus.Grid|string[] Of terrains' ids or glyphs; or rows of glyphs.
---@return talus.Action
function actions.setMap(map, grid)
  if grid ~= nil and not native.isGrid(grid) then grid = space.parse(grid) end
  return { type = "talus/setMap", map = map, grid = grid }
end

---Changes the terrain of one cell of a map. Returns true; or false and `outside`.
---@param at talus.Where
---@param terrain string Its id.
---@return talus.Action
function actions.setTerrain(at, terrain) return { type = "talus/setTerrain", at = native.copy(at), terrain = terrain } end

---Sets one of an entity's components, which hold the game's own data.
---@param id string
---@param component string
---@param value? any By default true.
---@return talus.Action
function actions.setComponent(id, component, value)
  return { type = "talus/setComponent", id = id, component = component, value = value == nil or native.copy(value) }
end

---Removes one of an entity's components.
---@param id string
---@param component string
---@return talus.Action
function actions.removeComponent(id, component) return { type = "talus/setComponent", id = id, component = component } end

---Sets `memory[key]`: to true if no value is given, and nil forgets.
---@param key string
---@param ... any
---@return talus.Action
function actions.remember(key, ...)
  return { type = "world/remember", key = key, value = select("#", ...) == 0 or (...) }
end

---Adds days to `state.world.day`, and returns the new day.
---@param days? integer By default 1.
---@return talus.Action
function actions.advanceDay(days)
  -- Dispatched without its brackets, it would run as a thunk that does nothing.
  if type(days) == "function" then native.raise("invalid_action", "write advanceDay() with its brackets") end
  return { type = "world/advanceDay", days = days }
end

---What a store's programs can read: the roots, an entity's members, and those of `world`.
---@param slices talus.Slice[]
---@param content talus.Pack
---@return table<string, boolean>[] names A slice's name gives true.
function world.names(slices, content)
  local names = { root = { party = false }, entity = {} }
  local declaration = native.declarationOf(content)
  for scope, paths in pairs { root = declaration.roots, entity = declaration.members } do
    for _, path in ipairs(paths) do
      if not path.yields then names[scope][path.name] = false end
    end
  end
  for _, slice in ipairs(slices) do
    if slice.scope then names[slice.scope][slice.name] = true end
  end
  return { names.root, names.entity, { day = false, turn = false } }
end

return world
