-- Finding a story's records by id, and how each stands now.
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

---@param records Narrative.Records
---@return Narrative.Lookup
return function(records)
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

  function lookup.intention(scene, id) return scene.intentions[id] or refuse(scene.intentions, "scene's intentions", id) end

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
