-- What a host runs: a stack of screens, which takes keys and gives a canvas.
local Canvas = require "game.ui.canvas"
local frames = require "game.ui.frames"
local talus = require "talus"

---@class game.Screen
---@field draw fun(canvas: game.Canvas)
---@field press? fun(key: string) Gets the keys that no toolbar has.

---A key is a character, or `up`, `down`, `left`, `right`, `home`, `end`, `pageup`, `pagedown`, `enter`,
---`escape`, `tab` or `backspace`.
---@class game.Shell
---@field screens game.Screen[]
---@field canvas? game.Canvas Nil when it needs drawing again.
---@field width integer
---@field height integer
---@field isDone boolean
---@field onTick? fun()
---@field onQuit? fun() Raises if the player should think again.
---@field onClose? fun(): string? Gives any last words.
local Shell = {}
Shell.__index = Shell

local LEAST_WIDTH, LEAST_HEIGHT = 64, 18

---@return game.Shell
function Shell.new() return setmetatable({ screens = {}, width = 80, height = 24, isDone = false }, Shell) end

function Shell:invalidate() self.canvas = nil end

---@param screen game.Screen
function Shell:open(screen)
  table.insert(self.screens, screen)
  self:invalidate()
end

---@param screen? game.Screen By default the top one.
function Shell:dismiss(screen)
  for i = #self.screens, 1, -1 do
    if self.screens[i] == (screen or self.screens[#self.screens]) then
      table.remove(self.screens, i)
      break
    end
  end
  self:invalidate()
end

---The action that closes the top screen.
---@param label? string
---@return game.Action
function Shell:back(label)
  return { key = "escape", label = label or "back", run = function() self:dismiss() end }
end

---@param canvas game.Canvas
---@param title string
---@param message any An error, or text.
---@param actions game.Action[]
local function drawAlert(canvas, title, message, actions)
  frames.dialog(canvas, title, actions, function(page)
    for line in (talus.isError(message) and message.message or tostring(message)):gmatch "[^\n]+" do
      page:text(line, "orange")
    end
  end)
end

---@param title string
---@param message any An error, or text.
---@param action? game.Action To offer besides closing it.
---@return game.Screen
function Shell:alert(title, message, action)
  local actions = { self:back "close", { key = "enter", run = self:back().run }, action }
  local screen = { draw = function(canvas) drawAlert(canvas, title, message, actions) end }
  self:open(screen)
  return screen
end

---Asks before doing what can't be taken back.
---@param title string
---@param consequence string
---@param proceed fun()
function Shell:confirm(title, consequence, proceed)
  local function agree()
    self:dismiss()
    proceed()
  end
  local actions = { { key = "y", label = "yes", run = agree }, self:back "no" }
  local function fill(page) page:text(consequence) end
  self:open { draw = function(canvas) frames.dialog(canvas, title, actions, fill) end }
end

---The action that ends the program, unless that would lose something.
---@return game.Action
function Shell:quit()
  local function leave() self.isDone = true end
  local function run()
    local isSafe, err = pcall(self.onQuit or leave)
    if isSafe then return leave() end
    self:alert("That can't be saved", err, { key = "y", label = "quit anyway", run = leave })
  end
  return { key = "q", label = "quit", run = run }
end

---@param width integer
---@param height integer
function Shell:resize(width, height)
  self.width, self.height, self.canvas = width, height, nil
end

---@return boolean
function Shell:fits() return self.width >= LEAST_WIDTH and self.height >= LEAST_HEIGHT end

---@return game.Canvas
function Shell:render()
  if self.canvas then return self.canvas end
  local canvas = Canvas.new(self.width, self.height)
  for _, screen in ipairs(self:fits() and self.screens or {}) do
    -- Drawing runs the pack's formulas, and an edit may have broken one. The next edit can mend it.
    local isDrawn, err = pcall(screen.draw, canvas)
    if not isDrawn then drawAlert(canvas, "Showing this went wrong", err, { self:quit() }) end
    canvas.isBroken = not isDrawn
  end
  if not self:fits() then
    canvas:write(1, 1, { { ("Too small: %d by %d is needed."):format(LEAST_WIDTH, LEAST_HEIGHT) } }, self.width)
  end
  self.canvas = canvas
  return canvas
end

---@param key string
function Shell:press(key)
  if self.isDone or not self:fits() then return end
  local canvas, top = self:render(), self.screens[#self.screens]
  local ok, err = pcall(function()
    if canvas.actions[key] then return canvas.actions[key].run() end
    if top.press and not canvas.isBroken then top.press(key) end
  end)
  if not ok then self:alert("That went wrong", err) end
  self:invalidate()
end

---A host calls it several times a second.
function Shell:tick()
  if self.onTick then self.onTick() end
end

---A host calls it last, however the program ends.
---@return string? words For the player.
function Shell:close()
  local onClose = self.onClose
  self.onClose = nil
  return onClose and onClose()
end

local STEPS = { up = -1, k = -1, down = 1, j = 1, pageup = -10, pagedown = 10, home = -2 ^ 30, ["end"] = 2 ^ 30 }

---Where a key takes the choice in a list.
---@param position integer
---@param key string
---@param count integer
---@return integer
function Shell.moved(position, key, count) return math.floor(math.max(1, math.min(count, position + (STEPS[key] or 0)))) end

return Shell
