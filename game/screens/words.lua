-- How the game words things: the log, odds, and the names of entries.
local talus = require "talus"

local WORLD = talus.world.templates

-- The game tells of attacks in its own words, and the full log has the rest.
local BRIEF = {
  ["{{who}} uses {{what}}"] = false,
  ["Rolled {{roll}} with modifiers of {{modifiers}}: success"] = false,
  ["Rolled {{roll}} with modifiers of {{modifiers}}: failure"] = false,
  [WORLD.damagedByType] = "{{who}} takes {{amount}}",
  [WORLD.damaged] = "{{who}} takes {{amount}}",
  [WORLD.conditionResisted] = "{{who}} shrugs it off",
  ["The scene ends: {{how}}"] = false,
  [WORLD.loreLearned] = "You learn {{what}}",
  [WORLD.itemLost] = false,
  [WORLD.resourceLost] = false,
  [WORLD.flagSet] = false,
  [WORLD.noise] = "The noise carries",
}

local words = {}

---@param store talus.Store
---@param last integer
---@param isFull? boolean With the dice.
---@return talus.Message[]
function words.messages(store, last, isFull)
  return store:messages { last = last, fold = true, templates = not isFull and BRIEF or nil }
end

---@param message talus.Message
---@param isFresh boolean
---@return game.Span
function words.sentence(message, isFresh)
  local isHeroHurt = message.data.target == "hero"
    and (message.template == BRIEF[WORLD.damaged] or message.data.damageType)
  local badge = message.badges[1]
  local ink = isHeroHurt and "red" or badge == "good" and "green" or badge == "story" and "cyan" or "white"
  return { message.text:gsub("^%l", string.upper):gsub("[^.!?]$", "%0."), isFresh and ink or "salt" }
end

---Nearly never and nearly always don't read as never and always.
---@param chance number
---@return string
function words.percent(chance)
  if chance > 1e-9 and chance < 0.005 then return "<1%" end
  return chance < 1 - 1e-9 and chance >= 0.995 and ">99%" or ("%.0f%%"):format(chance * 100)
end

---@param amount number
---@return string
function words.signed(amount) return (amount >= 0 and "+" or "") .. talus.formatNumber(amount) end

---An entry to show, even if an edit has taken it from the pack.
---@param state table
---@param section string
---@param id string
---@return table entry
---@return string name
function words.entry(state, section, id)
  local entry = talus.content.entry(state, section, id) or { id = id, glyph = "?", colour = "white" }
  return entry, entry.name or id
end

---@param entity table
---@return string
function words.shortName(entity) return (entity.name:gsub("^The ", "")) end

return words
