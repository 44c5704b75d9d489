-- `state.narrative` has `characters`, `threats`, the open `scene`, and the `finished` ones by id.
local constants = require "talus.rules.narrative.constants"
local internal = require "talus.rules.narrative.internal_types"
local records = require "talus.rules.narrative.records"
local talus = require "talus"
local types = require "talus.rules.narrative.types"

---@param defined Narrative.Records
---@param lookup Narrative.Lookup
---@return table
local function firstState(defined, lookup)
  local state = { characters = {}, threats = {}, finished = {} }
  for id, record in pairs(defined.characters) do
    state.characters[id] = lookup.newCharacter(record)
  end
  for id, threat in pairs(defined.threats) do
    state.threats[id] = threat.open and "open" or "dormant"
  end
  return state
end

---@param scene table
---@return table
local function opened(scene)
  local isByName = type(scene.positions) == "table" and not scene.positions[1]
  local open =
    { id = scene.id, positions = isByName and scene.positions or {}, setbacks = {}, achieved = {}, attempts = 0 }
  for _, counter in ipairs(constants.COUNTERS) do
    open[counter] = 0
  end
  return open
end

---@param defined Narrative.Records
---@param lookup Narrative.Lookup
---@param thunks table<string, talus.Reaction>
---@return talus.Slice
return function(defined, lookup, thunks)
  local function characterOf(story, id)
    local record = lookup.record("characters", id)
    story.characters[id] = story.characters[id] or lookup.newCharacter(record)
    return story.characters[id]
  end

  local function pay(story, action)
    local character, price = characterOf(story, action.character), action.price
    local kind = price.kind
    if kind == "hp" or kind == "mana" then
      character[kind] = math.max(0, character[kind] - price.amount)
    elseif kind == "condition" then
      character.conditions[price.condition] = true
    elseif kind == "position" then
      story.scene.positions[action.character] = price.position
    elseif kind == "threat" then
      story.threats[price.threat] = "open"
    else
      story.scene[kind] = story.scene[kind] + (price.amount or 1)
    end
  end

  local function recover(story, action)
    records.validateRecovery(action.what, "what")
    local character = characterOf(story, action.character)
    for _, pool in ipairs { "hp", "mana" } do
      character[pool] = math.min(defined.characters[action.character][pool], character[pool] + (action.what[pool] or 0))
    end
    for _, condition in talus.ipairs(action.what.conditions or {}) do
      character.conditions[condition] = nil
    end
  end

  return talus.slice {
    name = "narrative",
    initial = firstState(defined, lookup),
    on = {
      [internal.OPENED] = function(story, action) story.scene = opened(defined.scenes[action.scene]) end,
      [internal.ATTEMPTED] = function(story) story.scene.attempts = story.scene.attempts + 1 end,
      [internal.PAID] = pay,
      [types.RECOVER] = recover,
      [internal.ACHIEVED] = function(story, action)
        story.scene.achieved[action.intention] = true
        if action.setback then story.scene.setbacks[action.setback] = true end
      end,
      [internal.FINISHED] = function(story, action)
        local scene = story.scene
        scene.reason, scene.victory = action.reason, action.victory
        story.finished[scene.id], story.scene = scene, nil
      end,
      [internal.EVOLVED] = function(story, action)
        local known = characterOf(story, action.character)[action.kind]
        for i, id in talus.ipairs(known) do
          if id == action.from then known[i] = action.to end
        end
      end,
      [internal.THREAT_RESOLVED] = function(story, action) story.threats[action.threat] = "resolved" end,
    },
    thunks = thunks,
  }
end
