-- Reading a story's records: each by itself, and then the links between them.
local form = require "talus.rules.form"
local forms = require "talus.rules.narrative.forms"
local talus = require "talus"
local terms = require "talus.rules.narrative.terms"

local records = {}

---Records may be a list, each with its id, or a table by id.
---@param given any
---@param shape Form
---@param path string
---@param fault Form.Fault
---@return table<string, table> sound Copies of those that have no fault of their own; false for the rest.
---@return string[] ids In order.
local function index(given, shape, path, fault)
  local byId, ids = {}, {}
  if not form.isTable(given) then fault(path, "must be a list of records, or a table of them by id") end
  for key, record in talus.pairs(form.isTable(given) and given or {}) do
    local id = type(key) == "string" and key or form.isTable(record) and record.id
    local at, isSound = form.isText(id) and path .. "." .. id or ("%s[%s]"):format(path, talus.describe(key)), true
    local function note(...)
      isSound = false
      fault(...)
    end
    shape(record, at, note)
    if not form.isText(id) then
      fault(at, "needs an id")
    elseif byId[id] ~= nil or isSound and (record.id or id) ~= id then
      fault(at .. ".id", "is repeated, or differs from its key")
    else
      ---@cast id string
      byId[id], ids[#ids + 1] = isSound and talus.toTable(record), id
      if isSound then byId[id].id = id end
    end
  end
  return byId, ids
end

---@param known table<string, any>
---@param noun string
---@param id? string
---@param path string
---@param fault Form.Fault
local function checkLink(known, noun, id, path, fault)
  if id ~= nil then form.among(known, noun)(id, path, fault) end
end

---A form that has yet to be written may be named by `evolvesTo`.
---@param all Narrative.Records
---@param kind "skills"|"spells"
---@param ability table
---@param path string
---@param fault Form.Fault
local function checkEvolution(all, kind, ability, path, fault)
  local others = all[kind == "skills" and "spells" or "skills"]
  if kind == "spells" and others[ability.id] ~= nil then fault(path .. ".id", "is a skill's too") end
  checkLink(all[kind], kind:sub(1, -2), ability.evolvesFrom, path .. ".evolvesFrom", fault)
  if others[ability.evolvesTo] ~= nil then
    fault(path .. ".evolvesTo", "can't turn a skill into a spell, or a spell into a skill")
  end
  for _, link in ipairs { { "evolvesTo", "evolvesFrom" }, { "evolvesFrom", "evolvesTo" } } do
    local other = all[kind][ability[link[1]]]
    if other and other[link[2]] ~= ability.id then
      fault(
        path .. "." .. link[1],
        ("must agree in both directions: %s needs %s = %s"):format(other.id, link[2], talus.describe(ability.id))
      )
    end
  end
  if ability.evolvesTo == ability.id then fault(path .. ".evolvesTo", "names itself") end
end

---@param all Narrative.Records
---@param scene table
---@param intention table
---@param path string
---@param fault Form.Fault
local function checkIntention(all, scene, intention, path, fault)
  if type(intention.success) == "string" then intention.success = { text = intention.success } end
  local enemy, setbacks = all.enemies[scene.enemy], {}
  for _, setback in ipairs(enemy and enemy.narrativeEndurance or {}) do
    setbacks[setback] = true
  end
  if enemy or not scene.enemy then
    checkLink(setbacks, "setback of the scene's enemy", intention.success.setback, path .. ".success.setback", fault)
  end
  for _, field in ipairs { "cost", "complication" } do
    for i, price in ipairs(intention[field]) do
      checkLink(all.threats, "threat", price.threat, ("%s.%s[%d].threat"):format(path, field, i), fault)
    end
  end
end

---@param all Narrative.Records
---@param scene table
---@param path string
---@param fault Form.Fault
local function checkScene(all, scene, path, fault)
  checkLink(all.enemies, "enemy", scene.enemy, path .. ".enemy", fault)
  scene.intentions, scene.order = index(scene.intentions, forms.INTENTION, path .. ".intentions", fault)
  local has = {}
  for id, intention in talus.pairs(scene.intentions) do
    if intention then checkIntention(all, scene, intention, path .. ".intentions." .. id, fault) end
    has.visible, has.nonviolent =
      has.visible or not intention or intention.visible, has.nonviolent or not intention or intention.nonviolent
  end
  for _, quality in ipairs { "visible", "nonviolent" } do
    if not has[quality] then fault(path .. ".intentions", ("must have at least one that is %s"):format(quality)) end
  end
end

---@type table<string, fun(all: Narrative.Records, record: table, path: string, fault: Form.Fault)>
local LINKS = {
  characters = function(all, character, path, fault)
    for _, kind in ipairs { "skills", "spells" } do
      local seen = {}
      for i, id in ipairs(character[kind]) do
        local at = ("%s.%s[%d]"):format(path, kind, i)
        checkLink(all[kind], kind:sub(1, -2), id, at, fault)
        if seen[id] then fault(at, "is repeated") end
        seen[id] = true
      end
    end
  end,
  skills = function(all, ...) checkEvolution(all, "skills", ...) end,
  spells = function(all, ...) checkEvolution(all, "spells", ...) end,
  enemies = function() end,
  threats = function(all, threat, path, fault) checkLink(all.enemies, "enemy", threat.enemy, path .. ".enemy", fault) end,
  scenes = checkScene,
}

local parts = { costMargin = forms.COST_MARGIN }
for _, kind in ipairs(terms.KINDS) do
  parts[kind] = form.any
end
local STORY = form.record({}, parts)

---@param given any
---@param fault Form.Fault
---@return Narrative.Records copies Fit for use only if there was no fault.
function records.read(given, fault)
  STORY(given, "story", fault)
  given = form.isTable(given) and given or {}
  local all = { costMargin = given.costMargin }
  for _, kind in ipairs(terms.KINDS) do
    all[kind] = index(given[kind] == nil and {} or given[kind], forms.shapes[kind].form, kind, fault)
  end
  for _, kind in ipairs(terms.KINDS) do
    for id, record in talus.pairs(all[kind]) do
      if record then LINKS[kind](all, record, kind .. "." .. id, fault) end
    end
  end
  return all
end

---@param pack talus.Pack
---@return table given
function records.inPack(pack)
  local given = { costMargin = pack:find "story.costMargin" }
  for _, kind in ipairs(terms.KINDS) do
    given[kind] = {}
    for i, id in ipairs(pack:ids("story." .. kind)) do
      given[kind][i] = pack:get("story." .. kind, id)
    end
  end
  return given
end

return records
