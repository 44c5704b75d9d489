-- The effects `spawn` and `despawn`. Slices must see an entity come and go, so each dispatches the world's action.
local compiled = require "talus.compiled"
local tables = require "talus.tables"

---@param state table
---@return string|integer|nil name Nil unless the world holds just one.
local function onlyMap(state)
  local maps = state.world.maps
  local names = maps and tables.keys(maps)
  return names and not names[2] and names[1] or nil
end

---@param dispatch talus.Dispatch
---@param getState talus.GetState
---@param args table
local function spawn(dispatch, getState, args)
  local after, position = args["then"], args.position
  if type(position) == "table" then position[3] = position[3] or onlyMap(getState()) end
  args.type, args["then"] = "world/spawn", nil
  local id = dispatch(args)
  if not after then return end
  after.bindings.spawned = id
  dispatch(after)
end

---@type talus.Extension
return {
  effects = {
    {
      name = "spawn",
      yields = true,
      sentence = "bring in {{from}} on the side {{side}}[, at level {{level}}][, named {{name}}][, at {{position}}][, and then {{then}}]",
      fields = {
        { name = "from", type = "id", section = "monsters", required = true },
        { name = "side", type = "string", required = true },
        { name = "level", type = "number", min = 0 },
        { name = "name", type = "string" },
        { name = "position", type = "place" },
        { name = "then", type = "effects", binds = { "spawned" } },
      },
      intents = function(args) return { { op = "dispatch", action = compiled.thunk("spawn", spawn, args) } } end,
    },
    {
      name = "despawn",
      yields = true,
      sentence = "remove {{target}} from the world",
      fields = { { name = "target", type = "entity", required = true } },
      intents = function(args) return { { op = "dispatch", action = { type = "world/despawn", id = args.target } } } end,
    },
  },
}
