-- Where a check's modifiers come from. It reads only the actors concerned, however large the world.
local common = require "talus.rules.common"
local eachSource = require "talus.rules.modifiers.sources"
local form = require "talus.rules.form"
local talus = require "talus"

---@class Modifiers.Gathering One side's.
---@field state table
---@field actor string
---@field filters table<"skills"|"attributes"|"tags", table<string, true>>
---@field add fun(label: string, amount: number)
---@field used { actor: string, id: string }[] The temporary ones with `uses` that have counted.

local FILTERS = { "skills", "attributes", "tags" }
local OPTIONAL = { skill = form.text, attribute = form.text, tags = form.list(form.text) }
local QUERY = form.record({ actor = form.id }, {
  skill = OPTIONAL.skill,
  attribute = OPTIONAL.attribute,
  tags = OPTIONAL.tags,
  against = form.record({ actor = form.id }, OPTIONAL),
  modifiers = form.modifiers,
})

---@param g Modifiers.Gathering
---@param modifier Modifiers.Filters
---@return boolean
local function applies(g, modifier)
  local isFiltered = false
  for _, filter in ipairs(FILTERS) do
    for _, name in talus.ipairs(modifier[filter] or {}) do
      common.spendOn(1)
      if g.filters[filter][name] then return true end
      isFiltered = true
    end
  end
  return not isFiltered
end

---@param g Modifiers.Gathering
---@param entry table
---@param magnitude? number
local function addFromPack(g, entry, magnitude)
  local sum = 0
  common.spendOn(#entry.checkModifiers)
  for _, modifier in ipairs(entry.checkModifiers) do
    if applies(g, modifier) then
      sum = sum + common.amount(modifier.amount, { actor = g.actor, magnitude = magnitude }, g.state)
    end
  end
  g.add(common.nameOf(entry), sum)
end

---@param g Modifiers.Gathering
---@param entity table
local function addFromWorld(g, entity)
  local ancestry = entity.ancestry and common.find(g.state, "ancestries", entity.ancestry)
  if ancestry then addFromPack(g, ancestry) end
  eachSource(g.state, g.actor, function(entry, magnitude) addFromPack(g, entry, magnitude) end)
end

---@param g Modifiers.Gathering
---@param own table<string, Modifiers.Temporary>
local function addTemporary(g, own)
  local matching, strongest = {}, { [true] = {}, [false] = {} }
  for _, modifier in talus.pairs(own) do
    if applies(g, modifier) then
      matching[#matching + 1] = modifier
      local rivals, group = strongest[modifier.amount > 0], modifier.group
      if group and (not rivals[group] or math.abs(modifier.amount) > math.abs(rivals[group].amount)) then
        rivals[group] = modifier
      end
    end
  end
  for _, modifier in ipairs(matching) do
    if not modifier.group or strongest[modifier.amount > 0][modifier.group] == modifier then
      g.add(modifier.label or modifier.id, modifier.amount)
      if modifier.uses then g.used[#g.used + 1] = { actor = g.actor, id = modifier.id } end
    end
  end
end

---A game may use skills with no pack, so one that the pack lacks is a slip only if it has others.
---@param state table
---@param id? string
---@param rank? integer
---@return table
local function skillEntry(state, id, rank)
  local entry = id and common.find(state, "skills", id)
  if entry or not id or rank or not talus.content.of(state):ids("skills")[1] then return entry or { id = id } end
  return common.entry(state, "skills", id)
end

---A game may have no entities, so an unknown actor is a slip only if it has some.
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

---@param g Modifiers.Gathering
---@param side Modifiers.Side
---@param path string
local function gatherSide(g, side, path)
  local state, entity = g.state, g.state.world.entities[g.actor]
  local ranks, temporary = state.skills and state.skills[g.actor], state.modifiers and state.modifiers[g.actor]
  if not (entity or ranks) then refuseUnknownActor(state, path) end
  local rank = ranks and side.skill and ranks[side.skill]
  local skill = skillEntry(state, side.skill, rank)
  local attribute = side.attribute or skill.attribute
  for filter, lists in pairs {
    skills = { { side.skill } },
    attributes = { { attribute } },
    tags = { side.tags or {}, skill.tags },
  } do
    for _, list in ipairs(lists) do
      for _, name in talus.ipairs(list) do
        g.filters[filter][name] = true
      end
    end
  end

  if entity and attribute then
    local entry, score = common.entry(state, "attributes", attribute), entity.attr[attribute]
    g.add(common.nameOf(entry), common.amount(entry.modifier or score, { value = score }, state))
  end
  if rank then g.add(common.nameOf(skill), rank) end
  if entity then addFromWorld(g, entity) end
  if temporary then addTemporary(g, temporary) end
end

---@param state table
---@param query Modifiers.Query
---@return Skills.Modifier[] list
---@return { actor: string, id: string }[] used
return function(state, query)
  form.check("invalid_argument", form.state, state, "state")
  form.check("invalid_query", QUERY, query, "query")
  local list, used = {}, {}
  local function gather(side, path, prefix, sign)
    local function add(label, amount)
      if amount ~= 0 then list[#list + 1] = { label = prefix .. label, amount = sign * amount } end
    end
    gatherSide({
      state = state,
      actor = side.actor,
      filters = { skills = {}, attributes = {}, tags = {} },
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
