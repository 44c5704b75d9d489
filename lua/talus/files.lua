-- Whole files. Reading needs only Lua, except on Windows; the rest loads `talus.os` when it is first needed.
local check = require "talus.check"
local filename = require "talus.filename"
local loader = require "talus.loader"
local native = require "talus.native"

local CHUNK = 2 ^ 20
-- A little past this, reading stops and the pack is refused.
local LONGEST_PACK_FILE = 2 ^ 28
local NO_SUCH_FILE = 2

local join = filename.join

local files = {}

---Told of each pack that is loaded, for `--watch`.
---@type fun(path: string)?
files.onRead = nil

---Given each pack that is loaded, and a function that loads it again with patches. What it returns is loaded in its place.
---That is how `talus sim` makes a parameter of a pack's value.
---@type (fun(pack: talus.Pack, withMod: fun(patches: table): talus.Pack): talus.Pack)?
files.onLoad = nil

---@param path any
---@param what string
function files.checkPath(path, what)
  if type(path) ~= "string" or path == "" or path:find("\0", 1, true) then check.refuse(path, what, "a path") end
end

---@param path string
---@param reason? string
---@return any never
function files.unreadable(path, reason)
  native.raise("unreadable_file", ("can't read %s: %s"):format(native.printable(path), reason))
end

---@param path string
---@param reason? string
---@param isMissing? boolean
---@return any never
local function unopened(path, reason, isMissing)
  local hint = isMissing and not filename.isAbsolute(path) and "; the path starts from the current folder" or ""
  return files.unreadable(path, reason .. hint)
end

---@param path string
---@param longest number It stops a little past this, for the caller to refuse.
---@return string? text Nil for a folder.
function files.read(path, longest)
  if filename.IS_WINDOWS then
    -- There, io.open does not take UTF-8, so it would miss a file that `replace` has written.
    local text, reason, isMissing = files.system("read the file yourself").read(path, longest)
    return text == false and unopened(path, reason, isMissing) or text or nil
  end
  local file, refusal, code = io.open(path, "rb")
  if not file then return unopened(path, tostring(refusal):sub(#path + 3), code == NO_SUCH_FILE) end
  local chunks = {}
  local chunk, failure = file:read(CHUNK)
  while chunk and #chunks * CHUNK <= longest do
    chunks[#chunks + 1] = chunk
    chunk, failure = file:read(CHUNK)
  end
  file:close()
  if failure and chunks[1] then files.unreadable(path, failure) end
  return not failure and table.concat(chunks) or nil
end

---@param instead string What a host without it can do.
---@return talus.os
function files.system(instead)
  local system, refusal = loader.load "os"
  -- A host that has linked Talus in without it, as in WebAssembly, can't add a file.
  local remedy = refusal and not package.preload["talus.native"] and ".\n" .. refusal or ""
  if not system then
    native.raise("not_allowed", "this needs talus.os, and libuv; without them, " .. instead .. remedy)
  end
  return system --[[@as talus.os]]
end

---Whether a file of a pack's folder is read: JSON, or a sheet whose name ends as in `content.items.csv`. Hidden files
---are not, since editors and archivers make them.
---@param name string
---@return boolean
local function isPackFile(name)
  return (name:find "^[^.].*%.[Jj][Ss][Oo][Nn]$" or name:find "^[^.].*%.[^.%d][^.]*%.[CcTt][Ss][Vv]$") ~= nil
end

---@param folder string
---@return string[]? names Without pipes and devices; nil if it is no folder, or can't be read.
---@return string? refusal
local function namesIn(folder)
  local system, kept = files.system "pass the folder's files to talus.content.parse", {}
  local names, refusal = system.list(folder)
  for _, name in ipairs(names or {}) do
    if not system.isSpecial(folder .. "/" .. name) then kept[#kept + 1] = name end
  end
  return names and kept, refusal
end

---The files of a pack's folder that are read.
---@param folder string
---@return string[]? paths In name order; nil if it is no folder, or can't be read.
function files.inFolder(folder)
  local names, paths = namesIn(folder), {}
  for _, name in ipairs(names or {}) do
    paths[join(folder, name)] = isPackFile(name) or nil
  end
  return names and native.keys(paths)
end

---The texts of a pack's folder. Any other sheet, which may be a huge one of results, is given as empty, so that loading
---can warn of it.
---@param folder string
---@param names string[] Of its files.
---@param read fun(path: string): string
---@return table<string, string> texts By path.
function files.readFolder(folder, names, read)
  local texts, isRead = {}, {}
  for _, name in ipairs(names) do
    if name:find "^[^.].*%.[CcTt][Ss][Vv]$" then texts[join(folder, name)] = "" end
    if isPackFile(name) then isRead[join(folder, name)] = true end
  end
  if not next(isRead) then
    files.unreadable(folder, "the folder has no .json files, and no .csv named for a section, as content.items.csv is")
  end
  for _, path in ipairs(native.keys(isRead)) do
    texts[path] = read(path)
  end
  return texts
end

---The texts of a pack's file or folder, for `content.parse`.
---@param path any
---@return table<string, string> texts By path.
function files.readPack(path)
  files.checkPath(path, "a pack's file or folder")
  if files.onRead then files.onRead(path) end
  local text = files.read(path, LONGEST_PACK_FILE)
  if text then return { [path] = text } end
  local names, refusal = namesIn(path)
  return files.readFolder(
    path,
    names or files.unreadable(path, refusal),
    function(file) return files.read(file, LONGEST_PACK_FILE) or files.unreadable(file, "it is not a file") end
  )
end

---All or nothing.
---@param path string
---@param text string
function files.replace(path, text)
  local isWritten, reason = files.system("write store:save() yourself").replace(path, text)
  if isWritten then return end
  native.raise("unwritable_file", ("can't write %s: %s; nothing was changed"):format(native.printable(path), reason))
end

return files
