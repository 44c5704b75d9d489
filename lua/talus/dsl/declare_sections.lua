-- Joins the sections of the extensions.
local checker = require "talus.dsl.checker"
local declarations = require "talus.dsl.declarations"
local fields = require "talus.dsl.fields"
local native = require "talus.native"

---@class talus.SectionDeclaration
---@field name? string As `content.spells`. Needed unless it is declared under its name.
---@field noun? string What messages call an entry.
---@field actor? string What explanations call its `actor`.
---@field fields? talus.FieldDeclaration[] For a section that exists, they are added to its own.
---@field refused? table<string, string> For fields that its entries lack and people are known to try, the reason.
---@field setting? talus.FieldDeclaration In place of entries, the type of its one value.
---@field check? fun(pack: talus.Pack, report: talus.ReportFault) For what types can't say. It runs once all else is sound.
---@field yields? boolean A later section may take its name. "talus:" and its key always find this one.

local ANY_TYPE, PREFIX = fields.typesBut(), declarations.PREFIX
local PACK_FIELDS = {
  { name = "format", type = "whole", min = 1 },
  { name = "id", type = "string" },
  { name = "$schema", type = "string" },
}

local sections = {}

---@param name string
---@return string
local function keyOf(name) return name:match "[^.]*$" end

---@param section talus.NamedDeclaration
---@return string name By which it is found among the names.
local function handleOf(section) return section.declared.yields and PREFIX .. keyOf(section.name) or section.name end

---All are named first, since any may refer to any other.
---@param extensions talus.Extension[]
---@return table<string, string> names The full name, by each name that finds a section.
function sections.name(extensions)
  local all, names, isClaimed = declarations.gather(extensions, "sections"), {}, {}
  for _, section in ipairs(all) do
    if not section.declared.yields then isClaimed[keyOf(section.name)] = true end
  end
  for _, section in ipairs(all) do
    local handle = handleOf(section)
    if not names[handle] then
      local group, key = section.name:match "^([^.]+)%.([^.]+)$"
      if not group then
        group, key = "content", section.name
      end
      if key:find(".", 1, true) then fields.refuse('a section is named as "content.spells"', section.path) end
      for _, field in ipairs(PACK_FIELDS) do
        if group == field.name then fields.refuse(('"%s" is a field of a pack already'):format(group), section.path) end
      end
      if section.declared.yields and isClaimed[key] then key = handle end
      local name = group .. "." .. key
      names[name], names[key] = name, names[key] or name -- A short name goes to the first that has it.
      if section.declared.yields then names[handle] = name end
    end
  end
  return names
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

---What the extensions have declared of one section.
---@class talus.SectionDraft
---@field section table
---@field path string Of its last declaration.
---@field setting? talus.FieldDeclaration
---@field refused? table<string, string>
---@field fields table[]
---@field firstNames table<table, any> Of each field, before it yielded.
---@field isWorlds table<table, boolean>

---@param draft talus.SectionDraft
---@param addition talus.NamedDeclaration
local function extend(draft, addition)
  local declared, path = addition.declared, addition.path
  draft.path = path
  for i = 1, native.listLength(declared.fields or {}, path .. ".fields") do
    local field = declarations.addField(draft.fields, declared.fields[i], path)
    if type(field) == "table" then
      draft.firstNames[field], draft.isWorlds[field] = field.name, addition.isBuiltIn
    end
  end
  for field, reason in pairs(declared.refused or {}) do
    draft.refused = draft.refused or {}
    draft.refused[field] = reason
  end
end

---@param draft talus.SectionDraft
---@param outer talus.FieldContext
---@param renamed table<string, string>
---@return function? fieldCheck
local function finish(draft, outer, renamed)
  local section, checked = draft.section, {}
  local entry = { type = "record", noun = section.noun, fields = draft.fields, entry = true, refused = draft.refused }
  local context = fields.contextFor(outer, ANY_TYPE)
  context.checked = checked
  section.type = fields.normalise(draft.setting or entry, context, draft.path)
  if draft.setting and section.type.type == "record" then fields.refuse("a setting can't be a record", draft.path) end
  for i, field in ipairs(draft.fields) do
    local normal, first = section.type.fields[#section.type.fields - #draft.fields + i], draft.firstNames[field]
    if draft.isWorlds[field] then normal.worldName = first end
    if field.name ~= first then renamed[section.name .. "." .. first] = field.name end
  end
  return checked[1] and takeFieldChecks(section, checked)
end

---@param extensions talus.Extension[]
---@param context talus.FieldContext
---@return table[] sections
---@return function[] fieldChecks
---@return table<string, string> renamed The fields that have yielded, as by `content.abilities.check`.
function sections.normalise(extensions, context)
  local list, drafts, fieldChecks, renamed = {}, {}, {}, {}
  for _, addition in ipairs(declarations.gather(extensions, "sections")) do
    local declared, name = addition.declared, context.sections[handleOf(addition)]
    local draft = drafts[name]
    if draft and (draft.setting or declared.setting) or declared.setting and (declared.fields or declared.refused) then
      fields.refuse("a setting is one value, declared once, with no fields", addition.path)
    end
    if not draft then
      local group, key = name:match "^(.*)%.(.*)$"
      list[#list + 1] = {
        name = name,
        group = group,
        key = key,
        alias = declared.yields and handleOf(addition) or nil,
        noun = declared.noun or key .. " entry",
        actor = declared.actor,
      }
      draft = { section = list[#list], setting = declared.setting, fields = {}, firstNames = {}, isWorlds = {} }
      drafts[name] = draft
    end
    extend(draft, addition)
  end
  for _, section in ipairs(list) do
    fieldChecks[#fieldChecks + 1] = finish(drafts[section.name], context, renamed)
  end
  return list, fieldChecks, renamed
end

---@param list table[]
---@param context talus.FieldContext
---@return table
function sections.packType(list, context)
  local top, groups = fields.normaliseAll(PACK_FIELDS, context, "pack"), {}
  for _, section in ipairs(list) do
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

return sections
