-- What `gather` adds up for a check, as part of a linked program.
local internal = require "talus.rules.modifiers.internal_types"
local matching = require "talus.rules.modifiers.matching"
local records = require "talus.rules.modifiers.records"
local talus = require "talus"

local B = talus.dsl.build

---@alias Modifiers.Subject { skill: string?, attribute: string?, tags: string[]? } What a check is of.

local HAS_TEMPORARY = { exists = { "actor", "modifiers" } }

local programs = {}

---@param pack talus.Pack
---@param section string
---@param match Modifiers.Match
---@param call talus.Call
---@return table<string, any>? sums By id; nil if no entry has a modifier that counts.
local function sumsIn(pack, section, match, call)
  local sums = {}
  for _, id in ipairs(pack:ids(section)) do
    local terms = matching.inEntry(match, pack:get(section, id))
    for i, amount in ipairs(terms) do
      terms[i] = call(amount, { "actor", "magnitude" })
    end
    sums[id] = terms[2] and { add = terms } or terms[1]
  end
  return next(sums) and sums or nil
end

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
  local match, attribute = matching.of(subject, subject.skill and pack:get("skills", subject.skill) or {})
  local terms, sums = {}, { entity = B.ref "actor.id" }
  if attribute then terms[#terms + 1] = B.ref { "actor", "mod", attribute } end
  if subject.skill then terms[#terms + 1] = B.ref({ "actor", "skills", subject.skill }, 0) end
  for _, section in ipairs { "ancestries", "items", "conditions" } do
    sums[section] = sumsIn(pack, section, match, call)
  end
  if sums.ancestries or sums.items or sums.conditions then terms[#terms + 1] = { sumOver = sums } end
  local fields = { actor = B.ref "actor.id", skill = subject.skill, attribute = subject.attribute, tags = subject.tags }
  terms[#terms + 1] = B.cond(HAS_TEMPORARY, { temporaryModifiers = fields }, 0)
  return { add = terms }, B.if_(HAS_TEMPORARY, { { spendModifiers = fields } })
end

---@param args table
---@param state table
---@return Modifiers.Temporary[]
local function counted(args, state)
  local match = matching.of(args, args.skill and talus.content.get(state, "skills", args.skill) or {})
  return matching.temporary(match, state.modifiers[args.actor])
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
