-- The dice table: a Rolemaster campaign's skills, and the log of their rolls.
local Page = require "game.ui.page"
local Rolemaster = require "talus.rules.rolemaster"
local Save = require "game.saves"
local Shell = require "game.ui.shell"
local frames = require "game.ui.frames"
local newLog = require "game.table.log"
local skillForm = require "game.table.form"
local talus = require "talus"

local SKILLS_WIDTH, LOG_LIMIT = 36, 1000000

---@param shell game.Shell
---@param store talus.Store
---@param skill table
local function askToDelete(shell, store, skill)
  local function delete() store:dispatch(Rolemaster.actions.deleteSkill(skill.id)) end
  shell:confirm("Delete this skill?", (skill.name or skill.id) .. " will be gone. Its rolls stay in the log.", delete)
end

---@param shell game.Shell
---@param store talus.Store
---@return game.Screen
local function mainScreen(shell, store)
  local state, log, chosen, isInLog = store:getState(), newLog(store), 1, false

  local function skills() return Rolemaster.selectors.skills(state) end
  local function edit(skill)
    shell:open(skillForm(shell, store, skill, function(id)
      for i, saved in ipairs(skills()) do
        if saved.id == id then chosen = i end
      end
      isInLog = false
    end))
  end
  local function roll(skill)
    local ok, err = pcall(store.dispatch, store, Rolemaster.actions.roll(skill.id))
    if not ok then shell:alert("That can't be rolled", err) end
    log.showNewest()
  end

  local function drawSkills(canvas, area)
    local list = skills()
    chosen = Shell.moved(chosen, "", #list)
    local skill, page = list[chosen], Page.new(area.width - 2)
    area = frames.panel(canvas, area, "Skills", {
      { key = "n", label = "new", run = function() edit(nil) end },
      skill and { key = "e", label = "edit", run = function() edit(skill) end },
      skill and { key = "d", label = "delete", run = function() askToDelete(shell, store, skill) end },
    })
    if not skill then page:text("There are none yet. Press n to make one.", "grey") end
    for i, listed in ipairs(list) do
      page:item(i == chosen and not isInLog, { { listed.name or listed.id } }, { { listed.expression, "grey" } })
    end
    if skill then
      page:gap()
      page:section(skill.name or skill.id, { { key = "r", label = "roll", run = function() roll(skill) end } })
      page:text(Rolemaster.selectors.skillLabel(state, skill.id), "grey")
      if not isInLog then table.insert(page.actions, { key = "enter", run = function() roll(skill) end }) end
    end
    page:paint(canvas, area)
  end

  local function draw(canvas)
    local area = frames.screen(canvas, "The dice table", {
      { key = "tab", label = isInLog and "to the skills" or "to the log", run = function() isInLog = not isInLog end },
      shell:quit(),
    })
    drawSkills(canvas, { x = 1, y = area.y + 1, width = SKILLS_WIDTH, height = area.height - 1 })
    log.draw(
      canvas,
      { x = SKILLS_WIDTH + 2, y = area.y + 1, width = area.width - SKILLS_WIDTH - 1, height = area.height - 1 },
      isInLog
    )
  end
  local function press(key)
    if isInLog then return log.press(key) end
    chosen = Shell.moved(chosen, key, #skills())
  end
  return { draw = draw, press = press }
end

---@param storage game.Storage
---@param seed integer|string For a new campaign.
---@return game.Shell
---@return talus.Store
return function(storage, seed)
  local shell, store =
    Shell.new(), talus.createStore { seed = seed, slices = { Rolemaster.slice }, logLimit = LOG_LIMIT }
  local file, warning = Save.open(storage, "campaign", store)
  local isSaved = true
  shell:open(mainScreen(shell, store))
  if warning then shell:alert("A save can't be opened", warning) end
  store:subscribe(function()
    local words
    isSaved, words = pcall(file.write, file, store)
    if words then shell:alert(isSaved and "That is saved apart" or "That is not saved yet", words) end
    shell:invalidate()
  end)
  function shell.onQuit()
    if not isSaved then file:write(store) end
  end
  return shell, store
end
