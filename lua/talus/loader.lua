-- Loads the two C modules, and says what to do when one can't be loaded.
local filename = require "talus.filename"

local FOLDERS = { ["Lua 5.1"] = "lua51", ["Lua 5.3"] = "lua53", ["Lua 5.4"] = "lua54", ["Lua 5.5"] = "lua55" }
local IS_JIT = rawget(_G, "jit") ~= nil
local VM, FOLDER = IS_JIT and "LuaJIT" or _VERSION, IS_JIT and "luajit" or FOLDERS[_VERSION]
local SUFFIX = filename.IS_WINDOWS and ".dll" or ".so"

local loader = {}

---Raises unless this Lua is the one that the folder was built for. On Windows, loading another's module may crash.
function loader.checkVersion()
  if not FOLDER then error(("Talus needs Lua 5.1, 5.3, 5.4, 5.5 or LuaJIT, and this is %s"):format(VM), 0) end
  if package.preload["talus.native"] then return end
  local isKnown, builtFor = pcall(require, "talus.built_for")
  if isKnown and builtFor ~= _VERSION then
    local form = "this talus/ was built for %s. Talus needs one that was built for %s: copy it from the folder %s/"
    error(form:format(builtFor == "Lua 5.1" and "LuaJIT and Lua 5.1" or builtFor, VM, FOLDER), 0)
  end
end

---The folder that holds a LÖVE game's archive or program; nil in any other host.
---@return string?
local function besideLoveGame()
  local love = rawget(_G, "love")
  local find = type(love) == "table" and love.filesystem and love.filesystem.getSourceBaseDirectory
  return find and find() or nil
end

---Loads a C module as `require` does, and in LÖVE also from beside the game's archive.
---@param name "native"|"os"
---@return table? module
---@return string? refusal Where it looked, and what to do.
function loader.load(name)
  local isLoaded, module = pcall(require, "talus." .. name)
  if isLoaded then return module end
  local file, tried, folder = "talus/" .. name .. SUFFIX, tostring(module), besideLoveGame()
  local remedy = ("Put it where package.cpath finds it, such as ./%s."):format(file)
  if folder then
    local path = filename.join(folder, file)
    local open, refusal = package.loadlib(path, "luaopen_talus_" .. name)
    if open then
      package.loaded["talus." .. name] = open()
      return package.loaded["talus." .. name]
    end
    tried = ("%s\n\tnor '%s': %s"):format(tried, path, refusal)
    remedy = ("It can't be loaded from inside a .love archive, so put it beside the archive, as %s."):format(path)
  end
  local form =
    "Talus needs a %s that was built for %s, on this system. %s/talus/ in its build or release has one. %s\n%s"
  return nil, form:format(file, VM, FOLDER, remedy, tried)
end

return loader
