-- What `talus play` shows. All of a pack's text goes through `shown`, so that it has no control codes.
local Encounters = require "talus.rules.encounters"
local fight = require "talus.cli.play.fight"
local map = require "talus.cli.play.map"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"

local shown = text.shown

-- More cells than this are shown on the map, and not in a list.
local MOST_CELLS_LISTED = 8

local view = {}

---@param rows string[][]
---@return string lines With each column to the left.
local function aligned(rows) return (text.columns(rows, math.huge):gsub("[^\n]+", "  %0")) end

---@type fun(state: table): table<string, integer> How many creatures have each name.
local nameCounts = talus.createSelector(function(state)
  local counts = {}
  for id, entity in talus.pairs(state.world.entities) do
    counts[entity.name or id] = (counts[entity.name or id] or 0) + 1
  end
  return counts
end)

---Those that were summoned may share a name, and then their ids tell them apart.
---@param state table
---@param id any
---@return string
local function creatureName(state, id)
  local entity = type(id) == "string" and state.world.entities[id]
  local name = entity and entity.name
  if not name then return shown(id) end
  return shown(nameCounts(state)[name] > 1 and ("%s (%s)"):format(name, id) or name)
end

---@param state table
---@param id any As the question `ability` has it: an item with the id of an ability has "item " before it.
---@return string
local function abilityName(state, id)
  if type(id) ~= "string" then return shown(id) end
  local entry = talus.content.entry(state, "abilities", id)
    or talus.content.entry(state, "items", id)
    or talus.content.entry(state, "items", id:match "^item (.*)" or id)
  return shown(entry and entry.name or id)
end

---A pack's own rules may ask too, with any name, options and data.
---@param question talus.Question
---@return string? actor
local function actorOf(question) return type(question.data) == "table" and question.data.actor or nil end

---@param message talus.Message
---@return string
function view.message(message)
  if message.template == fight.ROUND then return "\n" .. terminal.paint("1", shown(message.text)) .. "\n" end
  return "  " .. shown(message.text) .. "\n"
end

---@param state table
---@param entity table
---@return string
local function conditionsOf(state, entity)
  local names = {}
  for id in talus.pairs(entity.conditions) do
    names[#names + 1] = shown(talus.content.get(state, "conditions", id).name or id)
  end
  return table.concat(names, ", ")
end

---Any map, and those who are alive, side by side.
---@param state table
---@return string
function view.standing(state)
  local vital, rows = talus.content.of(state):find "vitalResource", {}
  local entry = assert(Encounters.selectors.current(state))
  local marks, picture = map.marks(state, entry.id), map.draw(state, entry.id)
  for _, side in ipairs(entry.sides) do
    local label = shown(side.name or side.id)
    for id, entity in talus.pairs(state.world.entities) do
      if entity.alive and entity.side == side.id then
        local level, most = vital and entity.res[vital], vital and talus.world.selectors.stats(state, id).max[vital]
        local health = level and ("%s %s%s"):format(shown(vital), shown(level), most and "/" .. shown(most) or "")
        local name = (marks[id] and marks[id] .. " " or "") .. creatureName(state, id)
        rows[#rows + 1], label = { label, name, health or "", conditionsOf(state, entity) }, ""
      end
    end
  end
  return (picture ~= "" and picture .. "\n" or "") .. aligned(rows)
end

---@param state table
---@param question talus.Question
---@return boolean
local function asksForCell(state, question)
  local isCell = actorOf(question) ~= nil and question.name == "cell"
  for _, option in ipairs(isCell and question.options or {}) do
    isCell = isCell and type(option) == "table" and option[3] == state.encounter.id
  end
  return isCell
end

---@param state table
---@param question talus.Question
---@return string[]
function view.labels(state, question)
  local nameOf, labels = actorOf(question) and question.name == "ability" and abilityName or creatureName, {}
  local areCells = asksForCell(state, question)
  for i, option in ipairs(question.options) do
    labels[i] = areCells and shown(option[1]) .. "," .. shown(option[2]) or nameOf(state, option)
  end
  return labels
end

---What a pack's rule tells the one whom it asks, such as the roll that a shield could turn.
---@param state table
---@param data any
---@return string
local function details(state, data)
  if type(data) ~= "table" then return data == nil and "" or (" (%s)"):format(creatureName(state, data)) end
  local words = {}
  for key, value in talus.pairs(data) do
    local label = type(key) == "string" and shown(key) .. " " or ""
    if type(value) ~= "table" then words[#words + 1] = label .. creatureName(state, value) end
  end
  return words[1] and (" (%s)"):format(table.concat(words, ", ")) or ""
end

---@param state table
---@param question talus.Question
---@return string
local function wording(state, question)
  local actor = actorOf(question)
  if actor and question.name == "ability" then return creatureName(state, actor) .. " uses what?" end
  if actor and question.name == "target" then
    return ("%s uses %s on whom?"):format(creatureName(state, actor), abilityName(state, question.data.ability))
  end
  if asksForCell(state, question) then
    local ability = question.data.ability
    local verb = ability == "move" and "moves" or "uses " .. abilityName(state, ability)
    return ("%s %s where?"):format(creatureName(state, actor), verb)
  end
  return ("%s chooses%s%s:"):format(
    creatureName(state, question.who),
    question.name and " " .. shown(question.name) or "",
    details(state, question.data)
  )
end

---@param chances talus.Chances
---@return string
local function legend(chances)
  if not chances.playouts then return ("The exact chance that %s wins, with best play."):format(shown(chances.side)) end
  -- This is the 95% interval of an even chance, which is the widest.
  local margin = 100 * 1.96 * math.sqrt(0.25 / chances.playouts)
  local form = "The chance that %s wins if later choices are random: %d playouts each, so give or take %.0f points."
  return form:format(shown(chances.side), chances.playouts, margin)
end

---@param state table
---@param question talus.Question
---@param chancesOf? fun(question: talus.Question): talus.Chances?
---@return string
function view.question(state, question, chancesOf)
  local labels, rows = view.labels(state, question), {}
  if #labels > MOST_CELLS_LISTED and asksForCell(state, question) then
    local picture = map.draw(state, state.encounter.id, question.options)
    return ("%s\n%sType a column and a row, such as %s.\n"):format(wording(state, question), picture, labels[1])
  end
  local chances = chancesOf and chancesOf(question)
  for i, label in ipairs(labels) do
    local chance = chances and (chances.playouts and "about %.0f%%" or "%.4g%%"):format(100 * chances.values[i])
    rows[i] = { tostring(i), label, chance }
  end
  return wording(state, question) .. "\n" .. aligned(rows) .. (chances and legend(chances) .. "\n" or "")
end

return view
