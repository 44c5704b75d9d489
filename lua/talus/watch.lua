-- Noticing edits. The system only says that something happened in a folder; whether a file has changed
-- is told by reading it. So it makes no difference how an editor saves.
local check = require "talus.check"
local filename = require "talus.filename"
local files = require "talus.files"
local native = require "talus.native"

---@class talus.Watcher
---Returns the files that have changed, or nil. It waits up to `seconds` for a change, and raises once closed.
---@field poll fun(self: talus.Watcher, seconds?: number): string[]?
---Stops watching. Closing a watcher again does nothing.
---@field close fun(self: talus.Watcher)

-- A save may take several steps, so the files are read once their folder has been still this long; but a
-- folder that is never still must not hide a change.
local STILL, LONGEST_BUSY = 0.04, 0.5
local LONGEST_FILE, LONGEST_WAIT = 2 ^ 28, 60

---@param path string
---@return string
local function folderOf(path)
  local folder = filename.split(filename.trim(path))
  return folder == "" and "." or filename.trim(folder)
end

---@param system talus.os
---@param paths string[]
---@return table<string, string> texts By path.
---@return table<string, true> folders In which a change would show.
local function survey(system, paths)
  local texts, folders = {}, {}
  for _, path in ipairs(paths) do
    local inside, above = files.inFolder(path), folderOf(path)
    while not system.realPath(above) and above ~= folderOf(above) do
      above = folderOf(above)
    end
    folders[above] = true
    if inside then folders[path] = true end
    for _, file in ipairs(inside or not system.isSpecial(path) and { path } or {}) do
      local isRead, text = pcall(files.read, file, LONGEST_FILE)
      texts[file] = isRead and text or nil
      folders[folderOf(system.realPath(file) or file)] = true
    end
  end
  return texts, folders
end

---@param before table<string, string>
---@param after table<string, string>
---@return string[]?
local function differences(before, after)
  local changed = {}
  for _, texts in ipairs { before, after } do
    for path in pairs(texts) do
      changed[path] = before[path] ~= after[path] or nil
    end
  end
  return next(changed) and native.keys(changed)
end

---Watches files, and the files that a pack would take from folders. They need not exist yet.
---@param ... string
---@return talus.Watcher
return function(...)
  local system, paths = files.system "compare the files yourself", { ... }
  for i = 1, math.max(1, select("#", ...)) do
    files.checkPath(paths[i], "what to watch")
  end
  local watcher, texts, firstEvent, lastEvent

  ---Folders come and go, so each look begins a new watcher. It reads after that, so that no edit is missed.
  local function look()
    local fresh, refusal = system.openWatcher(native.keys((select(2, survey(system, paths)))))
    if not fresh then files.unreadable(paths[1], "it can't be watched: " .. refusal) end
    if watcher then system.closeWatcher(watcher) end
    local before = texts or {}
    watcher, texts, firstEvent = fresh, survey(system, paths), nil
    return differences(before, texts)
  end
  look()

  local function poll(_, seconds)
    if seconds ~= nil and not (type(seconds) == "number" and seconds >= 0) then
      check.refuse(seconds, "the time to wait", "a number of seconds")
    end
    if not watcher then native.raise("not_allowed", "this watcher is closed") end
    local deadline = system.now() + (seconds or 0)
    repeat
      local wait = math.min(deadline - system.now(), firstEvent and STILL or LONGEST_WAIT)
      if system.awaitEvent(watcher, math.max(wait, 0)) then
        lastEvent = system.now()
        firstEvent = firstEvent or lastEvent
      end
      local now = system.now()
      local changed = firstEvent and (now >= lastEvent + STILL or now >= firstEvent + LONGEST_BUSY) and look()
      if changed then return changed end
    until now >= deadline
  end

  local function close()
    if watcher then system.closeWatcher(watcher) end
    watcher = nil
  end
  return { poll = poll, close = close }
end
