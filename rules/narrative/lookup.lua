-- Finding a story's records by id, and the current state of each.
local records = require "talus.rules.narrative.records"
local talus = require "talus"

---@class Narrative.Lookup
---@field record fun(kind: string, id: any): table An unknown id is the programmer's mistake, and raises.
---@field ability fun(id: any): table, "skills"|"spells"
---@field character fun(state: table, id: any): table Their current state.
---@field newCharacter fun(record: table): table
---@field scene fun(state: table): table? The record of the open scene.
---@field intention fun(scene: table, id: any): table
---@field check fun(fields: any): Narrative.Check With its character's score.

---@param known table
---@param what string
---@param id any
---@return any never
local function refuse(known, what, id)
  local message = ("%s is not among the %s; %s"):format(talus.describe(id), what, talus.suggest(id, talus.keys(known)))
  return talus.raise("invalid_argument", message)
end

---@param defined Narrative.Records
---@return Narrative.Lookup
return function(defined)
  local lookup = {}

  function lookup.record(kind, id) return defined[kind][id] or refuse(defined[kind], kind, id) end

  function lookup.ability(id)
    if defined.skills[id] then return defined.skills[id], "skills" end
    if defined.spells[id] then return defined.spells[id], "spells" end
    local known = talus.toTable(defined.skills)
    for spellId, spell in pairs(defined.spells) do
      known[spellId] = spell
    end
    return refuse(known, "skills or spells", id), "spells"
  end

  function lookup.character(state, id)
    local record = lookup.record("characters", id)
    -- A character who was added after a save was made has no state until something happens to them.
    return talus.sliceOf(state, "narrative").characters[id] or lookup.newCharacter(record)
  end

  function lookup.newCharacter(record)
    return { hp = record.hp, mana = record.mana, skills = record.skills, spells = record.spells, conditions = {} }
  end

  function lookup.scene(state)
    local open = talus.sliceOf(state, "narrative").scene
    return open and defined.scenes[open.id]
  end

  function lookup.intention(scene, id) return scene.intentions[id] or refuse(scene.intentions, "scene's intentions", id) end

  function lookup.check(fields)
    if type(fields) ~= "table" and not talus.isView(fields) then
      talus.raise("invalid_check", "check must be a table, not " .. talus.describe(fields), "check")
    end
    if fields.score ~= nil then
      talus.raise("invalid_check", "a story's check takes a character, and not a score", "check.score")
    end
    fields = talus.toTable(fields)
    local character = lookup.record("characters", fields.character)
    records.validateAbility(fields.ability, "check.ability")
    fields.character, fields.score = nil, character[fields.ability]
    return fields
  end

  return lookup
end
