local eachSource = require "talus.rules.modifiers.sources"
local gather = require "talus.rules.modifiers.gather"
local talus = require "talus"

local selectors = {}

---Within `talus.observe`, all the programs that a selector runs share one limit on steps.
---@generic F: function
---@param selector F
---@return F
local function observed(selector)
  return function(...) return talus.observe(selector, ...) end
end

---Returns the labelled modifiers of a check, leaving out those of 0. It spends no uses. A bad query raises
---`invalid_query`.
---@param state table
---@param query Modifiers.Query
---@return Skills.Modifier[] list The query's own `modifiers` come last, as they were given.
function selectors.forCheck(state, query) return (gather(state, query)) end

selectors.forCheck = observed(selectors.forCheck)

---What a derived stat is made of: its formula, as `base`, then equipment and conditions.
---@param state table
---@param actor string
---@param stat string
---@return Modifiers.Entry[]
function selectors.forStat(state, actor, stat)
  local formula, entity, list = talus.content.get(state, "derivedStats", stat).formula, state.world.entities[actor], {}
  if not entity then talus.raise("invalid_query", "there is no such entity; spawn it first", "actor") end
  local function add(label, field, magnitude)
    local amount = field and talus.dsl.amount(field, { actor = actor, magnitude = magnitude }, state) or 0
    if amount ~= 0 then list[#list + 1] = { label = label, amount = amount } end
  end
  add("base", formula)
  eachSource(state, actor, function(entry, magnitude)
    if entry.modifiers then add(entry.name or entry.id, entry.modifiers[stat], magnitude) end
  end)
  return list
end

selectors.forStat = observed(selectors.forStat)

---Returns the actor's temporary modifiers.
---@param state table
---@param actor string
---@return Modifiers.Temporary[] copies In id order, with what is left of their turns and uses.
function selectors.temporary(state, actor)
  local list = {}
  for _, modifier in talus.pairs(talus.sliceOf(state, "modifiers")[actor] or {}) do
    list[#list + 1] = talus.toTable(modifier)
  end
  return list
end

---A selector that joins the lists of others, which get its arguments. A list may stand for one.
---@param ... (fun(state: table, ...): Skills.Modifier[]?)|Skills.Modifier[]
---@return fun(state: table, ...): Skills.Modifier[]
function selectors.combine(...)
  local parts = { ... }
  local isState = talus.isView(parts[1]) and (parts[1] --[[@as table]]).clock
  if isState or #talus.keys(parts) ~= select("#", ...) then
    talus.raise(
      "invalid_argument",
      "combine takes selectors or lists, and returns a selector; call that with the state"
    )
  end
  return observed(function(...)
    local joined = {}
    for _, part in ipairs(parts) do
      local list = part --[[@as any]]

      if type(part) == "function" then list = part(...) end
      selectors.total(list or {}) -- This raises unless it is a list of modifiers.

      for _, modifier in talus.ipairs(list or {}) do
        joined[#joined + 1] = modifier
      end
    end
    return joined
  end)
end

---Returns the sum of a list of modifiers. It raises for anything else.
---@param list Skills.Modifier[]
---@return number
function selectors.total(list) return talus.sum(list, "amount", "modifiers") end

---Returns a list of modifiers as text, such as "melee +2, afraid -1".
---@param list Skills.Modifier[]
---@return string
function selectors.explain(list)
  selectors.total(list) -- This raises unless it is a list of modifiers.
  local parts = {}
  for i, modifier in talus.ipairs(list) do
    local amount = type(modifier) == "number" and modifier or modifier.amount
    local label = type(modifier) ~= "number" and modifier.label
    parts[i] = (label and (type(label) == "string" and label or talus.describe(label)) .. " " or "")
      .. (amount >= 0 and "+" or "")
      .. talus.formatNumber(amount)
  end
  return table.concat(parts, ", ")
end

return selectors
