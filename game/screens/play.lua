-- The main screen: the map, the status panel and the latest messages.
local Level = require "game.rules.level"
local Page = require "game.ui.page"
local addStatus = require "game.screens.status"
local characterScreen = require "game.screens.character"
local dialogs = require "game.screens.dialogs"
local drawFloor = require "game.screens.floor"
local frames = require "game.ui.frames"
local helpScreen = require "game.screens.help"
local historyScreen = require "game.screens.history"
local inventoryScreen = require "game.screens.inventory"
local using = require "game.screens.using"
local walking = require "game.screens.walking"
local words = require "game.screens.words"

local HERO, STATUS_WIDTH = Level.HERO, 24

---@param canvas game.Canvas
---@param area game.Area
---@param session game.Session
local function drawMessages(canvas, area, session)
  local page, spans = Page.new(area.width), {}
  for i, message in ipairs(words.messages(session.store, 6 * area.height)) do
    spans[i] = words.sentence(message, message.seq > session.since)
  end
  page:flow(spans)
  page:text(session.hint or "", "yellow")
  page:paint(canvas, area, #page.lines)
end

---@param session game.Session
---@return game.Screen
return function(session)
  local shell, store = session.shell, session.store
  local state, stage = store:getState(), {}

  local function key(name, label, run)
    local function begin()
      session:beginKey()
      run(session)
    end
    return { key = name, label = label, run = begin }
  end
  local function opening(name, label, makeScreen)
    return { key = name, label = label, run = function() shell:open(makeScreen(session)) end }
  end
  local function inventory()
    return inventoryScreen(session, function(item) using.item(session, stage, item) end)
  end
  local quit = shell:quit()
  local undo = state.game.isPractice and key("z", "undo", session.undo) or nil

  local function drawPanels(canvas)
    local title = ("%d: %s"):format(state.level.depth, select(2, words.entry(state, "floors", state.level.floor)))
    local area = frames.screen(canvas, title, {
      key("x", "explore", walking.explore),
      key(">", "stairs", walking.onward),
      opening("?", "help", helpScreen),
      quit,
      undo,
    })
    local footerHeight = area.height > 28 and 7 or 5
    local height = area.height - footerHeight
    stage.footer = { x = 1, y = area.y + height, width = area.width, height = footerHeight }
    drawFloor(canvas, { x = 1, y = area.y, width = area.width - STATUS_WIDTH, height = height }, session, stage.marked)

    local side = { x = area.width - STATUS_WIDTH + 1, y = area.y, width = STATUS_WIDTH, height = height }
    side = frames.panel(
      canvas,
      side,
      ("Lv %d"):format(state.world.entities[HERO].level),
      { opening("i", "bag", inventory), opening("c", "sheet", characterScreen) }
    )
    local page = Page.new(side.width)
    addStatus(page, store, function(ability) using.ability(session, stage, ability) end)
    page:paint(canvas, side)

    local turn = ("Turn %d"):format(state.clock.turn)
    drawMessages(canvas, frames.panel(canvas, stage.footer, turn, { opening("m", "messages", historyScreen) }), session)
  end

  local function draw(canvas)
    if state.game.status == "scene" then return dialogs.scene(canvas, session, { quit, undo }) end
    drawPanels(canvas)
    if state.game.status ~= "playing" then
      dialogs.ending(canvas, session, { { key = "enter", label = "title", run = shell:back().run }, quit, undo })
    elseif state.dialogue.id then
      dialogs.conversation(canvas, session)
    end
  end

  local function press(name)
    if state.game.status ~= "playing" or state.dialogue.id then return end
    if not walking.step(session, name) then session.hint = "Press ? for the keys" end
  end
  return { draw = draw, press = press }
end
