-- Completing a name such as `state.world.en`, by looking and never by running anything.
local inspect = require "talus.inspect"
local native = require "talus.native"
local talus = require "talus"

local MOST_LISTED = 60

---@param value any
---@param names table<string, true>
local function addNames(value, names)
  if native.isStore(value) then
    value, names.dispatch, names.getState = native.storeMethods, true, true
  end
  if not inspect.isTable(value) then return end
  for name in (native.isView(value) and talus.pairs or pairs)(value) do
    if type(name) == "string" and name:find "^[A-Za-z_][A-Za-z0-9_]*$" then names[name] = true end
  end
end

---With several choices and nothing to add, it lists them.
---@param environment table
---@param before string The line up to the cursor.
---@param options string[] Those of the open question, which may be typed at the start of a line.
---@return string addition
return function(environment, before, options)
  local path, start = before:match("([%w_.:]*)$"):match "^(.-)([%w_]*)$"
  ---@type any
  local value = environment
  local names, choices = {}, {}

  for step in path:gmatch "[%w_]+" do
    value = inspect.isTable(value) and value[step] or nil
  end
  addNames(value, names)
  if path == "" then addNames(_G, names) end
  for _, option in ipairs(before == start and options or {}) do
    names[option] = true
  end
  for name in talus.pairs(names) do
    if name:sub(1, #start) == start then choices[#choices + 1] = name end
  end
  local common = choices[1] or start
  while choices[2] and choices[#choices]:sub(1, #common) ~= common do
    common = common:sub(1, -2)
  end
  if choices[2] and common == start then
    io.stdout:write("\n", table.concat(choices, "  ", 1, math.min(#choices, MOST_LISTED)), "\n"):flush()
  end
  return common:sub(#start + 1)
end
