-- The effects `spawn` and `despawn`. Slices must see an entity come and go, so each dispatches the world's action.
local compiled = require "talus.compiled"

---@param dispatch talus.Dispatch
---@param _ talus.GetState
---@param args table
local function spawn(dispatch, _, args)
  local after = args["then"]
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
