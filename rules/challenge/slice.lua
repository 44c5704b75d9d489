-- `state.challenge` holds only what play has changed, so a save opens in a game that has gained
-- goals or profiles: `seconds`, `profiles[id]`, `goals[id]`, and `slots[goal][approach][profile]`.
local records = require "talus.rules.challenge.records"
local talus = require "talus"

local CHANGED = "challenge/changed"
local NOTHING = {}

local slice = {}

---@param state table
---@param ... string
---@return table view An empty table if nothing has been written there.
function slice.read(state, ...)
  if not records.isTable(state) then
    talus.raise(records.ERROR, "a selector takes the state first, not " .. talus.describe(state), "state")
  end
  local node = talus.sliceOf(state, "challenge")
  for i = 1, select("#", ...) do
    node = node[select(i, ...)] or NOTHING
  end
  return node
end

---The action that sets those fields at that path. `talus.null` clears one.
---@param path string[]
---@param fields table
---@return talus.Action
function slice.change(path, fields) return { type = CHANGED, path = path, fields = fields } end

---@param id string
---@param fields table
---@return talus.Action
function slice.changeProfile(id, fields) return slice.change({ "profiles", id }, fields) end

---@param node table
---@param action talus.Action
local function onChanged(node, action)
  for _, key in ipairs(action.path) do
    if not node[key] then node[key] = {} end
    node = node[key]
  end
  for name, value in talus.pairs(action.fields) do
    if value == talus.null then value = nil end
    node[name] = value
  end
end

---@param thunks table<string, talus.Reaction>
---@return talus.Slice
function slice.new(thunks)
  return talus.slice {
    name = "challenge",
    initial = { seconds = 0 },
    on = { [CHANGED] = onChanged },
    thunks = thunks,
  }
end

return slice
