-- The fields of each kind of record.
local check = require "talus.rules.narrative.check"
local form = require "talus.rules.form"
local talus = require "talus"
local terms = require "talus.rules.narrative.terms"

local WARGAME = "wargame statistics have no place in a story-first system; say in words what it does"
local HIT_POINTS = "that is hit points in disguise; list the setbacks that it can suffer in narrativeEndurance"

local forms = {}

---Fields that people are known to try, and why they are refused.
---@type table<string, string>
forms.REFUSED =
  { hp = HIT_POINTS, hitPoints = HIT_POINTS, turnOrder = "there is no turn order; a scene has intentions" }
for name in
  ("initiative attack attackRoll attackBonus toHit ac armourClass armorClass save saves savingThrow savingThrows actionPoints ap damage damageDice damageFormula"):gmatch "%S+"
do
  forms.REFUSED[name] = WARGAME
end

---@param name any
---@return string?
local function whyNot(name)
  local function plain(word)
    return (word:gsub("[ _-]", ""):gsub("[A-Z]", function(letter) return string.char(letter:byte() + 32) end))
  end
  for known, reason in pairs(forms.REFUSED) do
    if type(name) == "string" and plain(name) == plain(known) then return reason end
  end
end

---@type Form
local function prose(value, path, fault)
  if not form.isTable(value) then return form.text(value, path, fault) end
  if #talus.keys(value) == 0 then fault(path, "can't be empty") end
  if value[1] and not form.isList(value) then fault(path, "must be a list or a table by name, not both") end
  for key, line in talus.pairs(value) do
    form.text(line, type(key) == "string" and path .. "." .. key or ("%s[%s]"):format(path, talus.describe(key)), fault)
  end
end

---@type Form
local function severity(value, path, fault)
  if type(value) == "number" or type(value) == "string" and value:find "[0-9+*]" then
    fault(path, "is refused as a damage formula: " .. WARGAME .. ', with one word for its severity, or "None"')
  else
    form.text(value, path, fault)
  end
end

local SETBACKS = form.list(form.text, "an enemy needs setbacks that it can suffer")

---@type Form
local function endurance(value, path, fault)
  if type(value) == "number" then return fault(path, "is refused: " .. HIT_POINTS) end
  SETBACKS(value, path, fault)
end

local AMOUNT, TEXT = form.whole(1), form.text
local PRICES = {
  hp = form.record({ kind = TEXT, amount = AMOUNT }, { text = TEXT }),
  mana = form.record({ kind = TEXT, amount = AMOUNT }, { text = TEXT }),
  condition = form.record({ kind = TEXT, condition = TEXT }, { text = TEXT }),
  position = form.record({ kind = TEXT, position = TEXT }, { text = TEXT }),
  threat = form.record({ kind = TEXT, threat = TEXT }, { text = TEXT }),
}
for _, counter in ipairs(terms.COUNTERS) do
  PRICES[counter] = form.record({ kind = TEXT }, { amount = AMOUNT, text = TEXT })
end
local PRICE_KIND = form.oneOf(talus.keys(PRICES))

---@type Form
local function price(value, path, fault)
  local kind = form.isTable(value) and value.kind or nil
  if PRICES[kind] then return PRICES[kind](value, path, fault) end
  PRICE_KIND(kind, path .. ".kind", fault)
end

local NOTHING_CHANGES = "no roll may leave things as they were"
local PRICE_LIST = form.list(price, NOTHING_CHANGES)

forms.REASON, forms.VICTORY = form.oneOf(terms.REASONS), form.oneOf(terms.VICTORIES)
local SUCCESS = form.record({}, { text = TEXT, setback = TEXT, finish = forms.REASON, victory = forms.VICTORY })

---@type Form
local function success(value, path, fault)
  if not form.isTable(value) then return form.text(value, path, fault) end
  SUCCESS(value, path, fault)
  if #talus.keys(value) == 0 then fault(path, "can't be empty: " .. NOTHING_CHANGES) end
  if value.victory and not value.finish then fault(path .. ".victory", "needs a `finish` beside it") end
end

---@class Narrative.Shape
---@field required table<string, Form>
---@field optional table<string, Form>
---@field form Form

---@param required table<string, Form>
---@param optional table<string, Form>
---@return Narrative.Shape
local function shape(required, optional)
  local all = { id = TEXT, name = TEXT, description = TEXT, extra = form.any }
  for name, field in pairs(optional) do
    all[name] = field
  end
  return { required = required, optional = optional, form = form.record(required, all, whyNot) }
end

local IDS = form.list(TEXT)
local character = { hp = AMOUNT, mana = form.whole(0), skills = IDS, spells = IDS }
for _, ability in ipairs(terms.ABILITIES) do
  character[ability] = check.SCORE
end

local EFFECTS = form.record(
  { target = prose, scope = prose, duration = prose, limitations = prose, cost = prose, consequences = prose },
  nil,
  whyNot
)
local RANGE = form.is("its reach, in words", form.isText)
local ABILITY = shape(
  { mechanic = prose, range = RANGE, mpCost = form.whole(0), damage = severity, effects = EFFECTS },
  { evolvesTo = TEXT, evolvesFrom = TEXT }
)

forms.INTENTION = shape(
  { ability = check.ABILITY, dc = check.DC, success = success, cost = PRICE_LIST, complication = PRICE_LIST },
  { visible = form.boolean, nonviolent = form.boolean }
).form

forms.COST_MARGIN = form.whole(0)

---@type table<string, Narrative.Shape>
forms.shapes = {
  characters = shape(character, {}),
  skills = ABILITY,
  spells = ABILITY,
  enemies = shape({
    goal = prose,
    instinct = prose,
    presence = prose,
    tells = prose,
    limits = prose,
    vulnerability = prose,
    aftermath = prose,
  }, { narrativeEndurance = endurance }),
  threats = shape({ problem = prose, resolution = prose }, { enemy = TEXT, open = form.boolean }),
  scenes = shape({
    objective = TEXT,
    playerWants = prose,
    enemyWants = prose,
    positions = prose,
    tells = prose,
    stakes = form.record { player = TEXT, enemy = TEXT },
    intentions = form.any,
  }, { enemy = TEXT, costMargin = forms.COST_MARGIN }),
}

return forms
