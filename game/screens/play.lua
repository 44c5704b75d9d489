-- The main screen: the map, the status panel and the latest messages.
local Abilities = require "talus.rules.abilities"
local Combat = require "game.rules.combat"
local Doors = require "game.rules.doors"
local Game = require "game.rules"
local Level = require "game.rules.level"
local Page = require "game.ui.page"
local addStatus = require "game.screens.status"
local aimAt = require "game.screens.aim"
local characterScreen = require "game.screens.character"
local dialogs = require "game.screens.dialogs"
local drawFloor = require "game.screens.floor"
local frames = require "game.ui.frames"
local helpScreen = require "game.screens.help"
local historyScreen = require "game.screens.history"
local inventoryScreen = require "game.screens.inventory"
local walking = require "game.screens.walking"
local words = require "game.screens.words"

local HERO, STATUS_WIDTH = Level.HERO, 24

local STEPS = {}
for keys, step in pairs {
  ["y 7 home"] = { -1, -1 },
  ["k 8 up"] = { 0, -1 },
  ["u 9 pageup"] = { 1, -1 },
  ["h 4 left"] = { -1, 0 },
  ["l 6 right"] = { 1, 0 },
  ["b 1 end"] = { -1, 1 },
  ["j 2 down"] = { 0, 1 },
  ["n 3 pagedown"] = { 1, 1 },
} do
  for key in keys:gmatch "%S+" do
    STEPS[key] = step
  end
end

---@param session game.Session
---@param stage game.Stage
---@param ability table
local function useAbility(session, stage, ability)
  local state = session.store:getState()
  local foe = Level.foes(state)[1]
  local canUse, reason, sentence = Abilities.selectors.canUse(state, HERO, ability.id, foe and foe.id)
  session:beginKey()
  if not canUse and reason ~= "no_target" then
    session.hint = sentence
  elseif ability.targeting ~= "single" then
    session:act(Game.actions.use(ability.id))
  else
    aimAt(session, {
      entry = ability,
      stage = stage,
      action = function(target) return Game.actions.use(ability.id, target) end,
      alone = function(target) return Combat.attack(HERO, ability.id, target) end,
    })
  end
end

---@param session game.Session
---@param stage game.Stage
---@param item table
local function useItem(session, stage, item)
  session:beginKey()
  if not item.range then
    session:act(Game.actions.useItem(item.id))
    return
  end
  aimAt(session, {
    entry = item,
    stage = stage,
    action = function(target) return Game.actions.useItem(item.id, target) end,
    alone = function(target) return Abilities.actions.useItem(HERO, item.id, target) end,
  })
end

---@param session game.Session
---@param key string
local function press(session, key)
  local state, step = session.store:getState(), STEPS[key]
  if state.game.status ~= "playing" or state.dialogue.id then return end
  if not (step or key == "." or key == "5") then
    session.hint = "Press ? for the keys"
    return
  end
  session:beginKey()
  if
    step
    and Doors.isLocked(state)
    and state.level.cells.hero + step[2] * state.map.tiles.width + step[1] == state.level.door
  then
    session.shell:open(dialogs.door(session))
  else
    session:act(step and Game.actions.move(step[1], step[2]) or Game.actions.wait())
  end
end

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
    return inventoryScreen(session, function(item) useItem(session, stage, item) end)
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
    addStatus(page, store, function(ability) useAbility(session, stage, ability) end)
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
  return { draw = draw, press = function(name) press(session, name) end }
end
