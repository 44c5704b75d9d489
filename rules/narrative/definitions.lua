-- Reads what `define` is given: it checks each record by itself, indexes them by id, and then checks how they fit
-- together.
local constants = require "talus.rules.narrative.constants"
local records = require "talus.rules.narrative.records"
local talus = require "talus"

local definitions = {}

---@param value any
---@return boolean
local function isTable(value) return type(value) == "table" or talus.isView(value) end

---Records may be a list, each with its id, or a table by id.
---@param key any
---@param record any
---@return string? id Nil if it has none that will do.
local function idOf(key, record)
  local id = type(key) == "string" and key or isTable(record) and record.id
  return type(id) == "string" and id:find "[^ \t\r\n]" and id or nil
end

---Reports a value's faults where its validator would raise them, so that those of every record are found in one run.
---@param kind string
---@param value any
---@param path string
---@param ids talus.Sections
---@param report talus.ReportFault
---@return boolean isSound
local function validate(kind, value, path, ids, report)
  local isSound, err = pcall(records.validators[kind], value, path, ids)
  for _, fault in ipairs(isSound and {} or err.faults or error(err, 0)) do
    report(fault.path, fault.message)
  end
  return isSound
end

---@param kind string
---@param given any
---@param path string
---@param ids talus.Sections
---@param report talus.ReportFault
---@return table<string, table> byId Copies of the records that have no fault of their own; false for the rest.
---@return string[] order
local function index(kind, given, path, ids, report)
  local byId, order = {}, {}
  if not isTable(given) then report(path, "must be a list of records, or a table of them by id") end
  for key, record in talus.pairs(isTable(given) and given or {}) do
    local id = idOf(key, record)
    local at = id and path .. "." .. id or ("%s[%s]"):format(path, talus.describe(key))
    local isSound = validate(kind, record, at, ids, report)
    if not id then
      report(at, "needs an id")
    elseif byId[id] ~= nil or isSound and (record.id or id) ~= id then
      report(at .. ".id", "is repeated, or differs from its key")
    else
      byId[id], order[#order + 1] = isSound and talus.toTable(record), id
      if isSound then byId[id].id = id end
    end
  end
  return byId, order
end

---`evolvesTo` may name a form that has yet to be written.
---@param all Narrative.Records
---@param kind "skills"|"spells"
---@param ability table
---@param path string
---@param report talus.ReportFault
local function checkEvolution(all, kind, ability, path, report)
  local others = all[kind == "skills" and "spells" or "skills"]
  if kind == "spells" and others[ability.id] ~= nil then report(path .. ".id", "is a skill's too") end
  if others[ability.evolvesTo] ~= nil then
    report(path .. ".evolvesTo", "can't turn a skill into a spell, or a spell into a skill")
  end
  for _, link in ipairs { { "evolvesTo", "evolvesFrom" }, { "evolvesFrom", "evolvesTo" } } do
    local other = all[kind][ability[link[1]]]
    if other and other[link[2]] ~= ability.id then
      report(
        path .. "." .. link[1],
        ("must agree in both directions: %s needs %s = %s"):format(other.id, link[2], talus.describe(ability.id))
      )
    end
  end
  if ability.evolvesTo == ability.id then report(path .. ".evolvesTo", "names itself") end
end

---@param setback string
---@param enemy? table
---@param path string
---@param report talus.ReportFault
local function checkSetback(setback, enemy, path, report)
  local known = enemy and enemy.narrativeEndurance or {}
  for _, each in ipairs(known) do
    if each == setback then return end
  end
  local message = "names no setback of the scene's enemy: %s; %s"
  report(path, message:format(talus.describe(setback), talus.suggest(setback, known)))
end

---Indexes the scene's intentions, and gives each success the form of a table.
---@param all Narrative.Records
---@param scene table
---@param path string
---@param ids talus.Sections
---@param report talus.ReportFault
local function readIntentions(all, scene, path, ids, report)
  scene.intentions, scene.order = index("intentions", scene.intentions, path, ids, report)
  -- An enemy or an intention that has faults of its own is false here, and is given the benefit of the doubt.
  local enemy, has = all.enemies[scene.enemy], {}
  for id, intention in talus.pairs(scene.intentions) do
    if intention and type(intention.success) == "string" then intention.success = { text = intention.success } end
    if intention and intention.success.setback and enemy ~= false then
      checkSetback(intention.success.setback, enemy, ("%s.%s.success.setback"):format(path, id), report)
    end
    has.visible = has.visible or not intention or intention.visible
    has.nonviolent = has.nonviolent or not intention or intention.nonviolent
  end
  for _, quality in ipairs { "visible", "nonviolent" } do
    if not has[quality] then report(path, ("must have at least one that is %s"):format(quality)) end
  end
end

---The ids of each kind, which records may refer to whether or not those records are sound.
---@param given table
---@return talus.Sections
local function gatherIds(given)
  local sections = {}
  for _, kind in ipairs(constants.KINDS) do
    local ids = {}
    for key, record in talus.pairs(isTable(given[kind]) and given[kind] or {}) do
      local id = idOf(key, record)
      if id then ids[id] = true end
    end
    sections["story." .. kind] = ids
  end
  return sections
end

---@param given any
---@param report talus.ReportFault
---@return Narrative.Records copies Fit for use only if there was no fault.
function definitions.read(given, report)
  validate("story", given, "story", {}, report)
  given = isTable(given) and given or {}
  local all, ids = { costMargin = given.costMargin }, gatherIds(given)
  for _, kind in ipairs(constants.KINDS) do
    all[kind] = index(kind, given[kind] == nil and {} or given[kind], kind, ids, report)
  end
  for _, kind in ipairs { "skills", "spells" } do
    for id, ability in talus.pairs(all[kind]) do
      if ability then checkEvolution(all, kind, ability, kind .. "." .. id, report) end
    end
  end
  for id, scene in talus.pairs(all.scenes) do
    if scene then readIntentions(all, scene, ("scenes.%s.intentions"):format(id), ids, report) end
  end
  return all
end

---@param pack talus.Pack
---@return table given
function definitions.inPack(pack)
  local given = { costMargin = pack:find "story.costMargin" }
  for _, kind in ipairs(constants.KINDS) do
    given[kind] = {}
    for i, id in ipairs(pack:ids("story." .. kind)) do
      given[kind][i] = pack:get("story." .. kind, id)
    end
  end
  return given
end

return definitions
