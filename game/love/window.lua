-- Shows a canvas in LÖVE's window.
local Canvas = require "game.ui.canvas"

local graphics = love.graphics

local FONT_SIZE = 18
local MONOSPACED = {
  "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf",
  "/System/Library/Fonts/Menlo.ttc",
  "C:/Windows/Fonts/consola.ttf",
}

---LÖVE's own font will do, a character to a cell, but it looks uneven.
---@return table font
local function findFont()
  for _, path in ipairs(MONOSPACED) do
    local file = io.open(path, "rb")
    if file then
      local data = love.filesystem.newFileData(file:read "*a", "font.ttf")
      file:close()
      return graphics.newFont(data, FONT_SIZE)
    end
  end
  return graphics.newFont(FONT_SIZE - 2)
end

---@param name game.Colour
local function setColour(name)
  local colour = Canvas.COLOURS[name]
  graphics.setColor(colour[1] / 255, colour[2] / 255, colour[3] / 255)
end

---@class game.Window
---@field size fun(): integer, integer In characters.
---@field show fun(canvas: game.Canvas)

---@return game.Window
return function()
  local font = findFont()
  local cellWidth, cellHeight = font:getWidth "0", font:getHeight() + 2
  local picture, pictured

  local function paint(canvas)
    graphics.setFont(font)
    for at, glyph in ipairs(canvas.glyphs) do
      local x, y = (at - 1) % canvas.width * cellWidth, math.floor((at - 1) / canvas.width) * cellHeight
      setColour(canvas.papers[at])
      graphics.rectangle("fill", x, y, cellWidth, cellHeight)
      setColour(canvas.inks[at])
      if glyph ~= " " then
        pcall(graphics.print, glyph, x + math.floor((cellWidth - font:getWidth(glyph)) / 2), y + 1)
      end
    end
  end

  local function size()
    return math.floor(graphics.getWidth() / cellWidth), math.floor(graphics.getHeight() / cellHeight)
  end

  ---Most frames show the same canvas as the last.
  local function show(canvas)
    if not picture or picture:getWidth() ~= graphics.getWidth() or picture:getHeight() ~= graphics.getHeight() then
      picture, pictured = graphics.newCanvas(), nil
    end
    if canvas ~= pictured then picture:renderTo(function() paint(canvas) end) end
    pictured = canvas
    graphics.setColor(1, 1, 1)
    graphics.draw(picture)
  end
  return { size = size, show = show }
end
