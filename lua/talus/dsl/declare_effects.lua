-- Joins the effects, the operators and the intents of the extensions. Each is a name with fields.
local check = require "talus.check"
local declarations = require "talus.dsl.declarations"
local fields = require "talus.dsl.fields"
local native = require "talus.native"
local queries = require "talus.dsl.queries"

---@class talus.IntentDeclaration
---@field name? string Needed unless it is declared under its name.
---@field fields? talus.FieldDeclaration[] In the order that they are evaluated.
---@field sentence? string What it does, with a `{{field}}` for each value.

---@class talus.EffectDeclaration: talus.IntentDeclaration
---@field intents? fun(args: table, state: table?): table[]? What a game's own effect comes to.
---@field reports? table<string, talus.ReportDeclaration> What a built-in one tells of.
---@field bare? boolean A built-in one's only field is written in place of an object of fields.
---@field linked? boolean Only a linked program can use it.
---@field yields? boolean A later effect may take its name.

---@class talus.OperatorDeclaration: talus.IntentDeclaration
---@field value? fun(args: table, state: table?): any
---@field gives? talus.FieldDeclaration|string With "boolean", it is a predicate too.
---@field linked? boolean

local EFFECT_TYPES = fields.typesBut("record", "union", "expression", "rule")
local OPERATOR_TYPES = fields.typesBut("record", "union", "expression", "effects", "rule")
local VALUE_TYPES = fields.typesBut("record", "union", "expression", "predicate", "effects", "rule")
local KINDS = {
  { key = "effects", noun = "effect", types = EFFECT_TYPES, body = "intents" },
  { key = "operators", noun = "operator", types = OPERATOR_TYPES, body = "value" },
  { key = "intents", noun = "intent", types = VALUE_TYPES },
}

---@param item talus.NamedDeclaration
---@param kind table
---@param outer talus.FieldContext
---@return table
local function normalise(item, kind, outer)
  local declared, path = item.declared, item.path
  if not item.isBuiltIn then
    if kind.body then check.type(declared[kind.body], "function", ("an %s's %s"):format(kind.noun, kind.body), path) end
    if declared.reports then fields.refuse("only a built-in effect has reports", path) end
  end
  local context = fields.contextFor(outer, kind.types)
  context.usualBindings = {}
  local namespace = (declared.linked and "linked " or "") .. kind.noun
  return {
    type = "record",
    name = item.name,
    namespace = namespace,
    noun = ("the %s %s"):format(namespace, native.describe(item.name)),
    sentence = declared.sentence,
    custom = not item.isBuiltIn,
    isApplied = declared.reports and true,
    bare = declared.bare,
    fields = fields.normaliseAll(declared.fields or {}, context, path),
    of = declared.gives and fields.normalise(declared.gives, fields.contextFor(outer, VALUE_TYPES), path .. ".gives"),
  }
end

---@param extensions talus.Extension[]
---@param outer talus.FieldContext
---@return table[] effects Those that a pack can use.
---@return table[] forms All the others.
---@return table<string, function> functions By noun.
return function(extensions, outer)
  local all, byNoun, functions = {}, { ['the effect "dispatch"'] = {} }, {}
  for _, kind in ipairs(KINDS) do
    for _, item in ipairs(declarations.gather(extensions, kind.key)) do
      local form = normalise(item, kind, outer)
      local earlier = byNoun[form.noun]
      if earlier and not earlier.yields then
        fields.refuse(("there is already an %s %s"):format(kind.noun, native.describe(item.name)), item.path)
      end
      -- The core has code for a built-in one, so that stays, for linked programs.
      if earlier then earlier.form.namespace = not earlier.form.custom and "linked effect" or nil end
      byNoun[form.noun] = { form = form, yields = item.declared.yields }
      if form.isApplied then byNoun[("the intent %s"):format(native.describe(item.name))] = {} end
      all[#all + 1], functions[form.noun] = form, item.declared[kind.body]
    end
  end
  local effects, forms = {}, {}
  for _, form in ipairs(all) do
    if form.namespace then table.insert(form.namespace == "effect" and effects or forms, form) end
  end
  for _, declared in ipairs(queries) do
    local context = fields.contextFor(outer, OPERATOR_TYPES)
    local record = fields.normaliseAll(declared.fields, context, declared.name)
    forms[#forms + 1] = { type = "record", name = declared.name, noun = declared.noun, fields = record }
  end
  return effects, forms, functions
end
