-- Packs and saves through love.filesystem, which needs no libuv and works inside a .love archive.
local talus = require "talus"

local filesystem = love.filesystem

local files = {}

---@param name string
---@return string
local function read(name) return (assert(filesystem.read(name))) end

---@param folder string
---@return table<string, string> For `content.parse`.
function files.readPack(folder)
  local texts = {}
  for _, name in ipairs(filesystem.getDirectoryItems(folder)) do
    if name:find "^[^.].*%.json$" then texts[folder .. "/" .. name] = read(folder .. "/" .. name) end
  end
  return texts
end

---A game that ships without talus/os.so simply does not reload.
---@param folder string
---@return talus.Watcher?
function files.watch(folder)
  local canWatch, watcher = pcall(talus.watch, filesystem.getSource() .. "/" .. folder)
  return canWatch and watcher or nil
end

---@type game.Storage
files.storage = {
  folder = filesystem.getSaveDirectory(),
  read = function(name) return filesystem.getInfo(name) and read(name) or nil end,
  write = function(name, store)
    -- A crash in the middle of `write` must not cost the old save.
    local path = filesystem.getSaveDirectory() .. "/" .. name
    assert(filesystem.write(name .. ".new", store:save()))
    assert(os.rename(path .. ".new", path))
  end,
}

return files
