-- An error and its traceback, as text for the person who wrote the rules.
local native = require "talus.native"

---@param err any
---@return string
local function describe(err)
  local meta = getmetatable(err)
  if type(err) ~= "table" or type(meta) == "table" and meta.__tostring then return tostring(err) end
  local ok, fields = pcall(native.render, "{{err}}", { err = err })
  return "an error table was raised" .. (ok and ": " .. fields or "")
end

---@param line string
---@return boolean
local function isOurs(line)
  return line:find "^\t%[C%]: in %?"
    or line:find "^\t%[C%]: in function 'talus%.sim"
    or line:find "^\ttalus/cli/"
    or line:find "^\ttalus/sim/"
    or false
end

---@param err any
---@param traceback string
---@return string
return function(err, traceback)
  local lines = { describe(err) }
  for line in traceback:gmatch "[^\n]+" do
    if not isOurs(line) then lines[#lines + 1] = line end
  end
  return table.concat(lines, "\n")
end
