-- What `gather` adds up for a check, as part of a linked program.
local eachSource = require "talus.rules.modifiers.sources"
local internal = require "talus.rules.modifiers.internal_types"
local matching = require "talus.rules.modifiers.matching"
local records = require "talus.rules.modifiers.records"
local talus = require "talus"

local B = talus.dsl.build

---@alias Modifiers.Subject { skill: string?, attribute: string?, tags: string[]? } What a check is of.

local HAS_TEMPORARY = { exists = { "actor", "modifiers" } }

local SECTIONS = { "ancestries", "items", "conditions" }
-- Linking is not charged to a transaction, and a pack decides how many checks there are. So past these sizes, a check
-- finds its modifiers each time that it is made, which is charged.
local MOST_SEARCHED, MOST_LINKED = 2000, 128

local programs = {}

local sourcesByPack = setmetatable({}, { __mode = "k" })

---@param pack talus.Pack
---@return { ids: table<string, string[]>, size: integer } sources The entries with modifiers, and the work to search them.
local function sourcesOf(pack)
  if sourcesByPack[pack] then return sourcesByPack[pack] end
  local sources = { ids = {}, size = 0 }
  for _, section in ipairs(SECTIONS) do
    local ids = {}
    for _, id in ipairs(pack:ids(section)) do
      local modifiers = pack:get(section, id).checkModifiers
      ids[#ids + 1] = modifiers[1] and id
      for _, modifier in ipairs(modifiers) do
        sources.size = sources.size
          + 1
          + #(modifier.skills or {})
          + #(modifier.attributes or {})
          + #(modifier.tags or {})
      end
    end
    sources.ids[section] = ids
  end
  sourcesByPack[pack] = sources
  return sources
end

---@param pack talus.Pack
---@param subject Modifiers.Subject
---@param skill table
---@return table<string, table<string, any[]>>? amounts Those that count, by section and id; nil if there are too many.
local function amountsFor(pack, subject, skill)
  local sources, amounts, count = sourcesOf(pack), {}, 0
  if sources.size + #(skill.tags or {}) > MOST_SEARCHED then return nil end
  local match = matching.of(subject, skill)
  for _, section in ipairs(SECTIONS) do
    for _, id in ipairs(sources.ids[section]) do
      local own = matching.inEntry(match, pack:get(section, id))
      if own[1] then
        amounts[section] = amounts[section] or {}
        amounts[section][id], count = own, count + #own
      end
    end
  end
  return count <= MOST_LINKED and amounts or nil
end

---@param amounts table<string, table<string, any[]>>
---@param call talus.Call
---@return table? node Nil if there are none.
local function sumOver(amounts, call)
  local sums = { entity = B.ref "actor.id" }
  for section, byId in talus.pairs(amounts) do
    sums[section] = {}
    for id, terms in talus.pairs(byId) do
      for i, amount in ipairs(terms) do
        terms[i] = call(amount, { "actor", "magnitude" })
      end
      sums[section][id] = terms[2] and { add = terms } or terms[1]
    end
  end
  return next(amounts) and { sumOver = sums }
end

---Returns a check's modifiers as an expression and an effect, for a program built with `talus.dsl.link`.
---@param pack talus.Pack
---@param subject Modifiers.Subject
---@param call talus.Call
---@return table total The expression for the sum of the modifiers that `actor` has for such a check.
---@return table spend The effect that spends a use of each temporary one in that sum.
function programs.link(pack, subject, call)
  if not talus.isPack(pack) or type(call) ~= "function" then
    talus.raise("invalid_argument", "link takes a pack, what the check is of, and the `call` of talus.dsl.link")
  end
  records.validateSubject(subject, "subject")
  local skill = subject.skill and pack:get("skills", subject.skill) or {}
  local terms, attribute = {}, subject.attribute or skill.attribute
  if attribute then terms[#terms + 1] = B.ref { "actor", "mod", attribute } end
  if subject.skill then terms[#terms + 1] = B.ref({ "actor", "skills", subject.skill }, 0) end
  local fields = { actor = B.ref "actor.id", skill = subject.skill, attribute = subject.attribute, tags = subject.tags }
  local amounts = amountsFor(pack, subject, skill)
  terms[#terms + 1] = not amounts and { packModifiers = fields } or sumOver(amounts or {}, call)
  terms[#terms + 1] = B.cond(HAS_TEMPORARY, { temporaryModifiers = fields }, 0)
  return { add = terms }, B.if_(HAS_TEMPORARY, { { spendModifiers = fields } })
end

---@param args table
---@param state table
---@return Modifiers.Match
local function matchOf(args, state)
  local skill = args.skill and talus.content.get(state, "skills", args.skill) or {}
  talus.spend(#(skill.tags or {}))
  return (matching.of(args, skill))
end

---@param args table
---@param state table
---@return Modifiers.Temporary[]
local function counted(args, state) return matching.temporary(matchOf(args, state), state.modifiers[args.actor]) end

---The operator `packModifiers`.
---@param args table
---@param state table
---@return number
function programs.sumFromPack(args, state)
  local match, sums, ancestry = matchOf(args, state), {}, state.world.entities[args.actor].ancestry
  local function add(entry, magnitude)
    local amounts = entry and matching.inEntry(match, entry) or {}
    for i, amount in ipairs(amounts) do
      amounts[i] = talus.dsl.amount(amount, { actor = args.actor, magnitude = magnitude }, state)
    end
    sums[#sums + 1] = talus.sum(amounts)
  end
  add(ancestry and talus.content.entry(state, "ancestries", ancestry))
  eachSource(state, args.actor, add)
  return talus.sum(sums)
end

---The operator `temporaryModifiers`.
---@param args table
---@param state table
---@return number
function programs.sumTemporary(args, state) return talus.sum(counted(args, state), "amount") end

---The effect `spendModifiers`.
---@param args table
---@param state table
---@return table[]?
function programs.spendTemporary(args, state)
  local used = {}
  for _, modifier in ipairs(counted(args, state)) do
    if modifier.uses then used[#used + 1] = { actor = args.actor, id = modifier.id } end
  end
  return used[1] and { { op = "dispatch", action = { type = internal.SPEND, used = used } } }
end

return programs
