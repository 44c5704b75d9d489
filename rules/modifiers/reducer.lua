-- `state.modifiers[actor][id]` is a Modifiers.Temporary, with its `turns` and `uses` counting down.
local changes = require "talus.rules.modifiers.changes"
local common = require "talus.rules.common"
local form = require "talus.rules.form"
local talus = require "talus"
local types = require "talus.rules.modifiers.types"

local WORDS = form.list(form.text, "leave it out for a modifier that applies to every check")
local TEMPORARY = form.record({ id = form.text, amount = form.number }, {
  label = form.text,
  skills = WORDS,
  attributes = WORDS,
  tags = WORDS,
  turns = form.whole(1),
  uses = form.whole(1),
  group = form.text,
})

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
      form.check("invalid_modifier", form.id, action.actor, "actor")
      form.check("invalid_modifier", TEMPORARY, action.modifier, "modifier")
      all[action.actor] = all[action.actor] or {}
      all[action.actor][action.modifier.id] = talus.toTable(action.modifier)
    end,
    [types.REMOVE] = function(all, action)
      form.check("invalid_modifier", form.id, action.actor, "actor")
      form.check("invalid_modifier", form.text, action.id, "id")
      remove(all, action.actor, action.id)
    end,
    [changes.SPEND] = function(all, action)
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
    ["world/despawn"] = common.forgetEntity,
  },
}
