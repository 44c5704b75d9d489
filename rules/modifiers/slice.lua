-- `state.modifiers[actor][id]` is a Modifiers.Temporary, with its `turns` and `uses` counting down.
local internal = require "talus.rules.modifiers.internal_types"
local records = require "talus.rules.modifiers.records"
local talus = require "talus"
local types = require "talus.rules.modifiers.types"

---@param all table
---@param actor string
---@param id string
local function remove(all, actor, id)
  local own = all[actor]
  if not own then return end
  own[id] = nil
  if #talus.keys(own) == 0 then all[actor] = nil end
end

---@param all table
---@param actor string
---@param id string
---@param counter "turns"|"uses"
local function countDown(all, actor, id, counter)
  local modifier = all[actor] and all[actor][id]
  local left = modifier and modifier[counter]
  if left == 1 then
    remove(all, actor, id)
  elseif left then
    modifier[counter] = left - 1
  end
end

return talus.slice {
  name = "modifiers",
  on = {
    [types.ADD] = function(all, action)
      records.validateActor(action.actor, "actor")
      records.validateModifier(action.modifier, "modifier")
      all[action.actor] = all[action.actor] or {}
      all[action.actor][action.modifier.id] = talus.toTable(action.modifier)
    end,
    [types.REMOVE] = function(all, action)
      records.validateActor(action.actor, "actor")
      records.validateId(action.id, "id")
      remove(all, action.actor, action.id)
    end,
    [internal.SPEND] = function(all, action)
      for _, used in ipairs(action.used) do
        countDown(all, used.actor, used.id, "uses")
      end
    end,
    ["talus/tick"] = function(all)
      for actor, own in talus.pairs(all) do
        for id in talus.pairs(own) do
          countDown(all, actor, id, "turns")
        end
      end
    end,
    ["world/despawn"] = function(all, action) all[action.id] = nil end,
  },
}
