-- A host's command line: flags that each take a value.
local talus = require "talus"

---@param words string[]
---@param usage string It names the flags.
---@return table<string, any>? options By name, without the dashes. `seed` is always there.
---@return string? text To show in place of playing.
---@return integer? code To exit with, after it.
return function(words, usage)
  local known, options = {}, {}
  for flag in usage:gmatch "%-%-%a+" do
    known[#known + 1], known[flag] = flag, true
  end
  for i = 1, #words, 2 do
    local flag = words[i]
    if flag == "--help" then return nil, usage, 0 end
    if not known[flag] then
      return nil, ("There is no flag %s; %s\n%s"):format(talus.describe(flag), talus.suggest(flag, known), usage), 2
    end
    if not words[i + 1] then return nil, ("%s needs a value\n%s"):format(flag, usage), 2 end
    options[flag:sub(3)] = words[i + 1]
  end
  local seed = options.seed
  options.seed = not seed and os.time() or seed:find "^%d+$" and #seed < 16 and tonumber(seed) or seed
  return options
end
