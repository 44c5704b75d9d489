-- The pieces that a report's cards are made of.
local markup = require "talus.report.markup"
local text = require "talus.report.text"

local element = markup.element

-- More than these can't be told apart.
local layout = { MOST_LINES = 8, MOST_BARS = 12, MOST_RIDGES = 12, MOST_PANELS = 12 }

---@param title string
---@param isWide boolean
---@param content any[]
---@return talus.Markup
function layout.card(title, isWide, content)
  return element("section", { class = isWide and "card wide" or "card", element("h3", { title }), content })
end

---@param left any
---@param right any
---@return talus.Markup
function layout.pair(left, right)
  return element("div", { class = "pair", element("div", { left }), element("div", { right }) })
end

---@param figure string
---@param remark string
---@return talus.Markup
function layout.headline(figure, remark)
  return element("p", { class = "headline", element("b", { markup.path(figure) }), " ", element("span", { remark }) })
end

---Says so if a chart does not show them all.
---@param shown integer
---@param all integer
---@param what string
---@return talus.Markup|false
function layout.leftOut(shown, all, what)
  return shown < all
    and markup.note(("%d of %s %s are drawn; JSON and CSV have all."):format(shown, text.count(all), what))
end

---@generic T
---@param list T[]
---@param most integer
---@return T[] Evenly spread, with both ends.
function layout.some(list, most)
  local kept, count = {}, math.min(most, #list)
  for i = 1, count do
    kept[i] = list[1 + math.floor((i - 1) * (#list - 1) / math.max(count - 1, 1) + 0.5)]
  end
  return kept
end

return layout
