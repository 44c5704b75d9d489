-- Putting words together.
local text = {}

---@param words string[]
---@param last string
---@return string
function text.series(words, last)
  if #words < 2 then return words[1] or "nothing" end
  return ("%s %s %s"):format(table.concat(words, ", ", 1, #words - 1), last, words[#words])
end

---`defaultDuration` as "default duration".
---@param name string
---@return string
function text.spaced(name)
  return (
    name:gsub("([a-z0-9])([A-Z])", function(before, letter) return before .. " " .. string.char(letter:byte() + 32) end)
  )
end

---Fills each `{{field}}`. A part in [brackets] is left out if a field in it is. Fields that the sentence does not
---name are added at its end.
---@param sentence string
---@param fields table[]
---@param wordsFor fun(field: table): string? Nil if it is left out.
---@return string
function text.fill(sentence, fields, wordsFor)
  local words, rest = {}, {}
  for _, field in ipairs(fields) do
    words[field.name] = wordsFor(field)
    if words[field.name] and not sentence:find("{{" .. field.name .. "}}", 1, true) then
      rest[#rest + 1] = text.spaced(field.name) .. " " .. words[field.name]
    end
  end
  local isFirst = true
  local function optional(part)
    for name in part:gmatch "{{(.-)}}" do
      if not words[name] then return "" end
    end
    part, isFirst = isFirst and part:gsub("^ or ", " ") or part, false
    return part
  end
  local filled = sentence
    :gsub("%[(.-)%]", optional)
    :gsub("{{(.-)}}", function(name) return words[name] or "nothing" end)
  return filled .. (rest[1] and ", with " .. text.series(rest, "and") or "")
end

return text
