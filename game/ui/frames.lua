-- Full-screen panels, panels and dialogs. Each has a title, and a toolbar for its actions.
local Page = require "game.ui.page"

local DIALOG_WIDTH = 66

local frames = {}

---@param canvas game.Canvas
---@param area game.Area Its first row is used.
---@param spans game.Span[]
---@param actions game.Action[]
local function bar(canvas, area, spans, actions)
  local page = Page.new(area.width - 2)
  canvas:fill({ x = area.x, y = area.y, width = area.width, height = 1 }, "bar")
  page:line(spans, Page.toolbar(actions))
  page.actions = actions
  page:paint(canvas, { x = area.x + 1, y = area.y, width = area.width - 2, height = 1 })
end

---@param canvas game.Canvas
---@param area game.Area
---@param title string
---@param actions? game.Action[]
---@return game.Area inside
function frames.panel(canvas, area, title, actions)
  canvas:fill(area, "panel")
  bar(canvas, area, { { title } }, actions or {})
  return { x = area.x + 1, y = area.y + 1, width = area.width - 2, height = area.height - 1 }
end

---It hides whatever was drawn before, and that one's keys.
---@param canvas game.Canvas
---@param title string
---@param actions game.Action[]
---@return game.Area inside
function frames.screen(canvas, title, actions)
  canvas.actions = {}
  canvas:fill({ x = 1, y = 1, width = canvas.width, height = canvas.height }, "night")
  bar(canvas, { x = 1, y = 1, width = canvas.width, height = 1 }, { { title } }, actions)
  return { x = 1, y = 2, width = canvas.width, height = canvas.height - 1 }
end

---A full-screen panel of one page.
---@param canvas game.Canvas
---@param title string
---@param actions game.Action[]
---@param fill fun(page: game.Page)
---@param scroll? integer
---@return integer scroll
function frames.sheet(canvas, title, actions, fill, scroll)
  local area = frames.screen(canvas, title, actions)
  local page = Page.new(math.min(area.width - 4, 96))
  fill(page)
  return page:paint(canvas, { x = 3, y = area.y + 1, width = page.width, height = area.height - 1 }, scroll)
end

---A panel over the rest, which takes all the keys.
---@param canvas game.Canvas
---@param title string
---@param actions game.Action[]
---@param fill fun(page: game.Page)
function frames.dialog(canvas, title, actions, fill)
  local width = math.min(DIALOG_WIDTH, canvas.width - 2)
  local page = Page.new(width - 4)
  fill(page)
  local height = math.min(#page.lines + 3, canvas.height - 2)
  local x, y = math.floor((canvas.width - width) / 2) + 1, math.max(2, math.floor((canvas.height - height) / 3) + 1)
  canvas.actions = {}
  canvas:fill({ x = x - 1, y = y, width = width + 2, height = height + 1 }, "bar")
  frames.panel(canvas, { x = x, y = y, width = width, height = height }, title, actions)
  page:paint(canvas, { x = x + 2, y = y + 2, width = width - 4, height = height - 3 })
end

return frames
