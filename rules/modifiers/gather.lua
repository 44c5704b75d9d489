-- Where a check's modifiers come from. It reads only the actors concerned, however large the world.
-- Games' copies of the skills system from release 0.1.0 require this module, so its name and its results must stay.
local eachSource = require "talus.rules.modifiers.sources"
local matching = require "talus.rules.modifiers.matching"
local records = require "talus.rules.modifiers.records"
local talus = require "talus"

---@class Modifiers.Gathering What is known while the modifiers of one side of a check are gathered.
---@field state table
---@field actor string
---@field match? Modifiers.Match
---@field add fun(label: string, amount: number)
---@field used { actor: string, id: string }[] The temporary ones with `uses` that have counted.

---@param gathering Modifiers.Gathering
---@param entry table
---@param magnitude? number
local function addFromPack(gathering, entry, magnitude)
  local sum = 0
  for _, amount in ipairs(matching.inEntry(gathering.match, entry)) do
    sum = sum + talus.dsl.amount(amount, { actor = gathering.actor, magnitude = magnitude }, gathering.state)
  end
  gathering.add(entry.name or entry.id, sum)
end

---@param gathering Modifiers.Gathering
---@param entity table
local function addFromWorld(gathering, entity)
  local ancestry = entity.ancestry and talus.content.entry(gathering.state, "ancestries", entity.ancestry)
  if ancestry then addFromPack(gathering, ancestry) end
  eachSource(gathering.state, gathering.actor, function(entry, magnitude) addFromPack(gathering, entry, magnitude) end)
end

---@param gathering Modifiers.Gathering
---@param own table<string, Modifiers.Temporary>
local function addTemporary(gathering, own)
  for _, modifier in ipairs(matching.temporary(gathering.match, own)) do
    gathering.add(modifier.label or modifier.id, modifier.amount)
    if modifier.uses then gathering.used[#gathering.used + 1] = { actor = gathering.actor, id = modifier.id } end
  end
end

---A game may use skills with no pack, so a skill that the pack lacks is a mistake only if the pack has other skills.
---@param state table
---@param id? string
---@param rank? integer
---@return table
local function skillEntry(state, id, rank)
  local entry = id and talus.content.entry(state, "skills", id)
  if entry or not id or rank or not talus.content.of(state):ids("skills")[1] then return entry or { id = id } end
  return talus.content.get(state, "skills", id)
end

---A game may have no entities, so an unknown actor is a mistake only if the game has some.
---@param state table
---@param path string
local function refuseUnknownActor(state, path)
  local step, entities = talus.pairs(state.world.entities)
  if
    step(entities --[[@as table]])
  then
    talus.raise("invalid_query", "there is no such entity; spawn it first", path .. ".actor")
  end
end

---@param gathering Modifiers.Gathering
---@param side Modifiers.Side
---@param path string
local function gatherSide(gathering, side, path)
  local state, entity = gathering.state, gathering.state.world.entities[gathering.actor]
  local ranks, temporary =
    state.skills and state.skills[gathering.actor], state.modifiers and state.modifiers[gathering.actor]
  if not (entity or ranks) then refuseUnknownActor(state, path) end
  local rank = ranks and side.skill and ranks[side.skill]
  local skill = skillEntry(state, side.skill, rank)
  local match, attribute = matching.of(side, skill)
  gathering.match = match

  if entity and attribute then
    local entry, score = talus.content.get(state, "attributes", attribute), entity.attr[attribute]
    gathering.add(entry.name or entry.id, talus.dsl.amount(entry.modifier or score, { value = score }, state))
  end
  if rank then gathering.add(skill.name or skill.id, rank) end
  if entity then addFromWorld(gathering, entity) end
  if temporary then addTemporary(gathering, temporary) end
end

---@param state table
---@param query Modifiers.Query
---@return Skills.Modifier[] list
---@return { actor: string, id: string }[] used The temporary modifiers with `uses` that counted.
return function(state, query)
  if not ((talus.isView(state) or type(state) == "table") and state.world) then
    talus.raise("invalid_argument", "state must be what getState returns, not " .. talus.describe(state), "state")
  end
  records.validateQuery(query, "query")
  local list, used = {}, {}
  local function gather(side, path, prefix, sign)
    local function add(label, amount)
      if amount ~= 0 then list[#list + 1] = { label = prefix .. label, amount = sign * amount } end
    end
    gatherSide({
      state = state,
      actor = side.actor,
      add = add,
      used = used,
    }, side, path)
  end
  gather(query, "query", "", 1)
  if query.against then
    local opponent = state.world.entities[query.against.actor]
    gather(query.against, "query.against", (opponent and opponent.name or query.against.actor) .. "'s ", -1)
  end
  for _, modifier in talus.ipairs(query.modifiers or {}) do
    list[#list + 1] = talus.toTable(modifier)
  end
  return list, used
end
