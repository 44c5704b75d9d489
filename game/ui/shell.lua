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

---@param title string
---@param message any An error, or text.
---@return game.Screen
function Shell:alert(title, message)
  local text = talus.isError(message) and message.message or tostring(message)
  local screen = {
    draw = function(canvas)
      frames.dialog(canvas, title, { self:back "close", { key = "enter", run = self:back().run } }, function(page)
        for line in text:gmatch "[^\n]+" do
          page:text(line, "orange")
        end
      end)
    end,
  }
  self:open(screen)
  return screen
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
    screen.draw(canvas)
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
  local action, top = self:render().actions[key], self.screens[#self.screens]
  if action then
    action.run()
  elseif top.press then
    top.press(key)
  end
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
