-- Choosing a target, with the exact odds, before anything is spent.
local Combat = require "game.rules.combat"
local Level = require "game.rules.level"
local Modifiers = require "talus.rules.modifiers"
local Page = require "game.ui.page"
local frames = require "game.ui.frames"
local talus = require "talus"
local words = require "game.screens.words"

---@class game.Aim
---@field entry table An ability or an item, with a `range`.
---@field action fun(target: string): talus.Action
---@field alone fun(target: string): talus.Dispatchable The same, with no turn after it.
---@field stage game.Stage

---What the play screen lends.
---@class game.Stage
---@field footer game.Area
---@field marked? string

local MOVES = { tab = 1, right = 1, down = 1, l = 1, j = 1, left = -1, up = -1, h = -1, k = -1 }

---@param page game.Page
---@param store talus.Store
---@param aim game.Aim
---@param target string
local function addOdds(page, store, aim, target)
  local state, odds = store:getState(), Combat.prospect(store, aim.alone(target), target)
  local range = ("%s to %s"):format(talus.formatNumber(odds.least or 0), talus.formatNumber(odds.most or 0))
  page:text(
    ("%s to hit, for %s damage; %s to kill"):format(words.percent(odds.hit), range, words.percent(odds.kill)),
    "green"
  )
  if aim.entry.skill then
    local modifiers = Combat.modifiers(state, Level.HERO, aim.entry, target)
    page:text(
      ("2d6%s against 8: %s"):format(words.signed(Modifiers.total(modifiers)), Modifiers.explain(modifiers)),
      "grey"
    )
  end
  page:text(Level.kindOf(state, target).description or "", "salt")
end

---Opens it, if there is anyone to aim at.
---@param session game.Session
---@param aim game.Aim
return function(session, aim)
  local shell, state, targets, chosen = session.shell, session.store:getState(), {}, 1
  for _, foe in ipairs(Level.foes(state)) do
    if foe.distance <= aim.entry.range then targets[#targets + 1] = foe.id end
  end
  if not targets[1] then
    session.hint = "No foe is in reach"
    return
  end

  local function close()
    aim.stage.marked = nil
    shell:dismiss()
  end
  local function commit()
    close()
    session:act(aim.action(targets[chosen]))
  end
  local function press(key)
    chosen = (chosen - 1 + (MOVES[key] or 0)) % #targets + 1
    aim.stage.marked = targets[chosen]
  end
  local function draw(canvas)
    local target = targets[chosen]
    canvas.actions = {}
    local area = frames.panel(
      canvas,
      aim.stage.footer,
      ("%s: %s"):format(aim.entry.name or aim.entry.id, words.shortName(state.world.entities[target])),
      {
        { key = "enter", label = "attack", run = commit },
        { key = aim.entry.key or "enter", run = commit },
        { key = "tab", label = targets[2] and "next", run = function() press "tab" end },
        { key = "escape", label = "cancel", run = close },
      }
    )
    local page = Page.new(area.width)
    local ok, err = pcall(addOdds, page, session.store, aim, target)
    if not ok then page:text(tostring(err), "orange") end
    page:paint(canvas, area)
  end
  aim.stage.marked = targets[chosen]
  shell:open { draw = draw, press = press }
end
