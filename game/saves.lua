-- Where a game is kept. A save that can't be opened is never written over: the next name is used.
local talus = require "talus"

---A host's files.
---@class game.Storage
---@field folder string For messages.
---@field read fun(name: string): string? Nil if there is no such file. It raises if one can't be read.
---@field write fun(name: string, store: talus.Store) All or nothing.

local MOST_NAMES = 100

---Restores the first save that opens, if there is one.
---@param storage game.Storage
---@param stem string
---@param store talus.Store
---@return string? name To save under.
---@return boolean isRestored
---@return string? warning
return function(storage, stem, store)
  local warning
  for number = 1, MOST_NAMES do
    local name = number == 1 and stem .. ".json" or ("%s-%d.json"):format(stem, number)
    local ok, result = pcall(function()
      local text = storage.read(name)
      return text ~= nil and store:restore(text) ~= nil
    end)
    if ok then
      return name,
        result,
        warning and ("%s\nIt has been left as it is, and %s is used in its place."):format(warning, name)
    end
    local reason = talus.isError(result) and (result --[[@as talus.Error]]).message or tostring(result)
    warning = warning or ("%s/%s: %s"):format(storage.folder, name, reason)
  end
  return nil, false, warning .. "\nNothing will be saved."
end
