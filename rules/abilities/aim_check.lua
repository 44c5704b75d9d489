-- Warns of an ability that only helps its target, where a behaviour would aim it at an enemy.
local native = require "talus.native"

-- The fields of each control form that hold effects.
local BODIES = { ["if"] = { "then", "else" }, ["repeat"] = { "do" }, let = { "in" }, forEach = { "do" } }
local IS_CREATURE = { actor = true, target = true }

---@param value any A program, or a plain number.
---@return any source
local function written(value) return native.isProgram(value) and native.sourceOf(value) or value end

---@param expression any
---@return string? path
local function pathOf(expression) return type(expression) == "table" and expression.ref or nil end

---@param amount any
---@return boolean
local function isPositive(amount) return type(amount) == "number" and amount > 0 end

---What is known to be good for a creature. A stat or a resource may as well be a bad thing, such as stress.
---@class Abilities.Benefits
---@field pack talus.Pack
---@field stats table<string, true> The paths that checks read as a defence or a bonus.
---@field resources table<string, true> The vital resource, and those that abilities cost.
---@field conditions table<string, boolean> Those that have been judged.

---@param pack talus.Pack
---@return Abilities.Benefits
local function findBenefits(pack)
  local good = { pack = pack, stats = {}, resources = {}, conditions = {} }
  for _, id in ipairs(pack:ids "talus:checks") do
    local check = pack:get("talus:checks", id)
    good.stats[(pathOf(written(check.against)) or ""):match "^target%.derived%.(.+)" or ""] = true
    good.stats[(pathOf(written(check.bonus)) or ""):match "^actor%.derived%.(.+)" or ""] = true
  end
  good.resources[pack:find "rules.vitalResource" or ""] = true
  for _, id in ipairs(pack:idsWith("abilities", "costs")) do
    for resource in pairs(pack:get("abilities", id).costs or {}) do
      good.resources[resource] = true
    end
  end
  return good
end

---Counts the effects that help and those that may not, leaving out any that is done to the user of an ability.
---@class Abilities.Tally
---@field whom string The path of the id of the creature in question.
---@field helps integer
---@field others integer
---@field isHelpful fun(name: string, fields: table): boolean

---@param tally Abilities.Tally
---@param effects any
local function count(tally, effects)
  for _, effect in ipairs(type(effects) == "table" and effects or {}) do
    local name, fields = next(effect)
    local target = type(fields) == "table" and pathOf(fields.target)
    if effect.call or BODIES[name] and IS_CREATURE[fields.as or fields.name] then
      -- A formula, or a body in which a creature's name is bound anew, may do anything.
      tally.others = tally.others + 1
    elseif name == "steps" then
      for _, list in ipairs(fields) do
        count(tally, list)
      end
    elseif BODIES[name] then
      for _, body in ipairs(BODIES[name]) do
        count(tally, fields[body])
      end
    elseif target == tally.whom and tally.isHelpful(name, fields) then
      tally.helps = tally.helps + 1
    elseif target == tally.whom or target ~= "actor.id" then
      tally.others = tally.others + 1
    end
  end
end

---@param good Abilities.Benefits
---@param name string
---@param fields table
---@return boolean
local function restores(good, name, fields)
  return name == "heal" or name == "adjustResource" and good.resources[fields.resource] and isPositive(fields.amount)
end

---@param good Abilities.Benefits
---@param condition table
---@return boolean
local function isBlessing(good, condition)
  local function own(name) return condition[require("talus").content.field(good.pack, "rules.conditions", name)] or {} end
  local tally = { whom = "actor.id", helps = 0, others = #own "traits" }
  function tally.isHelpful(name, fields) return restores(good, name, fields) end
  local function add(helps)
    tally.helps, tally.others = tally.helps + (helps and 1 or 0), tally.others + (helps and 0 or 1)
  end
  for _, hook in ipairs { "onApply", "onTick", "onExpire" } do
    count(tally, written(condition[hook]))
  end
  for stat, amount in pairs(condition.modifiers or {}) do
    add(good.stats[stat] and isPositive(amount))
  end
  for _, modifier in ipairs(own "checkModifiers") do
    add(isPositive(modifier.amount))
  end
  for _, interaction in ipairs(own "damageInteractions") do
    add(interaction.multiplier < 1)
  end
  return tally.helps > 0 and tally.others == 0
end

---@param good Abilities.Benefits
---@param ability table With this system's own fields.
---@return boolean
local function onlyHelps(good, ability)
  local tally = { whom = "target.id", helps = 0, others = 0 }
  function tally.isHelpful(name, fields)
    local id = fields.condition
    if name ~= "applyCondition" or type(id) ~= "string" then return restores(good, name, fields) end
    if good.conditions[id] == nil then good.conditions[id] = isBlessing(good, good.pack:get("conditions", id)) end
    return good.conditions[id]
  end
  count(tally, written(ability.onUse))
  count(tally, written(ability.onCritical))
  return tally.helps > 0 and tally.others == 0
end

---@param pack talus.Pack
---@param unaimed [string, string][] Each ability that a behaviour with no `target` uses, and the first such monster.
---@param report talus.ReportFault
return function(pack, unaimed, report)
  local good
  for _, use in ipairs(unaimed) do
    local ability = require("talus.rules.abilities.fields").ability(pack, pack:get("abilities", use[1]))
    if ability.targeting == "single" and not ability.targets and not ability.area then
      good = good or findBenefits(pack)
      if onlyHelps(good, ability) then
        local message = 'this ability only helps its target, but the behaviour of "%s" aims it at an enemy; '
          .. 'add "targets": "allies" or "targeting": "self", or "targets": "enemies" if that is meant'
        report("content.abilities." .. use[1], message:format(use[2]), "warning")
      end
    end
  end
end
