local talus = require "talus"
local types = require "talus.rules.abilities.types"

local USE, next, type = types.USE, next, type

local actions = {}

---@param target any
---@return talus.Place
local function toPlace(target)
  if talus.isView(target) then target = talus.toTable(target) end
  if type(target) ~= "table" or not target[1] then
    local message = "the target must be an entity's id, a place { x, y }, or nil; the options come after it"
    talus.raise("invalid_argument", message, "target")
  end
  return target
end

---Pays for an ability, and runs it on each living target. Returns true and the check's result; or
---false, a reason and a sentence, with nothing spent.
---@param actor string
---@param ability string
---@param target? talus.Where For an ability that targets a cell, a place; or an entity, for its cell.
---@param options? { check: talus.Dispatchable } In place of the ability's own: `onUse` runs only if its result has `success`.
---@return talus.Action
function actions.use(actor, ability, target, options)
  if target ~= nil and type(target) ~= "string" then target = toPlace(target) end
  local check = nil
  if options ~= nil then
    ---@type any
    local name = type(options) ~= "table" or next(options)
    if name == "check" then
      check, name = options.check, next(options, name)
    end
    if name ~= nil then
      talus.raise("invalid_argument", "the options of use must be as { check = action }", "options")
    end
  end
  if check == nil then return { type = USE, actor = actor, ability = ability, target = target } end
  return { type = USE, actor = actor, ability = ability, target = target, check = check }
end

---Runs a carried item's `onUse`, and uses up one that is `consumable`. Returns true; or false, a reason and a sentence.
---@param actor string
---@param item string
---@param target? string By default the actor.
---@return talus.Action
function actions.useItem(actor, item, target)
  return { type = types.USE_ITEM, actor = actor, item = item, target = target }
end

---Plays a monster's first usable behaviour. Returns true and the ability, the item or the way that it moved; or false
---and why not.
---@param id string
---@param target? string In place of the behaviours' own, which is by default its first living enemy.
---@return talus.Action
function actions.act(id, target) return { type = types.ACT, actor = id, target = target } end

---Adds an ability to those that the actor knows.
---@param actor string
---@param ability string
---@return talus.Action
function actions.learn(actor, ability) return { type = types.LEARN, actor = actor, ability = ability } end

---Takes an ability from those that the actor knows.
---@param actor string
---@param ability string
---@return talus.Action
function actions.forget(actor, ability) return { type = types.FORGET, actor = actor, ability = ability } end

return actions
