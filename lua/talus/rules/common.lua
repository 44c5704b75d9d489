-- Kept for games that copied a rule system from release 0.1.0, whose copies require these helpers.
-- New rules use the public API instead: `talus.sliceOf`, `talus.content.get`, `talus.dsl.amount` and so on.
local talus = require "talus"

local STEPS_FOR_AN_ITEM = 16

local isView = talus.isView

local common = {}

---An entry of the store's pack. A save may hold the id of one that it no longer has.
common.find = talus.content.entry

---The same for an id from the programmer, whose mistake it is if that is unknown.
---@param state table
---@param section string
---@param id string
---@return table
function common.entry(state, section, id)
  return common.find(state, section, id) or talus.content.of(state):get(section, id)
end

---@param state table
---@param name string
---@return table
function common.slice(state, name)
  if not isView(state) and type(state) ~= "table" then
    local message = "a selector takes the state first, from store:getState(), not %s"
    talus.raise("invalid_argument", message:format(talus.describe(state)))
  end
  local slice = state[name]
  if not slice and name == "world" then talus.raise("invalid_argument", "this is not a store's whole state") end
  if not slice then
    local module = name:gsub("^.", function(letter) return string.char(letter:byte() - 32) end)
    talus.raise("missing_slice", ("this needs %s.slice among the store's slices"):format(module), "state." .. name)
  end
  return slice
end

---@param value any
---@return any value Nil for null.
function common.given(value)
  if value ~= talus.null then return value end
end

---The value of a field that is a number or an expression.
---@param field number|talus.Program
---@param bindings table
---@param state table
---@return number
function common.amount(field, bindings, state)
  if type(field) == "number" then return field end
  return field:evaluate(bindings, state)
end

---Whether it can run: the target may be gone, or the party empty.
---@param program? talus.Program
---@param bindings table
---@return boolean
function common.isBound(program, bindings)
  if not program then return true end
  return (bindings.actor or not program.needsActor) and (bindings.target or not program.needsTarget) and true
end

---A gate that reads someone who isn't there does not hold.
---@param gate? talus.Program
---@param bindings table
---@param state table
---@return boolean
function common.passes(gate, bindings, state)
  return not gate or common.isBound(gate, bindings) and gate:evaluate(bindings, state)
end

---A loop over what a pack lists must cost steps, or a pack could make it as slow as it likes.
---@param count integer
function common.spendOn(count) talus.spend(count * STEPS_FOR_AN_ITEM) end

---Makes a selector one query, whose programs share one step limit.
---@generic F: function
---@param selector F
---@return F
function common.query(selector)
  return function(...) return talus.observe(selector, ...) end
end

---@param dispatch talus.Dispatch
---@param effects? talus.Program
---@param bindings table
---@param source? string|false
function common.run(dispatch, effects, bindings, source)
  if effects then dispatch(talus.dsl.actions.run(effects, bindings, source)) end
end

---The entity if it is alive, or else a refusal.
---@param state table
---@param id? string
---@return table|false entity
---@return string? reason
---@return string? sentence
function common.living(state, id)
  local entity = state.world.entities[id]
  if not entity then return false, "absent", "there is no such entity" end
  if not entity.alive then return false, "dead", entity.name .. " is dead" end
  return entity
end

---@param entry table
---@return string
function common.nameOf(entry) return entry.name or entry.id end

---The reducer of `world/despawn`, for a slice that is kept by entity.
---@param slice table
---@param action talus.Action
function common.forgetEntity(slice, action) slice[action.id] = nil end

return common
