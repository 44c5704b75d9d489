-- Whole files. Reading needs only Lua; the rest loads talus/os.so when it is first needed.
local check = require "talus.check"
local native = require "talus.native"

local CHUNK = 2 ^ 20
local NO_SUCH_FILE = 2

local files = {}

---Told of each pack that is loaded, for `--watch`.
---@type fun(path: string)?
files.onRead = nil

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
---@param longest number It stops a little past this, for the caller to refuse.
---@return string? text Nil for a folder.
function files.read(path, longest)
  local file, refusal, code = io.open(path, "rb")
  if not file then
    local hint = code == NO_SUCH_FILE and not path:find "^/" and "; the path starts from the current folder" or ""
    return files.unreadable(path, tostring(refusal):sub(#path + 3) .. hint)
  end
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
  local isLoaded, system = pcall(require, "talus.os")
  if not isLoaded then native.raise("not_allowed", "this needs talus/os.so, and libuv; without them, " .. instead) end
  return system
end

---Whether a file of a pack's folder belongs to the pack. Hidden ones don't: editors and archivers make them.
---@param name string
---@return boolean
function files.isPackFile(name) return name:find "^[^.].*%.[Jj][Ss][Oo][Nn]$" ~= nil end

---The files of a pack's folder.
---@param folder string
---@return string[]? paths In name order; nil if it is no folder, or can't be read.
---@return string? refusal
function files.inFolder(folder)
  local system, paths = files.system "pass the folder's files to talus.content.parse", {}
  local names, refusal = system.list(folder)
  for _, name in ipairs(names or {}) do
    local path = folder:gsub("/$", "") .. "/" .. name
    if files.isPackFile(name) and not system.isSpecial(path) then paths[path] = true end
  end
  return names and native.keys(paths), refusal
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
