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

---@param err any
---@param traceback string A line for each call.
---@return string
return function(err, traceback)
  local meta = getmetatable(err)
  if type(meta) == "table" and rawget(meta, "hidesTraceback") then return describe(err) end
  local calls = {}
  for call in traceback:gmatch "[^\n]+" do
    -- Of Talus's own code, only the rules are worth seeing.
    if not call:find "^talus/" or call:find "^talus/rules/" then calls[#calls + 1] = "\n\t" .. call end
  end
  return describe(err) .. (calls[1] and "\nstack traceback:" .. table.concat(calls) or "")
end
