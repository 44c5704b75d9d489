-- A rule in words: what sets it off, and then what it does.
local effects = require "talus.explain.effects"
local native = require "talus.native"
local operators = require "talus.explain.operators"
local paths = require "talus.explain.paths"
local text = require "talus.explain.text"

local rules = {}

local EVENT_FORMS = {
  source = "when {{owner}} causes the event {{event}}",
  target = "when the event {{event}} happens to {{owner}}",
  any = "when the event {{event}} happens anywhere",
}

-- An effect's own sentence is an order, which can't follow "before". A declared intent has a sentence like these.
local INTENT_SENTENCES = {
  damage = "damage is dealt[ by {{source}}][ to {{target}}]",
  heal = "healing is given[ by {{source}}][ to {{target}}]",
  adjustResource = "a resource[ of {{target}}] is changed[ by {{source}}]",
  applyCondition = "a condition is applied[ by {{source}}][ to {{target}}]",
  removeCondition = "a condition[ on {{target}}] is ended[ by {{source}}]",
  setFlag = "a flag is set[ by {{source}}]",
  learnLore = "lore is revealed[ by {{source}}]",
  grantItem = "an item is given[ by {{source}}][ to {{target}}]",
  removeItem = "an item is taken[ by {{source}}][ from {{target}}]",
  adjustReputation = "a standing is changed[ by {{source}}]",
  setDisposition = "a disposition[ of {{target}}] is set[ by {{source}}]",
  adjustCurrency = "the purse is changed[ by {{source}}]",
  move = "{{target}} is moved[ by {{source}}]",
  setTerrain = "terrain is changed[ by {{source}}]",
  setComponent = "a component[ of {{target}}] is set[ by {{source}}]",
  emit = "something is announced[ by {{source}}]",
  noise = "a noise is made[ by {{source}}]",
}
local INTENT_NOUNS = { damage = "damage", heal = "healing", move = "move", noise = "noise" }

---@param wording talus.Wording
---@param intent table
---@param part "source"|"target"|"any"
---@return string
local function beforeIntent(wording, intent, part)
  local form = intent.isApplied and INTENT_SENTENCES[intent.name] or intent.sentence
  local owner, isNamed = wording.names.actor, false
  local words = (form or ("the %s happens"):format(text.spaced(intent.name)))
    :gsub("%[(.-)%]", function(optional) return optional:find("{{" .. part .. "}}", 1, true) and optional or "" end)
    :gsub("{{(.-)}}", function(name)
      isNamed = isNamed or name == part
      return name == part and owner or EVENT_FORMS[name] and "anyone" or "any " .. text.spaced(name)
    end)
  if part == "any" then return ("before %s anywhere"):format(words) end
  return "before " .. words .. (isNamed and "" or (", with %s as its %s"):format(owner, part))
end

---What a `before` rule does to its intent.
---@param wording talus.Wording
---@param intent table
---@param rule table
---@return string[]
local function changes(wording, intent, rule)
  local parts, noun = {}, wording.names.intent
  for _, field in ipairs(rule.set and intent.fields or {}) do
    local value, label = rule.set[field.name], ("%s's %s"):format(noun, text.spaced(field.name))
    if value == native.null then
      parts[#parts + 1] = "clear " .. label
    elseif value ~= nil then
      parts[#parts + 1] = ("set %s to %s"):format(label, operators.argument(wording, field, value) or "nothing")
    end
  end
  if rule.cancel then
    local test = rule.cancel ~= true and " if " .. operators.test(wording, rule.cancel) or ""
    parts[#parts + 1] = "cancel " .. noun .. test
  end
  return parts
end

---@param wording talus.Wording
---@param intent? table
---@param rule table
---@return string
local function body(wording, intent, rule)
  local parts = intent and changes(wording, intent, rule) or {}
  if rule["then"] or not parts[1] then
    parts[#parts + 1] = effects.list(wording, rule["then"] or {}, rule.when ~= nil or parts[1] ~= nil)
  end
  local words = table.concat(parts, "; and ")
  if rule.when == nil then return words end
  return (parts[2] and "if %s, (%s)" or "if %s, %s"):format(operators.test(wording, rule.when), words)
end

---@param wording talus.Wording
---@param source table As it was written.
---@param usualOpening? string For a rule that waits for no event and no intent.
---@return string
function rules.describe(wording, source, usualOpening)
  local rule = {}
  for key, value in pairs(source) do
    if value ~= native.null then rule[key] = value end
  end
  local intent, part, opening = wording.intents[rule.before], rule.as or "source", usualOpening
  if intent then
    local noun = intent.isApplied and (INTENT_NOUNS[intent.name] or "effect") or text.spaced(intent.name)
    opening, wording = beforeIntent(wording, intent, part), paths.naming(wording, "intent", "the " .. noun)
    wording.hasIntent = true
  elseif rule.on then
    local event = text.spaced((rule.on:gsub("^world/", "")))
    opening = EVENT_FORMS[part]:gsub("{{(%a+)}}", { owner = wording.names.actor, event = event })
  end
  local parts = { opening }
  if (rule.priority or 0) ~= 0 then parts[#parts + 1] = "at a priority of " .. native.formatNumber(rule.priority) end
  parts[#parts + 1] = body(wording, intent, rule)
  -- Rules of the first release's form keep the text that they had, which has no name.
  local name = (rule.as or intent) and rule.name
  return (name and name .. ": " or "") .. table.concat(parts, ", ")
end

return rules
