-- Packs and saves through love.filesystem, which reads inside a .love archive and needs no libuv.
--
-- love.filesystem can't rename a file, and on Windows os.rename can't replace one. So a save is written twice:
-- first to a copy, NAME.new, and then to NAME, after which the copy is removed. At any moment at most one of the
-- two is half written. A copy that is whole is never older than NAME, so it is the one to read.
require "talus" -- It finds the C module beside an archive, so it comes first.
local check = require "talus.check"
local files = require "talus.files"
local native = require "talus.native"
local saves = require "talus.saves"

local COPY_SUFFIX = ".new"

---@class talus.love
local host = {}

---@return table
local function filesystem()
  local love = rawget(_G, "love")
  if not (love and love.filesystem) then
    native.raise("not_allowed", "talus.love runs only in LÖVE; elsewhere, use talus.content.load and saveFile")
  end
  return love.filesystem
end

---@param path string
---@return "file"|"directory"|"symlink"|"other"|nil
local function kindOf(path) return (filesystem().getInfo(path) or {}).type end

---@param path string
---@return string
local function read(path)
  local text, reason = filesystem().read(path)
  return text or files.unreadable(path, reason)
end

---The texts of a pack's file or folder, by path, for `content.parse`. It takes the files that `content.load` would.
---@param path string
---@return table<string, string>
function host.readPack(path)
  files.checkPath(path, "a pack's file or folder")
  local kind, names = kindOf(path), {}
  if not kind then files.unreadable(path, "there is no such file or folder; the path starts beside main.lua") end
  if kind == "file" then return { [path] = read(path) } end
  local folder = path:gsub("/+$", "")
  for _, name in ipairs(filesystem().getDirectoryItems(path)) do
    if kindOf(folder .. "/" .. name) ~= "directory" then names[#names + 1] = name end
  end
  return files.readFolder(folder, names, read)
end

---The text of the copy that an interrupted save left, if it is whole.
---@param name string
---@return string?
local function wholeCopy(name)
  if kindOf(name .. COPY_SUFFIX) ~= "file" then return nil end
  local text = read(name .. COPY_SUFFIX)
  local isWhole, err = pcall(function() saves.verify(saves.decode("save", text), "save") end)
  if isWhole then return text end
  if
    (err --[[@as talus.Error]]).code ~= "invalid_save"
  then
    error(err, 0)
  end
end

---The text of the newest save of that name, or nil if there is none.
---@param name string
---@return string?
function host.readSave(name)
  files.checkPath(name, "a save's name")
  return wholeCopy(name) or kindOf(name) and read(name) or nil
end

---Restores the store from the newest save of that name, as `store:restore` does. Returns nil if there is no save.
---@param store talus.Store
---@param name string
---@return string[]? unknown The ids in it that the pack no longer defines; nil if there is no save.
function host.restore(store, name)
  check.store(store)
  local text = host.readSave(name)
  return text and store:restore(text)
end

---@param path string
---@param text string
local function write(path, text)
  local isWritten, reason = filesystem().write(path, text)
  if isWritten then return end
  native.raise("unwritable_file", ("can't write %s: %s; the last save is kept"):format(native.printable(path), reason))
end

---Saves in LÖVE's save folder. After a crash at any point, `restore` finds either this save or the one before.
---@param store talus.Store
---@param name string
function host.save(store, name)
  check.store(store)
  files.checkPath(name, "a save's name")
  local text, earlier = store:save(), wholeCopy(name)
  -- That copy may be the only whole save, and it is about to be overwritten.
  if earlier then write(name, earlier) end
  write(name .. COPY_SUFFIX, text)
  -- The save has succeeded by now. If NAME can't be written, the copy stays and is read in its place.
  if filesystem().write(name, text) then filesystem().remove(name .. COPY_SUFFIX) end
end

return host
