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

-- Frames that say nothing about the rules.
local OURS =
  { "[C]: in ?", "[C]: in function 'talus.sim", "talus/cli/", "talus/sim/", "talus/check.lua", "(...tail calls...)" }

---@param frame string
---@return boolean
local function isOurs(frame)
  for _, start in ipairs(OURS) do
    if frame:sub(1, #start) == start then return true end
  end
  return false
end

---@param err any
---@param traceback string
---@return string
return function(err, traceback)
  local frames = {}
  for frame in traceback:gmatch "\n\t([^\n]+)" do
    if not isOurs(frame) then frames[#frames + 1] = "\n\t" .. frame end
  end
  local hasLua = table.concat(frames):find ":%d+: in "
  return describe(err) .. (hasLua and "\nstack traceback:" .. table.concat(frames) or "")
end
