-- Joins the built-in declarations and a game's own into the one table that the core reads
-- (engine/dsl/dialect.c). The core trusts it, so all checking is done here.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local fields = require "talus.dsl.fields"
local native = require "talus.native"
local paths = require "talus.dsl.paths"
local tables = require "talus.tables"

---@class talus.EffectDeclaration
---@field name? string Needed unless it is declared under its name.
---@field fields? talus.FieldDeclaration[] In the order that they are evaluated.
---@field sentence? string What it does, with a `{{field}}` for each value.
---@field intents? fun(args: table, state: table?): table[]? What a game's own effect comes to.
---@field reports? table<string, talus.ReportDeclaration> What a built-in one tells of.

---@class talus.SectionDeclaration
---@field name? string As `content.spells`. Needed unless it is declared under its name.
---@field noun? string What messages call an entry.
---@field actor? string What explanations call its `actor`.
---@field fields? talus.FieldDeclaration[] For a section that exists, they are added to its own.
---@field refused? table<string, string> For fields that its entries lack and people are known to try, the reason.
---@field setting? talus.FieldDeclaration In place of entries, the type of its one value.
---@field check? fun(pack: talus.Pack, report: talus.ReportFault) For what types can't say. It runs once all else is sound.

---@alias talus.ReportFault fun(path: string, message: string) As `content.spells.frost.costs[1]`.

---@class talus.Extension
---@field effects? table<string, talus.EffectDeclaration>|talus.EffectDeclaration[]
---@field sections? table<string, talus.SectionDeclaration>|talus.SectionDeclaration[]
---@field actions? table<string, talus.ActionDeclaration> Fields that slices read from the world's actions.
---@field paths? table<"root"|"entity", (string|talus.PathDeclaration)[]> Of the slices with those scopes.
---@field events? string[] So that a rule which waits for a misspelt one gets a warning.

---@class talus.ActionDeclaration
---@field fields talus.FieldDeclaration[]
---@field reports? table<string, talus.ReportDeclaration> Only for the world's own.

local BUILT_IN = require "talus.world.dialect"
local ANY_TYPE = fields.typesBut()
local CONTROL_TYPES = fields.typesBut("record", "union", "expression", "rule")
local EFFECT_TYPES = fields.typesBut("record", "union", "expression", "effects", "rule")
local PACK_FIELDS = {
  { name = "format", type = "whole", min = 1 },
  { name = "id", type = "string" },
  { name = "$schema", type = "string" },
}
local RULE = {
  type = "record",
  noun = "rule",
  fields = {
    { name = "on", type = "string" },
    { name = "when", type = "predicate" },
    { name = "then", type = "effects", required = true },
    { name = "id", type = "string" },
    { name = "name", type = "string" },
    { name = "description", type = "string" },
    { name = "extra", type = "any" },
  },
}

-- A field that is `any` here is checked where it is read, below.
local checkExtension = checker.options("an extension", {
  { name = "effects", type = "any" },
  { name = "sections", type = "any" },
  { name = "actions", type = "any" },
  { name = "paths", type = "any" },
  { name = "events", type = "any" },
})
local CHECK_DECLARATION = {
  sections = checker.options("a section", {
    { name = "name", type = "any" },
    { name = "noun", type = "string" },
    { name = "actor", type = "string" },
    { name = "fields", type = "any" },
    { name = "refused", type = "map", of = "string" },
    { name = "setting", type = "any" },
    { name = "check", type = "function" },
  }),
  effects = checker.options("an effect", {
    { name = "name", type = "any" },
    { name = "fields", type = "any" },
    { name = "sentence", type = "string" },
    { name = "intents", type = "function" },
    { name = "reports", type = "any" },
  }),
}
local checkAction = checker.options("an action", { { name = "fields", type = "list", required = true } })

local WORLD_ACTIONS = {}
for i, name in ipairs(native.keys(BUILT_IN.actions)) do
  WORLD_ACTIONS[i] = { name = name, type = "any" }
end
local checkActionNames = checker.options("actions", WORLD_ACTIONS)

---Calls `visit` with each declaration of a kind and its name, those of a map in key order.
---@param extensions talus.Extension[]
---@param kind "effects"|"sections"
---@param visit fun(name: string, declared: table, path: string, isBuiltIn: boolean)
local function each(extensions, kind, visit)
  for _, extension in ipairs(extensions) do
    local all = extension[kind] or {}
    check.type(all, "table", kind)
    for _, key in ipairs(native.keys(all)) do
      local path = type(key) == "string" and kind .. "." .. key or ("%s[%s]"):format(kind, native.describe(key))
      CHECK_DECLARATION[kind](all[key], path)
      local name = type(key) == "string" and key or all[key].name
      if not fields.isName(name) then check.refuse(name, "its name", "a word", path) end
      visit(name, all[key], path, extension == BUILT_IN)
    end
  end
