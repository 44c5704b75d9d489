-- Gathering the files of packs, from the disk or from the host.
local check = require "talus.check"
local faults = require "talus.faults"
local native = require "talus.native"

---@alias talus.PackFile [string, integer, string|table] Its name, its layer, and its text or data.

---@class talus.Content
---@field load fun(path: string, ...: string): talus.Pack Files or folders, each overlaid on those before.
---@field parse fun(files: table<string, string|table>, ...: table): talus.Pack The same, from texts by name.
---@field of fun(state: table): talus.Pack The pack of the store that a view is from.

local LONGEST_FILE = 2 ^ 28
local CHUNK = 2 ^ 20

---@param path string
---@param reason? string
---@return any never
local function unreadable(path, reason)
  native.raise("unreadable_file", ("can't read %s: %s"):format(native.printable(path), reason))
end

---@param path string
---@return string? text Nil for a folder.
local function read(path)
  local file, refusal = io.open(path, "rb")
  if not file then return unreadable(path, tostring(refusal):sub(#path + 3)) end
  local chunks = {}
  local chunk, failure = file:read(CHUNK)
  -- One chunk too many is read, so that the reader refuses the length.
  while chunk and #chunks * CHUNK <= LONGEST_FILE do
    chunks[#chunks + 1] = chunk
    chunk, failure = file:read(CHUNK)
  end
  file:close()
  if failure and chunks[1] then unreadable(path, failure) end
  return not failure and table.concat(chunks) or nil
end

---Hidden files are left out: editors and archivers make them.
---@param folder string
---@return string[] paths In name order.
local function listFolder(folder)
  local hasSystem, system = pcall(require, "talus.os")
  if not hasSystem then unreadable(folder, "a folder needs talus/os.so; or pass its files to talus.content.parse") end
  local names, refusal = system.list(folder)
  local paths = {}
  for _, name in ipairs(names or unreadable(folder, refusal)) do
    local path = folder:gsub("/$", "") .. "/" .. name
    if name:find "^[^.].*%.[Jj][Ss][Oo][Nn]$" and not system.isSpecial(path) then paths[path] = true end
  end
  if not next(paths) then unreadable(folder, "the folder has no .json files") end
  return native.keys(paths)
end

---@param files talus.PackFile[]
---@param layer integer
---@param path any
local function addFromDisk(files, layer, path)
  if type(path) ~= "string" or path:find("\0", 1, true) then
    check.refuse(path, "a pack's path", "a file or a folder")
  end
  local text = read(path)
  for _, name in ipairs(text and { path } or listFolder(path)) do
    files[#files + 1] = { name, layer, text or read(name) or unreadable(name, "it is not a file") }
  end
end

---@param files talus.PackFile[]
---@param layer integer
---@param texts any
local function addFromHost(files, layer, texts)
  if type(texts) ~= "table" then check.refuse(texts, "a pack's files", 'a table such as { ["pack.json"] = text }') end
  for _, name in ipairs(native.keys(texts)) do
    check.type(name, "string", "a file's name")
    if type(texts[name]) ~= "string" then check.type(texts[name], "table", "a file that is not text", name) end
    files[#files + 1] = { name, layer, texts[name] }
  end
end

---@param dialect userdata
---@return talus.Content
return function(dialect)
  local function loader(add)
    return function(...)
      local files = {}
      for layer = 1, math.max(1, select("#", ...)) do
        add(files, layer, (select(layer, ...)))
      end
      local pack, found = native.loadPack(dialect, files)
      return pack or faults.raise("invalid_content", found)
    end
  end
  return { load = loader(addFromDisk), parse = loader(addFromHost), of = native.contentOf }
end
