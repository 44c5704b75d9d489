-- What goes in a panel: lines under section titles, each of which has room for a toolbar.
local Canvas = require "game.ui.canvas"

---@alias game.Span { [1]: string, [2]: game.Colour?, [3]: game.Colour? } Text, ink and paper.
---@alias game.Line { spans: game.Span[], right?: game.Span[], paper?: game.Colour }

---@class game.Page
---@field width integer
---@field lines game.Line[]
---@field actions game.Action[]
---@field focus? integer[] The first and last lines to keep in view.
local Page = {}
Page.__index = Page

local KEY_NAMES = { escape = "Esc", enter = "Enter", tab = "Tab", [" "] = "Space" }

---@param spans game.Span[]
---@return integer
local function widthOf(spans)
  local width = 0
  for _, span in ipairs(spans) do
    width = width + #Canvas.characters(span[1])
  end
  return width
end

---@param actions game.Action[]
---@return game.Span[]
function Page.toolbar(actions)
  local spans = {}
  for _, action in ipairs(actions) do
    if action.label then
      spans[#spans + 1] = { (spans[1] and "  " or "") .. (KEY_NAMES[action.key] or action.key), "yellow" }
      spans[#spans + 1] = { " " .. action.label, "grey" }
    end
  end
  return spans
end

---@param width integer
---@return game.Page
function Page.new(width) return setmetatable({ width = width, lines = {}, actions = {} }, Page) end

---@param spans game.Span[]
---@param right? game.Span[] At the far end.
---@param paper? game.Colour
function Page:line(spans, right, paper) table.insert(self.lines, { spans = spans, right = right, paper = paper }) end

---A line of a list.
---@param isChosen boolean
---@param spans game.Span[]
---@param right? game.Span[]
function Page:item(isChosen, spans, right)
  table.insert(spans, 1, { isChosen and "> " or "  ", "yellow" })
  self:line(spans, right, isChosen and "chosen" or nil)
  if isChosen then self.focus = { #self.lines, #self.lines } end
end

function Page:gap()
  if self.lines[1] then self:line {} end
end

---@param title string
---@param actions? game.Action[]
function Page:section(title, actions)
  self:line({ { title, "cyan" } }, Page.toolbar(actions or {}))
  for _, action in ipairs(actions or {}) do
    table.insert(self.actions, action)
  end
end

---Flows the spans over as many lines as they need.
---@param spans game.Span[]
---@param indent? integer
function Page:flow(spans, indent)
  local margin = (" "):rep(indent or 0)
  local line, used = { { margin } }, #margin
  for _, span in ipairs(spans) do
    for word in span[1]:gmatch "[^ \n]+" do
      local characters = Canvas.characters(word)
      local room = math.max(1, self.width - #margin)
      for first = 1, #characters, room do
        local last = math.min(first + room - 1, #characters)
        if line[2] and used + last - first + 1 > self.width then
          self:line(line)
          line, used = { { margin } }, #margin
        end
        line[#line + 1], used = { table.concat(characters, "", first, last) .. " ", span[2] }, used + last - first + 2
      end
    end
  end
  if line[2] then self:line(line) end
end

---Flows the spans between a label and what is at the far end of the first line.
---@param label game.Span
---@param spans game.Span[]
---@param right? game.Span[]
---@param paper? game.Colour
function Page:hang(label, spans, right, paper)
  local body = Page.new(self.width - (right and widthOf(right) + 1 or 0))
  body:flow(spans, widthOf { label })
  body.lines[1] = body.lines[1] or { spans = {} }
  body.lines[1].spans[1] = label
  for i, line in ipairs(body.lines) do
    self:line(line.spans, i == 1 and right or nil, paper)
  end
end

---@param text string
---@param ink? game.Colour
---@param indent? integer
function Page:text(text, ink, indent) self:flow({ { text, ink } }, indent) end

---A line whose paper shows how full something is.
---@param label string
---@param level number
---@param most number
---@param paper game.Colour
function Page:meter(label, level, most, paper)
  local figures = ("%g/%g"):format(level, most)
  local characters, spans =
    Canvas.characters(label .. (" "):rep(self.width - widthOf { { label } } - #figures) .. figures), {}
  for i, character in ipairs(characters) do
    spans[i] = { character, "white", (i - 1) * most < level * self.width and paper or "oldSalt" }
  end
  self:line(spans)
end

---Its actions become live.
---@param canvas game.Canvas
---@param area game.Area
---@param scroll? integer Lines to pass over; by default, what keeps the focus in view.
---@return integer scroll As far as there was to scroll.
function Page:paint(canvas, area, scroll)
  local wanted = scroll or self.focus and math.min(self.focus[1] - 1, self.focus[2] - area.height + 2) or 0
  local skipped, last = math.max(0, math.min(wanted, #self.lines - area.height)), area.x + area.width - 1
  for row = 1, math.min(area.height, #self.lines - skipped) do
    local line, y = self.lines[skipped + row], area.y + row - 1
    local right = last + 1 - widthOf(line.right or {})
    if line.paper then canvas:fill({ x = area.x, y = y, width = area.width, height = 1 }, line.paper) end
    canvas:write(area.x, y, line.spans, right <= last and right - 2 or last)
    canvas:write(math.max(right, area.x), y, line.right or {}, last)
  end
  for _, action in ipairs(self.actions) do
    canvas.actions[action.key] = action
  end
  return skipped
end

return Page
