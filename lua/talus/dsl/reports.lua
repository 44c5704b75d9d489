-- What the world tells of: each an event, a line in the log, or both. See engine/world/rulebook.h.
--
-- A template can also read `who`, the target's name, and `what`, that of the entry concerned. Where
-- it says that something is lost, its `amount` has no sign.

---@class talus.Report
---@field event? string
---@field template? string
---@field audience? string
---@field names string[] In the order that the core gives their values.

---@param event string|false
---@param fields string[]
---@param template? string
---@param audience? string
---@return talus.Report
local function report(event, fields, template, audience)
  local names = {}
  for i, name in ipairs(fields) do
    names[i] = name
  end
  names[#fields + 1], names[#fields + 2], names[#fields + 3] = "source", "who", "what"
  return { event = event and "world/" .. event or nil, template = template, audience = audience, names = names }
end

local fieldsOf = {}
for _, effect in ipairs(require "talus.dsl.effects") do
  fieldsOf[effect.name] = {}
  for i, field in ipairs(effect.fields) do
    fieldsOf[effect.name][i] = field.name
  end
end

---@type table<string, talus.Report>
return {
  damaged = report("damaged", fieldsOf.damage, "{{who}} takes {{amount}} damage"),
  damagedByType = report("damaged", fieldsOf.damage, "{{who}} takes {{amount}} {{what}} damage"),
  died = report("died", fieldsOf.damage, "{{who}} dies"),
  healed = report("healed", fieldsOf.heal, "{{who}} recovers {{amount}} {{what}}"),
  resourceGained = report("resourceChanged", fieldsOf.adjustResource, "{{who}} gains {{amount}} {{what}}"),
  resourceLost = report("resourceChanged", fieldsOf.adjustResource, "{{who}} loses {{amount}} {{what}}"),
  conditionApplied = report("conditionApplied", fieldsOf.applyCondition, "{{who}} is {{what}}"),
  conditionResisted = report("conditionResisted", fieldsOf.applyCondition, "{{who}} can't be {{what}}"),
  conditionRemoved = report("conditionRemoved", fieldsOf.removeCondition, "{{who}} is no longer {{what}}"),
  flagSet = report("flagSet", fieldsOf.setFlag, "{{flag}} is now {{value}}"),
  loreLearned = report("loreLearned", fieldsOf.learnLore, "The party learns of {{what}}"),
  itemGained = report("itemGained", fieldsOf.grantItem, "{{who}} gets {{quantity}} {{what}}"),
  itemLost = report("itemLost", fieldsOf.removeItem, "{{who}} parts with {{quantity}} {{what}}"),
  reputationGained = report(
    "reputationChanged",
    fieldsOf.adjustReputation,
    "Standing with {{what}} rises by {{amount}}"
  ),
  reputationLost = report("reputationChanged", fieldsOf.adjustReputation, "Standing with {{what}} falls by {{amount}}"),
  dispositionChanged = report("dispositionChanged", fieldsOf.setDisposition, "{{who}} turns {{to}}"),
  currencyGained = report("currencyChanged", fieldsOf.adjustCurrency, "The purse gains {{amount}}"),
  currencyLost = report("currencyChanged", fieldsOf.adjustCurrency, "The purse loses {{amount}}"),
  moved = report("moved", fieldsOf.move, "{{who}} moves to {{to}}"),
  emitted = report(false, fieldsOf.emit, "Something happens: {{event}}"),
  noise = report("noise", { "sense", "loudness", "position" }, "Something stirs ({{what}} {{loudness}})"),
  refused = report("refused", { "op", "reason", "id" }, "Refused {{op}}: {{reason}} ({{id}})", "debug"),

  spawned = report("spawned", { "target" }),
  despawned = report("despawned", { "target" }),
  equipped = report("equipped", { "target", "item", "slot" }),
  unequipped = report("unequipped", { "target", "item", "slot" }),
  attributeSet = report("attributeSet", { "target", "attribute", "value" }),
  levelSet = report("levelSet", { "target", "level" }),
  remembered = report("remembered", { "key", "value" }),
  dayAdvanced = report("dayAdvanced", { "day" }),
}
