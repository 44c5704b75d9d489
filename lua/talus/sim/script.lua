-- Reading and compiling a user's Lua file.
local filename = require "talus.filename"
local system = require "talus.os"

local script = {}

---@type table<string, string> The files of the modules that were found beside a script.
local found = {}

---@type function?
local searcher

---@param path string
---@return string? source
---@return string? refusal
function script.read(path)
  local file, refusal = io.open(path, "rb")
  -- Windows refuses to open a folder, and gives "Permission denied" as the reason.
  if not file and system.list(path) then return nil, ("can't read %s: Is a directory"):format(path) end
  if not file then return nil, "can't open " .. refusal end
  local source, failure = file:read "a"
  file:close()
  if not source then return nil, ("can't read %s: %s"):format(path, failure) end
  if source:find "^\255\254" or source:find "^\254\255" or source:sub(1, 2):find("\0", 1, true) then
    return nil, ("%s is saved as UTF-16, which Lua can't read; save it as UTF-8"):format(path)
  end
  return source
end

---Also lets `require` find modules beside the file, and then in the current folder.
---@param path string
---@param source string
---@return function
function script.compile(path, source)
  local folder = filename.trim((filename.split(path)))
  local function beside(name)
    local misses = {}
    for _, root in ipairs((folder == "" or folder == ".") and { "." } or { folder, "." }) do
      for _, suffix in ipairs { ".lua", "/init.lua" } do
        local file = filename.join(root, name:gsub("%.", "/") .. suffix)
        local probe = io.open(file, "rb")
        if probe then
          probe:close()
          local chunk, refusal = loadfile(file, "t")
          if not chunk then error(refusal, 0) end
          found[name] = file
          return chunk, file
        end
        misses[#misses + 1] = ("no file '%s'"):format(file)
      end
    end
    return table.concat(misses, "\n\t")
  end
  -- A searcher and not package.path, in which a folder's name can't have a `?` or a `;`.
  local searchers = rawget(package, "searchers")
  if searchers[2] == searcher then table.remove(searchers, 2) end
  searcher = beside
  table.insert(searchers, 2, beside)

  -- As Lua's own loader does, pass over a byte-order mark and a first line that starts with #.
  local chunk, refusal = load(source:gsub("^\239\187\191", ""):gsub("^#[^\r\n]*", ""), "@" .. path, "t")
  return chunk or error(refusal, 0)
end

---Gives a function that forgets the modules and globals which are added from now on, so that a script can
---be run afresh. Talus's own modules keep nothing of a script's.
---@return fun()
function script.mark()
  local modules, globals = {}, {}
  for name in pairs(package.loaded) do
    modules[name] = true
  end
  for name in pairs(_G) do
    globals[name] = true
  end
  return function()
    for name in pairs(package.loaded) do
      if not modules[name] and not package.preload[name] then package.loaded[name] = nil end
    end
    for name in pairs(_G) do
      if not globals[name] then rawset(_G, name, nil) end
    end
  end
end

---The text of a module that came from a Lua file.
---@param name string
---@return string?
function script.sourceOf(name)
  local file = found[name] or not package.preload[name] and rawget(package, "searchpath")(name, package.path)
  return file and (script.read(file)) or nil
end

return script
