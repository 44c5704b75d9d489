-- One sitting: the store that is being played, its save, its recording, and the reloading of its pack.
local Game = require "game.rules"
local Save = require "game.saves"

---What differs between the terminal and LÖVE.
---@class game.Host
---@field storage game.Storage
---@field loadPack fun(): talus.Pack
---@field watcher? talus.Watcher Of the pack's files.
---@field seed integer|string For the next new game.
---@field keepRecording? fun(text: string)

---@class game.Session
---@field host game.Host
---@field shell game.Shell
---@field pack talus.Pack
---@field store talus.Store
---@field file game.Save
---@field lastWords? string For the player on leaving: where it was saved.
---@field isChanged boolean Since it was restored or saved.
---@field recorder? talus.Recorder
---@field hint? string One line for the player, until the next key.
---@field struck table<string, true> Who was hurt by the last thing that happened.
---@field since integer The newest message from before the last key.
---@field complaint? game.Screen About the pack.
local Session = {}
Session.__index = Session

---@param events talus.Event[]
function Session:hear(events)
  self.struck, self.isChanged = {}, true
  for _, event in ipairs(events) do
    if event.name == "world/damaged" then self.struck[event.data.target] = true end
  end
  self.shell:invalidate()
end

---@param store talus.Store
function Session:adopt(store)
  self:stopRecording()
  self.store, self.struck, self.since = store, {}, 0
  store:subscribe(function(events) self:hear(events) end)
end

---@param host game.Host
---@param shell game.Shell
---@return game.Session
---@return string? warning About a save.
function Session.new(host, shell)
  local self = setmetatable({ host = host, shell = shell, pack = host.loadPack(), isChanged = false }, Session)
  local store = Game.createStore(self.pack, true)
  local file, warning = Save.open(host.storage, "undersalt", store)
  self.file = file
  self:adopt(store)
  self:beginKey()
  return self, warning
end

---@return boolean
function Session:isUnderWay()
  local status = self.store:getState().game.status
  return status == "playing" or status == "scene"
end

function Session:record() self.recorder = self.recorder or self.host.keepRecording and self.store:record() end

function Session:stopRecording()
  local recorder = self.recorder
  if not recorder then return end
  self.recorder = nil
  recorder:stop()
  self.host.keepRecording(recorder:text())
end

---@param isPractice boolean
function Session:start(isPractice)
  local seed, store = self.host.seed, Game.createStore(self.pack, true)
  store:dispatch(Game.actions.start(seed, isPractice))
  store:clearHistory()
  self.host.seed, self.isChanged = type(seed) == "number" and seed + 1 or seed .. "+", true
  self:adopt(store)
  self:record()
end

---A refusal becomes the hint. A fault in the pack is shown, and the turn is not taken.
---@param action talus.Action
---@return boolean isDone
function Session:act(action)
  local ok, isDone, _, sentence = pcall(self.store.dispatch, self.store, action)
  if not ok then self.shell:alert("That went wrong, so nothing happened", isDone) end
  if ok and isDone == false then self.hint = sentence end
  return ok and isDone ~= false
end

---Marks the start of what a key does.
function Session:beginKey()
  local newest = self.store:messages({ last = 1 })[1]
  self.hint, self.since = nil, newest and newest.seq or 0
end

function Session:undo() self.hint = self.store:undo() and "Taken back" or "There is nothing to take back" end

---A broken edit leaves the old pack in play.
function Session:reload()
  if self.complaint then self.shell:dismiss(self.complaint) end
  local ok, result = pcall(function()
    local pack = self.host.loadPack()
    self:stopRecording()
    local unknown = self.store:setContent(pack)
    self.pack = pack
    return unknown
  end)
  self.complaint = not ok and self.shell:alert("The pack has a fault, so the old one stays", result) or nil
  if ok then
    self.hint = "The pack is reloaded" .. (result[1] and "; it has lost " .. table.concat(result, ", ") or "")
  end
end

function Session:save()
  if not self.isChanged or self.store:getState().game.status == "new" then return end
  self.lastWords = self.file:write(self.store) or self:isUnderWay() and "Saved in " .. self.file:path() or nil
  self.isChanged = false
end

return Session
