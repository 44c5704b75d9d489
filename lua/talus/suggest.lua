-- "Did you mean ...?" for a misspelt name.
local native = require "talus.native"

local MOST_LISTED = 40

---The end of a message about an unknown name: the nearest known one, or else all of them.
---@param name any
---@param known string[] The earlier of two equally near names is offered.
---@return string
return function(name, known)
  local isGood = type(known) == "table"
  for i = 1, isGood and #known or 0 do
    isGood = isGood and type(known[i]) == "string"
  end
  if not isGood then native.raise("invalid_argument", "suggest takes a name, and a list of the known ones") end
  local nearest = type(name) == "string" and native.nearest(name, known)
  if nearest then return ('did you mean "%s"?'):format(native.printable(nearest)) end
  local more = #known > MOST_LISTED and (" and %d more"):format(#known - MOST_LISTED) or ""
  local choices = native.printable(table.concat(known, ", ", 1, math.min(#known, MOST_LISTED)))
  return #known > 0 and "the choices are " .. choices .. more or "there are none"
end
