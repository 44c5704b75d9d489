-- Measures the lines of Talus's Lua that the specs run, in their own process and in the program's.
-- The workers of a simulation are not seen.
--
--   dofile("tools/lines.lua").start(LOG)        notes each line that this process runs
--   talus run tools/lines.lua LOG NAME WORD...  is the program called NAME, with that
--   dofile("tools/lines.lua").report(LOG, FILE...)
local lines = {}

---Where the source of a module is, in a build or built in.
---@param source string
---@return string
local function pathOf(source)
  local name = source:match "talus/(.*)$"
  local group = name and name:match "^(%a+)/"
  if not name then return (source:gsub("^@%.?/?", "")) end
  return group == "rules" and name or "lua/talus/" .. name
end

---@param log string
---@return fun() resume For after anything has taken the hook.
function lines.start(log)
  local file, seen, getinfo = assert(io.open(log, "a")), {}, debug.getinfo
  file:setvbuf "line"
  local function note(_, line)
    local source = getinfo(2, "S").source
    seen[source] = seen[source] or {}
    if seen[source][line] then return end
    seen[source][line] = true
    if source:find "^@" then file:write(("%s:%d\n"):format(pathOf(source), line)) end
  end
  local function resume(...)
    debug.sethook(note, "l")
    return ...
  end
  resume()
  return resume
end

---@param log string
---@param paths string[]
function lines.report(log, paths)
  local wasRun, groups, names = {}, {}, {}
  for place in io.lines(log) do
    wasRun[place] = true
  end
  for _, path in ipairs(paths) do
    local name, hasCode = path:match "^[^/]*", {}
    names[#names + 1] = not groups[name] and name or nil
    groups[name] = groups[name] or { run = 0, all = 0 }
    -- The compiler ends each function with a return, which is on its `end`, and is not a line of code.
    local listing =
      assert(io.popen("luac5.4 -p -l " .. path)):read("*a"):gsub("[^\n]*\n(\n)", "%1"):gsub("[^\n]*\n$", "")
    for line, operation in listing:gmatch "%[(%d+)%]%s+(%w+)" do
      if operation ~= "VARARGPREP" and not hasCode[line] then
        hasCode[line], groups[name].all = true, groups[name].all + 1
        groups[name].run = groups[name].run + (wasRun[path .. ":" .. line] and 1 or 0)
      end
    end
  end
  for _, name in ipairs(names) do
    local group = groups[name]
    print(("%-8s %.1f%% (%d of %d lines)"):format(name, 100 * group.run / group.all, group.run, group.all))
  end
end

if not ... then return lines end

local resume, runner = lines.start((...)), require "talus.sim.runner"
for name, run in pairs(runner) do
  runner[name] = function(...) return resume(run(...)) end
end
for name in pairs(package.loaded) do
  if name:find "^talus" and name ~= "talus.sim.runner" then package.loaded[name] = nil end
end
local exit = os.exit -- Loading a scenario takes it away.
local code = require "talus.cli.main" { [0] = select(2, ...), select(3, ...) }
if code ~= 0 then exit(code) end
