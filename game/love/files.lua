-- Files for the LÖVE host.
local Love = require "talus.love"
local talus = require "talus"

local files = {}

---A game that ships without talus/os.so simply does not reload.
---@param folder string
---@return talus.Watcher?
function files.watch(folder)
  local canWatch, watcher = pcall(talus.watch, love.filesystem.getSource() .. "/" .. folder)
  return canWatch and watcher or nil
end

---@type game.Storage
files.storage = {
  folder = love.filesystem.getSaveDirectory(),
  read = Love.readSave,
  write = function(name, store) Love.save(store, name) end,
}

return files
