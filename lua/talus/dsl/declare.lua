-- Joins the built-in declarations and a game's own into the one table that the core reads
-- (engine/dsl/dialect.c). The core trusts it, so all checking is done here.
local declareEffects = require "talus.dsl.declare_effects"
local declareSections = require "talus.dsl.declare_sections"
local declarations = require "talus.dsl.declarations"
local checker = require "talus.dsl.checker"
local fields = require "talus.dsl.fields"
local native = require "talus.native"
local paths = require "talus.dsl.paths"
local tables = require "talus.tables"

---A path is written as `content.spells.frost.costs[1]`. With a warning, the pack still loads.
---@alias talus.ReportFault fun(path: string, message: string, severity?: "warning")

---@class talus.Extension
---@field effects? table<string, talus.EffectDeclaration>|talus.EffectDeclaration[]
---@field operators? table<string, talus.OperatorDeclaration>|talus.OperatorDeclaration[]
---@field intents? table<string, talus.IntentDeclaration>|talus.IntentDeclaration[]
---@field sections? table<string, talus.SectionDeclaration>|talus.SectionDeclaration[]
---@field actions? table<string, talus.ActionDeclaration> Fields that slices read from the world's actions.
---@field paths? table<"root"|"entity", (string|talus.PathDeclaration)[]> Of the slices with those scopes.
---@field events? string[] So that a rule which waits for a misspelt one gets a warning.
---@field globalEvents? string[] The same for those with no source or target, which a rule hears only `as` any.

---@class talus.ActionDeclaration
---@field fields talus.FieldDeclaration[]
---@field reports? table<string, talus.ReportDeclaration> Only for the world's own.

local BUILT_IN = require "talus.world.dialect"
local ANY_TYPE = fields.typesBut()
local RULE = {
  type = "record",
  noun = "rule",
  fields = {
    { name = "on", type = "string" },
    { name = "before", type = "string" },
    { name = "as", type = "enum", values = { "source", "target", "any" } },
    { name = "priority", type = "number" },
    { name = "when", type = "predicate" },
    { name = "set", type = "map", of = "any" },
    { name = "cancel", type = "predicate" },
    { name = "then", type = "effects" },
    { name = "id", type = "string" },
    { name = "name", type = "string" },
    { name = "description", type = "string" },
    { name = "extra", type = "any" },
  },
}

-- A field that is `any` here is checked where it is read, below.
local checkExtension = checker.options("an extension", {
  { name = "effects", type = "any" },
  { name = "operators", type = "any" },
  { name = "intents", type = "any" },
  { name = "sections", type = "any" },
  { name = "actions", type = "any" },
  { name = "paths", type = "any" },
  { name = "events", type = "any" },
  { name = "globalEvents", type = "any" },
})
local checkAction = checker.options("an action", { { name = "fields", type = "list", required = true } })

local WORLD_ACTIONS = {}
for i, name in ipairs(native.keys(BUILT_IN.actions)) do
  WORLD_ACTIONS[i] = { name = name, type = "any" }
end
local checkActionNames = checker.options("actions", WORLD_ACTIONS)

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
        declarations.addField(gathered[name], declared.fields[i], name)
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
---@return table<string, boolean> events Whether each may have a source or a target.
local function gatherEvents(extensions, reports)
  local events = {}
  for _, report in pairs(reports) do
    if report.event then events[report.event] = true end
  end
  for _, extension in ipairs(extensions) do
    for _, name in ipairs(fields.words(extension.events or {}, "the names", "events")) do
      events[name] = true
    end
    for _, name in ipairs(fields.words(extension.globalEvents or {}, "the names", "globalEvents")) do
      events[name] = false
    end
  end
  return events
end

---@param extensions talus.Extension[] The world's comes first.
---@param isTrusted? boolean Whether all are Talus's own. Those are still checked whenever a game extends them.
---@return table declaration
---@return table<string, function> functions Those of the custom effects and operators, by noun.
---@return function[][] checks In stages. Each stage runs only if the pack is sound so far.
return function(extensions, isTrusted)
  for i = 2, #extensions do
    checkExtension(extensions[i])
  end
  local context = { sections = declareSections.name(extensions), types = ANY_TYPE, depth = 0, isTrusted = isTrusted }
  local sections, fieldChecks, renamed = declareSections.normalise(extensions, context)
  local effects, forms, functions = declareEffects(extensions, context)
  local reports, sectionChecks = gatherReports(), {}
  for _, section in ipairs(declarations.gather(extensions, "sections")) do
    sectionChecks[#sectionChecks + 1] = section.declared.check
  end
  local roots, members =
    paths.gather(extensions, "root", context.sections), paths.gather(extensions, "entity", context.sections)
  sectionChecks[#sectionChecks + 1] = paths.checkOfIds(roots, members, context.sections)
  return {
    sections = sections,
    renamed = renamed,
    effects = effects,
    forms = forms,
    pack = declareSections.packType(sections, context),
    rule = fields.normalise(RULE, context, "rule"),
    actions = actionTypes(extensions, context),
    roots = roots,
    members = members,
    events = gatherEvents(extensions, reports),
    reports = reports,
  },
    functions,
    { fieldChecks, sectionChecks }
end