end

---All are named first, since any may refer to any other.
---@param extensions talus.Extension[]
---@return table<string, string>
local function nameSections(extensions)
  local names = {}
  each(extensions, "sections", function(name, _, path)
    if names[name] then return end
    local group, key = name:match "^([^.]+)%.([^.]+)$"
    if not group then
      group, key, name = "content", name, "content." .. name
    end
    if key:find(".", 1, true) then fields.refuse('a section is named as "content.spells"', path) end

    for _, field in ipairs(PACK_FIELDS) do
      if group == field.name then fields.refuse(('"%s" is a field of a pack already'):format(group), path) end
    end
    names[name], names[key] = name, names[key] or name -- A short name goes to the first that has it.
  end)
  return names
end

---@param list table[]
---@param declared any It goes last, unless it names the field that it comes `after`.
---@param path string
local function addField(list, declared, path)
  local after = type(declared) == "table" and declared.after or nil
  if after == nil then
    table.insert(list, declared)
    return
  end
  for position, other in ipairs(list) do
    if type(other) == "table" and other.name == after then
      declared = tables.shallowCopy(declared)
      declared.after = nil
      table.insert(list, position + 1, declared)
      return
    end
  end
  fields.refuse(("there is no field %s to come after"):format(native.describe(after)), path)
end

---The core can't hold a function, so the checks of a section's fields are taken out of its type. They run from Lua,
---on each entry of a pack that is otherwise sound.
---@param section table
---@param checked table[] The fields that have one.
---@return fun(pack: talus.Pack, report: talus.ReportFault)
local function takeFieldChecks(section, checked)
  local find, name = checker.finder(section.type), section.name
  for _, field in ipairs(checked) do
    field.check = nil
  end
  return function(pack, report)
    local function checkValue(value, path)
      for _, fault in ipairs(value ~= nil and find(value, path) or {}) do
        report(fault.path, fault.path:match "[^.]*$" .. " " .. fault.message)
      end
    end
    if section.type.type ~= "record" then return checkValue(pack:find(name), name) end
    for _, id in ipairs(pack:ids(name)) do
      checkValue(pack:get(name, id), name .. "." .. id)
    end
  end
end

