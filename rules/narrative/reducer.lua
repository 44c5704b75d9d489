-- `state.narrative` has `characters`, `threats`, the open `scene`, and the `finished` ones by id.
local changes = require "talus.rules.narrative.changes"
local form = require "talus.rules.form"
local talus = require "talus"
local terms = require "talus.rules.narrative.terms"
local types = require "talus.rules.narrative.types"

local RECOVERY = form.record({}, { hp = form.whole(0), mana = form.whole(0), conditions = form.list(form.text) })

---@param records Narrative.Records
---@param lookup Narrative.Lookup
---@return table
local function firstState(records, lookup)
  local state = { characters = {}, threats = {}, finished = {} }
  for id, record in pairs(records.characters) do
    state.characters[id] = lookup.newCharacter(record)
  end
  for id, threat in pairs(records.threats) do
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
  for _, counter in ipairs(terms.COUNTERS) do
    open[counter] = 0
  end
  return open
end

---@param records Narrative.Records
---@param lookup Narrative.Lookup
---@param thunks table<string, talus.Reaction>
---@return talus.Slice
return function(records, lookup, thunks)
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
    form.check("invalid_argument", RECOVERY, action.what, "what")
    local character = characterOf(story, action.character)
    for _, pool in ipairs { "hp", "mana" } do
      character[pool] = math.min(records.characters[action.character][pool], character[pool] + (action.what[pool] or 0))
    end
    for _, condition in talus.ipairs(action.what.conditions or {}) do
      character.conditions[condition] = nil
    end
  end

  return talus.slice {
    name = "narrative",
    initial = firstState(records, lookup),
    on = {
      [changes.OPENED] = function(story, action) story.scene = opened(records.scenes[action.scene]) end,
      [changes.ATTEMPTED] = function(story) story.scene.attempts = story.scene.attempts + 1 end,
      [changes.PAID] = pay,
      [types.RECOVER] = recover,
      [changes.ACHIEVED] = function(story, action)
        story.scene.achieved[action.intention] = true
        if action.setback then story.scene.setbacks[action.setback] = true end
      end,
      [changes.FINISHED] = function(story, action)
        local scene = story.scene
        scene.reason, scene.victory = action.reason, action.victory
        story.finished[scene.id], story.scene = scene, nil
      end,
      [changes.EVOLVED] = function(story, action)
        local known = characterOf(story, action.character)[action.kind]
        for i, id in talus.ipairs(known) do
          if id == action.from then known[i] = action.to end
        end
      end,
      [changes.THREAT_RESOLVED] = function(story, action) story.threats[action.threat] = "resolved" end,
    },
    thunks = thunks,
  }
end
