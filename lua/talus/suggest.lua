-- "Did you mean ...?" for a misspelt name.

local LONGEST_COMPARED = 64

---Edits from one word to the other, where swapping two neighbours is one.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local rows = {}
  for i = 0, #a do
    local row = { [0] = i }
    rows[i] = row
    for j = 1, #b do
      row[j] = j
      if i > 0 then
        local change = a:byte(i) == b:byte(j) and 0 or 1
        row[j] = math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + change)
      end
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
  end
  return rows[#a][#b]
end

---Unlike string.lower, it does not follow the locale.
---@param word string
---@return string
local function lower(word)
  return (word:gsub("[A-Z]", function(letter) return string.char(letter:byte() + 32) end))
end

---The end of a message about an unknown name: the nearest known one, or else all of them.
---@param name any
---@param known string[] The earlier of two equally near names is offered.
---@return string
return function(name, known)
  local nearest
  if type(name) == "string" and #name <= LONGEST_COMPARED then
    local least = math.max(1, math.floor(#name / 3)) + 1
    for _, candidate in ipairs(known) do
      local edits = distance(lower(name), lower(candidate))
      if edits < least then
        nearest, least = candidate, edits
      end
    end
  end
  if nearest then return ('did you mean "%s"?'):format(nearest) end
  return #known > 0 and "the choices are " .. table.concat(known, ", ") or "there are none"
end
