-- Panels that ask the player to choose: a conversation, a locked door, and the end of the game.
local Dialogue = require "talus.rules.dialogue"
local Doors = require "game.rules.doors"
local Finale = require "game.rules.finale"
local Game = require "game.rules"
local Level = require "game.rules.level"
local frames = require "game.ui.frames"
local talus = require "talus"
local words = require "game.screens.words"

local dialogs = {}

local KEYS = "123456789abcdefghijklmnopqrstuvwxyz"

---Choices go by number, and then by letter.
---@param page game.Page
---@param number integer
---@param text string
---@param run? fun() Nil if it can't be chosen.
---@param note? game.Span
local function addChoice(page, number, text, run, note)
  local key = KEYS:sub(number, number)
  page:hang({ run and key .. " " or "  ", "yellow" }, { { text, run and "white" or "salt" } }, { note })
  if run then table.insert(page.actions, { key = key, run = run }) end
end

---@param session game.Session
---@param action talus.Action
---@return fun()
local function doing(session, action)
  return function()
    session:beginKey()
    session:act(action)
  end
end

---@param canvas game.Canvas
---@param session game.Session
function dialogs.conversation(canvas, session)
  local state = session.store:getState()
  local leave = { key = "escape", label = "leave", run = doing(session, Game.actions.leave()) }
  frames.dialog(canvas, state.world.entities[state.dialogue.speaker].name, { leave }, function(page)
    page:text((Dialogue.selectors.current(state) or {}).text or "", "brown")
    page:gap()
    for i, option in ipairs(Dialogue.selectors.options(state)) do
      addChoice(page, i, option.text or option.id, doing(session, Game.actions.choose(option.id)))
    end
    page:line({}, { { ("You have %d scrip"):format(state.world.inventory[Level.HERO].scrip or 0), "salt" } })
  end)
end

---@param session game.Session
---@return game.Screen
function dialogs.door(session)
  local shell, state = session.shell, session.store:getState()
  local function draw(canvas)
    frames.dialog(canvas, "A strongroom door", { shell:back "leave it" }, function(page)
      page:text("Each way can be tried once, on 3d6.", "grey")
      page:gap()
      for i, way in ipairs(Doors.ways(state)) do
        local function try()
          shell:dismiss()
          doing(session, Game.actions.unlock(way.id))()
        end
        addChoice(
          page,
          i,
          way.name,
          way.chance and try,
          way.chance and { words.percent(way.chance), "green" } or { way.why or "", "salt" }
        )
      end
    end)
  end
  return { draw = draw }
end

---@param page game.Page
---@param session game.Session
local function addLatest(page, session)
  for _, message in ipairs(words.messages(session.store, 8)) do
    if message.seq > session.since then page:flow { words.sentence(message, true) } end
  end
end

---@param canvas game.Canvas
---@param session game.Session
---@param actions game.Action[]
function dialogs.scene(canvas, session, actions)
  local state, story = session.store:getState(), Finale.story.selectors
  local records = story.records(state)
  local scene = records.scenes[state.narrative.scene.id]
  frames.sheet(canvas, scene.name or scene.id, actions, function(page)
    page:text(scene.enemy and records.enemies[scene.enemy].presence or "", "brown")
    page:text(table.concat(scene.tells, " "), "brown")
    page:gap()
    page:meter(" Strength left", story.character(state, Level.HERO).hp, records.characters[Level.HERO].hp, "chosen")
    page:gap()
    page:line({ { scene.objective, "cyan" } }, { { "works  at a cost  fails", "grey" } })
    for i, choice in ipairs(Finale.choices(session.store)) do
      local p = choice.p
      local odds = ("%5s  %9s  %5s"):format(
        words.percent(p.success or 0),
        words.percent(p.cost or 0),
        words.percent(p.complication or 0)
      )
      addChoice(
        page,
        i,
        choice.name .. (choice.hasAdvantage and " (advantage)" or ""),
        doing(session, Game.actions.attempt(choice.id)),
        { odds, "green" }
      )
    end
    page:gap()
    addLatest(page, session)
  end)
end

---@param canvas game.Canvas
---@param session game.Session
---@param actions game.Action[]
function dialogs.ending(canvas, session, actions)
  local state = session.store:getState()
  local game, hasWon = state.game, state.game.status == "won"
  frames.dialog(canvas, hasWon and "You have won" or "You have died", actions, function(page)
    addLatest(page, session)
    page:gap()
    local fall = ("Killed by %s, on floor %d."):format(tostring(game.cause), state.level.depth)
    page:text(hasWon and "The sluice is shut. By spring the wells run sweet." or fall, hasWon and "green" or "red")
    local seed = type(game.seed) == "number" and talus.formatNumber(game.seed) or game.seed
    local tally = "Level %d, %d slain, %d turns. The seed was %s."
    page:text(tally:format(state.world.entities[Level.HERO].level, game.slain, state.clock.turn, seed), "grey")
  end)
end

return dialogs