---@param extensions talus.Extension[]
---@param names table<string, string>
---@return table[] sections
---@return function[] fieldChecks
local function normaliseSections(extensions, names)
  local list, declaredFields, fieldChecks = {}, {}, {}
  each(extensions, "sections", function(shortOrFull, declared, path)
    local name = names[shortOrFull]
    local group, key = name:match "^(.*)%.(.*)$"
    local earlier = declaredFields[name]
    if
      earlier and (earlier.setting or declared.setting) or declared.setting and (declared.fields or declared.refused)
    then
      fields.refuse("a setting is one value, declared once, with no fields", path)
    end
    if not earlier then
      list[#list + 1] =
        { name = name, group = group, key = key, noun = declared.noun or key .. " entry", actor = declared.actor }
      earlier = { section = list[#list], setting = declared.setting }
      declaredFields[name] = earlier
    end
    for i = 1, native.listLength(declared.fields or {}, path .. ".fields") do
      addField(earlier, declared.fields[i], path)
    end
    for field, reason in pairs(declared.refused or {}) do
      earlier.refused = earlier.refused or {}
      earlier.refused[field] = reason
    end
    local section, own = earlier.section, {}
    for i, field in ipairs(earlier) do
      own[i] = field
    end
    local entry = { type = "record", noun = section.noun, fields = own, entry = true, refused = earlier.refused }
    earlier.checked = {}
    local context = { sections = names, types = ANY_TYPE, depth = 0, checked = earlier.checked }
    section.type = fields.normalise(declared.setting or entry, context, path)
    if declared.setting and section.type.type == "record" then fields.refuse("a setting can't be a record", path) end
  end)
  for _, section in ipairs(list) do
    local checked = declaredFields[section.name].checked
    if checked[1] then fieldChecks[#fieldChecks + 1] = takeFieldChecks(section, checked) end
  end
  return list, fieldChecks
end

---@param extensions talus.Extension[]
---@param sections table<string, string>
---@return table[] effects
---@return table<string, function> customEffects
local function normaliseEffects(extensions, sections)
  local list, custom, seen = {}, {}, { dispatch = true }
  each(extensions, "effects", function(name, declared, path, isBuiltIn)
    if seen[name] then fields.refuse(("there is already an effect %s"):format(native.describe(name)), path) end
    if not isBuiltIn then check.type(declared.intents, "function", "an effect's intents", path) end
    if declared.reports and not isBuiltIn then fields.refuse("only a built-in effect has reports", path) end
    local context = { sections = sections, types = isBuiltIn and CONTROL_TYPES or EFFECT_TYPES, depth = 0 }
    seen[name], custom[name] = true, declared.intents
    list[#list + 1] = {
      type = "record",
      name = name,
      noun = ("the effect %s"):format(native.describe(name)),
      sentence = declared.sentence,
      custom = not isBuiltIn,
      fields = fields.normaliseAll(declared.fields or {}, context, path),
    }
  end)
  return list, custom
end

---@param sections table[]
---@param context talus.FieldContext
---@return table
local function packType(sections, context)
  local top, groups = fields.normaliseAll(PACK_FIELDS, context, "pack"), {}
  for _, section in ipairs(sections) do
    local name = section.group
    if not groups[name] then
      groups[name] = { name = name, type = "record", noun = native.describe(name), fields = {} }
      top[#top + 1] = groups[name]
    end
    table.insert(groups[name].fields, { name = section.key, type = "section", section = section.name })
    fields.checkCount(groups[name].fields, "sections in a group", name)
  end
  fields.checkCount(top, "fields in a pack", "sections")
  return { type = "record", noun = "a pack", fields = top }
end

---@param extensions talus.Extension[]
---@param context talus.FieldContext
---@return table
local function actionTypes(extensions, context)
  local gathered, list = {}, {}
  for _, extension in ipairs(extensions) do
    checkActionNames(extension.actions or {})
    for name, declared in tables.pairs(extension.actions or {}) do
      if extension ~= BUILT_IN then checkAction(declared, name) end
      gathered[name] = gathered[name] or {}
      for i = 1, native.listLength(declared.fields, name .. ".fields") do
        addField(gathered[name], declared.fields[i], name)
      end
    end
  end
  for name, declared in tables.pairs(gathered) do
    local own = fields.normaliseAll(declared, context, name, { { name = "type", type = "string" } })
    list[#list + 1] = { name = name, type = "record", noun = name, open = true, fields = own }
  end
  return { type = "record", fields = list }
end

---@return table<string, talus.ReportDeclaration>
local function gatherReports()
  local reports = tables.shallowCopy(BUILT_IN.reports)
  for _, owners in ipairs { BUILT_IN.effects, BUILT_IN.actions } do
    for _, owner in pairs(owners) do
      for name, report in pairs(owner.reports or {}) do
        if reports[name] then
          fields.refuse(("there is already a report %s"):format(native.describe(name)), "reports")
        end
        reports[name] = report
      end
    end
  end
  return reports
end

---@param extensions talus.Extension[]
---@param reports table<string, talus.ReportDeclaration>
---@return table<string, true>
local function gatherEvents(extensions, reports)
  local events = {}
  for _, report in pairs(reports) do
    if report.event then events[report.event] = true end
  end
  for _, extension in ipairs(extensions) do
    for _, name in ipairs(fields.words(extension.events or {}, "the names", "events")) do
      events[name] = true
    end
  end
  return events
end

---@param extensions talus.Extension[] The world's comes first.
---@return table declaration
---@return table<string, function> customEffects
---@return function[][] checks In stages. Each stage runs only if the pack is sound so far.
return function(extensions)
  for i = 2, #extensions do
    checkExtension(extensions[i])
  end
  local context = { sections = nameSections(extensions), types = ANY_TYPE, depth = 0 }
  local sections, fieldChecks = normaliseSections(extensions, context.sections)
  local effects, customEffects = normaliseEffects(extensions, context.sections)
  local reports, sectionChecks = gatherReports(), {}
  each(extensions, "sections", function(_, declared) sectionChecks[#sectionChecks + 1] = declared.check end)
  return {
    sections = sections,
    effects = effects,
    pack = packType(sections, context),
    rule = fields.normalise(RULE, context, "rule"),
    actions = actionTypes(extensions, context),
    roots = paths.gather(extensions, "root", context.sections),
    members = paths.gather(extensions, "entity", context.sections),
    events = gatherEvents(extensions, reports),
    reports = reports,
  },
    customEffects,
    { fieldChecks, sectionChecks }
end
