-- Bringing an encounter's members into the world.
local placing = require "talus.rules.encounters.placing"
local talus = require "talus"

local World = talus.world.actions

local members = {}

---Equipment may raise a maximum, and what was full should start full.
---@param dispatch talus.Dispatch
---@param state table
---@param id string
---@param equipment string[]
local function equip(dispatch, state, id, equipment)
  local before, intents = talus.world.selectors.stats(state, id).max, {}
  for _, item in ipairs(equipment) do
    dispatch(World.equip(id, item))
  end
  for resource, most in talus.pairs(talus.world.selectors.stats(state, id).max) do
    local level = state.world.entities[id].res[resource]
    if level == before[resource] and most > level then
      intents[#intents + 1] = { op = "adjustResource", target = id, resource = resource, amount = most - level }
    end
  end
  if intents[1] then dispatch(talus.dsl.actions.apply(intents, id)) end
end

---@param state table
---@param member table
---@return string
local function nameOf(state, member)
  return member.name or talus.content.get(state, "monsters", member.monster).name or member.monster
end

---Creatures that would share a name are numbered, so that the log tells them apart.
---@param state table
---@param sides table[]
---@return fun(member: table): string nextName
local function namer(state, sides)
  local totals, given = {}, {}
  for _, side in ipairs(sides) do
    for _, member in ipairs(side.members) do
      local name = nameOf(state, member)
      totals[name] = (totals[name] or 0) + member.count
    end
  end
  return function(member)
    local name = nameOf(state, member)
    given[name] = (given[name] or 0) + 1
    return totals[name] > 1 and ("%s %d"):format(name, given[name]) or name
  end
end

---@param dispatch talus.Dispatch
---@param state table
---@param side string
---@param member table
---@param name string
---@param position? string|talus.Place
---@return string id
local function spawn(dispatch, state, side, member, name, position)
  local inventory = talus.toTable(member.inventory or {})
  for _, item in ipairs(member.equipment or {}) do
    inventory[item] = (inventory[item] or 0) + 1
  end
  local id = dispatch(World.spawn {
    from = member.monster,
    name = name,
    side = side,
    party = side == "party",
    level = member.level,
    inventory = inventory,
    position = position,
  })
  if member.equipment and state.world.entities[id] then equip(dispatch, state, id, member.equipment) end
  return id
end

---Side by side: those who are in the world already, in id order, and then the members as they are listed.
---@param dispatch talus.Dispatch
---@param state table
---@param entry table
---@return string[] ids
function members.bringIn(dispatch, state, entry)
  local ids, present, nextName = {}, {}, namer(state, entry.sides)
  local isDropped = placing.setMap(dispatch, state, entry)
  for id, entity in talus.pairs(state.world.entities) do
    present[entity.side] = present[entity.side] or {}
    if entity.alive then table.insert(present[entity.side], id) end
  end
  for _, side in ipairs(entry.sides) do
    placing.gather(dispatch, state, entry, side, present[side.id] or {}, isDropped)
    for _, id in ipairs(present[side.id] or {}) do
      ids[#ids + 1] = id
    end
    for _, member in ipairs(side.members) do
      local position = member.position or side.position
      local nextCell = entry.map and placing.around(state, entry, side, position)
      for _ = 1, member.count do
        ids[#ids + 1] = spawn(dispatch, state, side.id, member, nextName(member), nextCell and nextCell() or position)
      end
    end
  end
  return ids
end

return members
