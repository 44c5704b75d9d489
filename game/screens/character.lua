-- The character sheet: every figure, with where it comes from.
local Advancement = require "game.rules.advancement"
local Level = require "game.rules.level"
local Modifiers = require "talus.rules.modifiers"
local Quests = require "talus.rules.quests"
local Skills = require "talus.rules.skills"
local reading = require "game.screens.reading"
local talus = require "talus"
local words = require "game.screens.words"

local HERO = Level.HERO

---@param page game.Page
---@param name string
---@param amount number
---@param note string
local function addFigure(page, name, amount, note)
  page:line { { ("%-11s"):format(name) }, { ("%3s  "):format(words.signed(amount)), "yellow" }, { note, "grey" } }
end

---@param page game.Page
---@param state table
local function addStats(page, state)
  local stats = assert(talus.world.selectors.stats(state, HERO))
  for _, id in ipairs { "brawn", "grace", "wits" } do
    local entry, name = words.entry(state, "attributes", id)
    addFigure(page, name, stats.mod[id] or 0, entry.description or "")
  end
  page:gap()
  page:section "In a fight"
  for _, id in ipairs(talus.content.of(state):ids "derivedStats") do
    local entry, name = words.entry(state, "derivedStats", id)
    addFigure(page, name, stats.derived[id], entry.description or "")
    page:text(Modifiers.explain(Modifiers.selectors.forStat(state, HERO, id)), "green", 16)
  end
end

---@param page game.Page
---@param state table
local function addSkills(page, state)
  page:gap()
  page:section "Checks: 2d6 and these, against 8"
  for _, id in ipairs(talus.content.of(state):ids "skills") do
    local modifiers = Modifiers.selectors.forCheck(state, { actor = HERO, skill = id })
    local note = ("%s: %s"):format(words.percent(Skills.selectors.chance(modifiers)), Modifiers.explain(modifiers))
    addFigure(page, select(2, words.entry(state, "skills", id)), Modifiers.total(modifiers), note)
  end
end

---@param page game.Page
---@param state table
local function addStory(page, state)
  for _, id in ipairs(talus.content.of(state):ids "quests") do
    local quest, name = words.entry(state, "quests", id)
    local status = Quests.selectors.status(state, id)
    if status ~= "unstarted" then
      page:gap()
      page:section(("%s (%s)"):format(name, status))
      for _, objective in ipairs(quest.objectives) do
        local isMet = (state.quests[id].objectives or {})[objective.id]
        page:text((isMet and "[x] " or "[ ] ") .. (objective.description or objective.id), "grey")
      end
    end
  end
  for id in talus.pairs(state.world.lore) do
    page:gap()
    page:text(words.entry(state, "lore", id).description or id, "brown")
  end
end

---@param session game.Session
---@return game.Screen
return function(session)
  local state = session.store:getState()
  return reading(session.shell, "Character", function(page)
    local hero, nextAt = state.world.entities[HERO], Advancement.nextAt(state)
    page:section(
      ("%s, level %d, with %d%s experience"):format(
        hero.name,
        hero.level,
        state.game.experience,
        nextAt and " of " .. nextAt or ""
      )
    )
    addStats(page, state)
    addSkills(page, state)
    addStory(page, state)
  end)
end
