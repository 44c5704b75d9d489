-- A grid of coloured characters, which a host shows. It also gathers the actions of the toolbars that are
-- drawn on it, so a key does what the screen says that it does.

---@alias game.Colour string A key of `Canvas.COLOURS`.
---@alias game.Area { x: integer, y: integer, width: integer, height: integer }
---@alias game.Action { key: string, label?: string, run: fun() } One with no label is not shown.

---@class game.Canvas
---@field width integer
---@field height integer
---@field glyphs string[] Row by row.
---@field inks game.Colour[]
---@field papers game.Colour[]
---@field actions table<string, game.Action> By key.
---@field isBroken? boolean It shows an error in place of the top screen.
local Canvas = {}
Canvas.__index = Canvas

-- stylua: ignore
---@type table<game.Colour, integer[]>
Canvas.COLOURS = {
  night = { 8, 8, 8 }, panel = { 28, 28, 28 }, bar = { 58, 58, 58 }, chosen = { 0, 95, 135 }, hurt = { 135, 0, 0 },
  salt = { 138, 138, 138 }, oldSalt = { 48, 48, 48 }, shadow = { 88, 88, 88 }, moss = { 0, 95, 0 }, amber = { 135, 95, 0 },
  white = { 238, 238, 238 }, grey = { 168, 168, 168 }, red = { 255, 95, 95 }, orange = { 255, 175, 95 },
  yellow = { 255, 215, 95 }, green = { 135, 215, 135 }, cyan = { 95, 215, 215 }, blue = { 95, 175, 255 },
  violet = { 215, 135, 255 }, brown = { 215, 175, 135 },
}

---Any byte that is not UTF-8, and any control code, becomes a question mark: text may come from a pack or a save.
---@param text string
---@return string[]
function Canvas.characters(text)
  local list = {}
  for character in text:gmatch ".[\128-\191]*" do
    local first = character:byte()
    local length = first >= 245 and 0
      or first >= 240 and 4
      or first >= 224 and 3
      or first >= 194 and 2
      or first < 127 and first >= 32 and 1
    list[#list + 1] = #character == length and not character:find "^\194[\128-\159]" and character or "?"
  end
  return list
end

---@param width integer
---@param height integer
---@return game.Canvas
function Canvas.new(width, height)
  local canvas =
    setmetatable({ width = width, height = height, glyphs = {}, inks = {}, papers = {}, actions = {} }, Canvas)
  canvas:fill({ x = 1, y = 1, width = width, height = height }, "night")
  return canvas
end

---@param x integer
---@param y integer
---@param glyph string One character.
---@param ink game.Colour
---@param paper? game.Colour By default it stays.
function Canvas:set(x, y, glyph, ink, paper)
  if x < 1 or x > self.width or y < 1 or y > self.height then return end
  local at = (y - 1) * self.width + x
  self.glyphs[at], self.inks[at], self.papers[at] = glyph, ink, paper or self.papers[at]
end

---@param area game.Area
---@param paper game.Colour
function Canvas:fill(area, paper)
  for y = area.y, area.y + area.height - 1 do
    for x = area.x, area.x + area.width - 1 do
      self:set(x, y, " ", "white", paper)
    end
  end
end

---@param x integer
---@param y integer
---@param spans game.Span[]
---@param last integer Nothing is written to the right of this, and an ellipsis shows a cut.
function Canvas:write(x, y, spans, last)
  local first = x
  for _, span in ipairs(spans) do
    for _, character in ipairs(Canvas.characters(span[1])) do
      if x <= last then
        self:set(x, y, character, span[2] or "white", span[3])
      elseif character ~= " " and last >= first then
        self:set(last, y, "…", "grey")
      end
      x = x + 1
    end
  end
end

---@param y integer
---@return string
function Canvas:row(y) return table.concat(self.glyphs, "", (y - 1) * self.width + 1, y * self.width) end

return Canvas
