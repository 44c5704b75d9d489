local check = require "talus.rules.narrative.check"
local common = require "talus.rules.common"
local form = require "talus.rules.form"
local talus = require "talus"

---@class Narrative.Lookup
---@field record fun(kind: string, id: any): table An unknown id is the programmer's mistake, and raises.
---@field ability fun(id: any): table, "skills"|"spells"
---@field character fun(state: table, id: any): table How they are now.
---@field newCharacter fun(record: table): table
---@field scene fun(state: table): table? The open one's record.
---@field check fun(fields: any): Narrative.Check With its character's score.

---@param known table
---@param what string
---@param id any
---@return any never
local function refuse(known, what, id)
  local message = ("%s is not among the %s; %s"):format(talus.describe(id), what, talus.suggest(id, talus.keys(known)))
  return talus.raise("invalid_argument", message)
end

---@param records Narrative.Records
---@return Narrative.Lookup
local function makeLookup(records)
  local lookup = {}

  function lookup.record(kind, id) return records[kind][id] or refuse(records[kind], kind, id) end

  function lookup.ability(id)
    if records.skills[id] then return records.skills[id], "skills" end
    if records.spells[id] then return records.spells[id], "spells" end
    local known = talus.toTable(records.skills)
    for spellId, spell in pairs(records.spells) do
      known[spellId] = spell
    end
    return refuse(known, "skills or spells", id), "spells"
  end

  function lookup.character(state, id)
    local record = lookup.record("characters", id)
    -- One who is newer than a save has no state until something happens to them.
    return common.slice(state, "narrative").characters[id] or lookup.newCharacter(record)
  end

  function lookup.newCharacter(record)
    return { hp = record.hp, mana = record.mana, skills = record.skills, spells = record.spells, conditions = {} }
  end

  function lookup.scene(state)
    local open = common.slice(state, "narrative").scene
    return open and records.scenes[open.id]
  end

  function lookup.check(fields)
    form.check("invalid_check", form.table, fields, "check")
    if fields.score ~= nil then
      talus.raise("invalid_check", "a story's check takes a character, and not a score", "check.score")
    end
    fields = talus.toTable(fields)
    local character = lookup.record("characters", fields.character)
    form.check("invalid_check", check.ABILITY, fields.ability, "check.ability")
    fields.character, fields.score = nil, character[fields.ability]
    return fields
  end

  return lookup
end

---@param list string[]
---@param id string
---@return boolean
local function has(list, id)
  for _, each in talus.ipairs(list) do
    if each == id then return true end
  end
  return false
end

---The `can` selectors give true; or false, a reason and a sentence.
---@param records Narrative.Records
---@return table<string, function> selectors
---@return Narrative.Lookup
return function(records)
  local selectors, lookup = {}, makeLookup(records)

  function selectors.character(state, id) return talus.toTable(lookup.character(state, id)) end

  function selectors.scene(state) return lookup.scene(state) and talus.toTable(state.narrative.scene) end

  function selectors.intentions(state)
    local scene, visible = lookup.scene(state), {}
    for _, id in ipairs(scene and scene.order or {}) do
      if scene and scene.intentions[id].visible then visible[#visible + 1] = talus.toTable(scene.intentions[id]) end
    end
    return visible
  end

  function selectors.threat(state, id)
    local isOpenAtFirst = lookup.record("threats", id).open
    return common.slice(state, "narrative").threats[id] or isOpenAtFirst and "open" or "dormant"
  end

  function selectors.chance(_, fields) return check.chance(lookup.check(fields)) end

  function selectors.canBegin(state, id)
    lookup.record("scenes", id)
    if lookup.scene(state) then return false, "scene_open", "another scene is still open" end
    return true
  end

  function selectors.canFinish(state)
    if not lookup.scene(state) then return false, "no_scene", "no scene is open" end
    return true
  end

  function selectors.canAttempt(state, character, intention)
    local now, scene = lookup.character(state, character), lookup.scene(state)
    if not scene then return false, "no_scene", "no scene is open" end
    if not scene.intentions[intention] then refuse(scene.intentions, "scene's intentions", intention) end
    if now.hp == 0 then return false, "down", common.nameOf(records.characters[character]) .. " is down" end
    return true
  end

  local function knows(state, character, id)
    local ability, kind = lookup.ability(id)
    if has(lookup.character(state, character)[kind], id) then return true end
    return false,
      "unknown",
      ("%s does not know %s"):format(common.nameOf(records.characters[character]), common.nameOf(ability))
  end

  function selectors.canActivate(state, character, id)
    local isKnown, reason, sentence = knows(state, character, id)
    if not isKnown then return false, reason, sentence end
    local now, ability = lookup.character(state, character), lookup.ability(id)
    if now.hp == 0 then return false, "down", common.nameOf(records.characters[character]) .. " is down" end
    if now.mana < ability.mpCost then return false, "mana", common.nameOf(ability) .. " needs more mana" end
    return true
  end

  function selectors.canEvolve(state, character, id)
    local isKnown, reason, sentence = knows(state, character, id)
    if not isKnown then return false, reason, sentence end
    local ability, kind = lookup.ability(id)
    if not records[kind][ability.evolvesTo] then
      return false, "no_form", common.nameOf(ability) .. " has no next form yet"
    end
    if knows(state, character, ability.evolvesTo) then
      return false, "already_known", "its next form is known already"
    end
    return true
  end

  function selectors.canResolveThreat(state, id)
    if selectors.threat(state, id) == "resolved" then
      return false, "already_resolved", "that threat has already ended"
    end
    return true
  end

  return selectors, lookup
end
