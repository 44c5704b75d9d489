-- Where a game is kept. A save that can't be opened is never written over, and nor is one that another
-- program has written meanwhile: the next name is used.
local talus = require "talus"

---A host's files.
---@class game.Storage
---@field folder string For messages.
---@field read fun(name: string): string? Nil if there is no such file. It raises if one can't be read.
---@field write fun(name: string, store: talus.Store) All or nothing.

---@class game.Save
---@field storage game.Storage
---@field stem string
---@field name string
---@field text? string What the file held when it was last seen.
local Save = {}
Save.__index = Save

local MOST_NAMES = 100

---@param stem string
---@param number integer
---@return string
local function nameOf(stem, number) return number == 1 and stem .. ".json" or ("%s-%d.json"):format(stem, number) end

---Restores the first save that opens, if there is one.
---@param storage game.Storage
---@param stem string
---@param store talus.Store
---@return game.Save
---@return string? warning
function Save.open(storage, stem, store)
  local self, warning = setmetatable({ storage = storage, stem = stem }, Save), nil
  for number = 1, MOST_NAMES do
    self.name = nameOf(stem, number)
    local ok, err = pcall(function()
      local text = storage.read(self.name)
      if text then store:restore(text) end
      self.text = text
    end)
    if ok then
      return self,
        warning and ("%s\nIt has been left as it is, and %s is used in its place."):format(warning, self.name)
    end
    local reason = talus.isError(err) and (err --[[@as talus.Error]]).message or tostring(err)
    warning = warning or ("%s/%s: %s"):format(storage.folder, self.name, reason)
  end
  return self, warning
end

---@return string
function Save:path() return self.storage.folder .. "/" .. self.name end

---@return string
function Save:freeName()
  for number = 1, MOST_NAMES do
    local isRead, text = pcall(self.storage.read, nameOf(self.stem, number))
    if isRead and not text then return nameOf(self.stem, number) end
  end
  error(("there is no room for another save in %s"):format(self.storage.folder), 0)
end

---@param store talus.Store
---@return string? warning If it had to take another name.
function Save:write(store)
  local text, taken = self.storage.read(self.name), nil
  if text and text ~= self.text then
    taken, self.name = self:path(), self:freeName()
  end
  self.storage.write(self.name, store)
  self.text = self.storage.read(self.name)
  return taken and ("Another program has written %s, so this goes to %s"):format(taken, self:path())
end

return Save
