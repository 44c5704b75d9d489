-- HTML and SVG in which text can only be text: a string is always escaped, and only `element` and
-- `trusted` make markup.
local native = require "talus.native"
local talus = require "talus"

---@class talus.Markup
---@field html string

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }

local markup = {}

---A coordinate, to a tenth.
---@param number number
---@return string
function markup.number(number) return talus.formatNumber(math.floor(number * 10 + 0.5) / 10) end

---@param value string|number
---@return string
local function escaped(value)
  if type(value) == "number" then return markup.number(value) end
  return (native.printable(value):gsub('[&<>"]', ENTITIES))
end

---@param parts string[]
---@param children any[]
local function addChildren(parts, children)
  for _, child in ipairs(children) do
    if type(child) == "table" and not child.html then
      addChildren(parts, child)
    elseif child then
      parts[#parts + 1] = type(child) == "table" and child.html or escaped(child)
    end
  end
end

---@param name string
---@param content table Attributes by name, and in the list the children: text, markup, lists of them, or false.
---@return talus.Markup
function markup.element(name, content)
  local parts = { "<", name }
  for key, value in talus.pairs(content) do
    if type(key) == "string" then parts[#parts + 1] = (' %s="%s"'):format(key, escaped(value)) end
  end
  parts[#parts + 1] = ">"
  addChildren(parts, content)
  parts[#parts + 1] = "</" .. name .. ">"
  return { html = table.concat(parts) }
end

---A small sentence under a chart or a table.
---@param words string
---@return talus.Markup
function markup.note(words) return markup.element("p", { class = "note", words }) end

---For Talus's own text only.
---@param html string
---@return talus.Markup
function markup.trusted(html) return { html = html } end

---Text that may break after a dot between names, and so need not break within one.
---@param words string
---@return talus.Markup
function markup.path(words) return { html = (escaped(words):gsub("%.%f[%a]", ".<wbr>")) } end

---A whole page, which the browser is told to let fetch nothing.
---@param title string
---@param style string
---@param body talus.Markup
---@param hasScript? boolean
---@return string
function markup.page(title, style, body, hasScript)
  local policy = "default-src 'none'; style-src 'unsafe-inline'" .. (hasScript and "; script-src 'unsafe-inline'" or "")
  return table.concat({
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
    ('<meta http-equiv="Content-Security-Policy" content="%s">'):format(policy),
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    markup.element("title", { title }).html,
    "<style>\n" .. style .. "</style>",
    body.html,
    "</html>\n",
  }, "\n")
end

return markup
