-- Saves: docs/saves.md has the format. The core writes and restores the state, dice and log; this
-- decides what becomes of each slice.
local check = require "talus.check"
local files = require "talus.files"
local native = require "talus.native"
local slices = require "talus.slice"
local tables = require "talus.tables"

local NEWEST_FORMAT = 2
local LONGEST = 2 ^ 31

---A question of a save that the rules no longer lead to.
---@class talus.LostQuestion
---@field question talus.Question
---@field action talus.Action It has not been run.
---@field error talus.Error What happened when it was tried.

local saves = {}

---@param format any
---@return boolean
local function isKnown(format) return format == 1 or format == NEWEST_FORMAT end

---@param kind "save"|"recording"
---@param reason string
---@return any never
function saves.refuse(kind, reason) native.raise("invalid_" .. kind, ("this %s can't be used: %s"):format(kind, reason)) end

---@param kind "save"|"recording"
---@param format any
local function checkNotNewer(kind, format)
  if type(format) ~= "number" or format <= NEWEST_FORMAT then return end
  saves.refuse(kind, ("it is of format %s, and needs a newer Talus"):format(native.formatNumber(format)))
end

---@param kind "save"|"recording"
---@param decoded any
local function checkHeader(kind, decoded)
  local found = native.isView(decoded) and decoded.talus
  if found ~= kind then
    saves.refuse(kind, (found == "save" or found == "recording") and "it is a " .. found or "it is not one of Talus's")
  end
  checkNotNewer(kind, decoded.format)
  if not isKnown(decoded.format) then saves.refuse(kind, "it has no format number") end
end

---@param kind "save"|"recording"
---@param text any
---@return table view
function saves.decode(kind, text)
  check.type(text, "string", "the text of a " .. kind)
  local format, decoded, fault = native.decodeTagged(text)
  checkNotNewer(kind, format)
  if fault and text:find "^[^{\n]+%.%w+$" then
    local remedy = kind == "save" and "use restoreFile" or "read the file, and pass what is in it"
    saves.refuse(kind, ("%s looks like a file's name, not its text; %s"):format(native.describe(text), remedy))
  end
  if fault then saves.refuse(kind, "it is damaged or cut off: " .. fault) end
  checkHeader(kind, decoded)
  return decoded
end

---@param save any
---@param kind "save"|"recording" What it came in.
function saves.verify(save, kind)
  if kind == "recording" and not (native.isView(save) and save.talus == "save" and isKnown(save.format)) then
    saves.refuse(kind, "a save in it is damaged")
  end
  if save.checksum ~= native.checksum(save) then
    saves.refuse(kind, "it has been changed or damaged: its checksum is wrong")
  end
  if not native.isView(save.state) or not native.isView(save.versions) then saves.refuse(kind, "it has no state") end
  if save.pause ~= nil and not native.isView(save.pause) then saves.refuse(kind, "its pause is damaged") end
end

---@param store talus.Store
---@param ... any A path is a common slip.
---@return string
function saves.save(store, ...)
  native.checkAtRest(store, "save", true)
  if type((...)) == "string" then
    native.raise("invalid_argument", "save returns the text and takes no path; to write a file, use saveFile")
  end
  local config, versions = native.configOf(store), {}
  for name, version in pairs(config.keptVersions) do
    versions[name] = store:getState()[name] ~= nil and version or nil
  end
  for _, slice in ipairs(config.slices) do
    versions[slice.name] = slice.version or 1
  end
  return native.save(store, { talus = "save", pack = native.fingerprint(config.content), versions = versions })
end

---@param slice talus.Slice
---@param saved any
---@param version any
---@return any? migrated Nil if it needs no change.
local function migrate(slice, saved, version)
  local present = slice.version or 1
  if version == present then return nil end
  if type(version) ~= "number" or version > present or not slice.migrate then
    local message = 'its slice "%s" is of version %s, and the game has version %d %s'
    local lack = type(version) == "number" and version > present and "only" or "with no migrate"
    saves.refuse("save", message:format(slice.name, native.describe(version), present, lack))
  end
  local migrated = native.observe(slice.migrate, native.copy(saved), version)
  if migrated == nil then
    check.refuse(migrated, "what migrate returns", "the slice's new state", slice.name .. ".migrate")
  end
  return migrated
end

---@param value any
---@return string
local function shapeOf(value)
  if native.isGrid(value) then return ("a grid of %d by %d"):format(value.width, value.height) end
  return (type(value) == "table" or native.isView(value)) and "a table" or "a single value"
end

---What takes the place of the save's own state, by slice.
---@param store talus.Store
---@param save table
---@return table<string, any>
local function replacements(store, save)
  local config, replaced = native.configOf(store), {}
  for _, slice in ipairs(config.slices) do
    local name = slice.name
    local state = save.state[name]
    if state == nil then
      replaced[name] = slices.firstState(slice, config.content)
    else
      replaced[name] = migrate(slice, state, save.versions[name])
    end
    if replaced[name] ~= nil then state = replaced[name] end
    -- Case reducers are bound to their slice's own table or grid.
    local wanted = slice.on and shapeOf(store:getState()[name])
    if wanted and shapeOf(state) ~= wanted then
      if replaced[name] ~= nil then check.refuse(state, "what migrate returns", wanted, name .. ".migrate") end
      saves.refuse(
        "save",
        ('its slice "%s" is %s, where the game has %s; give the slice a version and a migrate'):format(
          name,
          shapeOf(state),
          wanted
        )
      )
    end
  end
  return replaced
end

---@param slice talus.Slice
---@param state any
---@param pack talus.Pack
---@param unknown table<string, true>
local function addUnknownIds(slice, state, pack, unknown)
  local isRead, used = pcall(native.observe, slice.contentIds, state)
  if not isRead and type(used) == "string" then
    saves.refuse("save", ('its slice "%s" is not as the game keeps it: %s'):format(slice.name, used))
  end
  if not isRead then error(used, 0) end
  local path = slice.name .. ".contentIds"
  used = used or {}
  check.table(used, "what " .. path .. " returns")
  for section, ids in tables.pairs(tables.toTable(used)) do
    check.list(ids, "each section of " .. path)
    for _, id in ipairs(ids) do
      unknown[id] = unknown[id] or not pack:find(section, id) or nil
    end
  end
end

---Checks the form of a save's world too.
---@param store talus.Store
---@param save table
---@param replaced table<string, any> What takes the place of a slice's state, there.
---@param pack talus.Pack
---@return string[] unknown The ids in it that the pack lacks.
function saves.inspect(store, save, replaced, pack)
  local unknown = native.inspectSave(store, save, replaced, pack)
  for _, slice in ipairs(native.configOf(store).slices) do
    if slice.contentIds then addUnknownIds(slice, save.state[slice.name], pack, unknown) end
  end
  return native.keys(unknown)
end

---Runs a paused action as far as its question. Nobody is told, and it is no step of a history or a recording.
---@param store talus.Store It has the state from before the action.
---@param pause table From a save.
---@return talus.LostQuestion?
function saves.reopen(store, pause)
  local isOpen, err = pcall(native.reopen, store, pause, { type = "talus/answer" })
  if isOpen then return nil end
  return { question = native.copy(pause.question), action = native.copy(pause.action), error = err }
end

---It spends the view. Nobody is told. The game's code runs first, so its errors change nothing.
---@param store talus.Store
---@param save table One that has been verified.
---@param isOwn? boolean The store has just made it.
---@return string[] unknown The ids in it that the pack lacks.
---@return talus.LostQuestion?
function saves.adopt(store, save, isOwn)
  local config, pause = native.configOf(store), save.pause
  if pause then native.checkPause(store, pause) end
  local versions = native.copy(save.versions)
  local unknown = saves.inspect(store, save, replacements(store, save), config.content)
  native.restore(store, save, save.pack ~= native.fingerprint(config.content), isOwn)
  config.keptVersions = versions
  return unknown, pause and saves.reopen(store, pause)
end

---@param store talus.Store
---@param text string
---@return string[] unknown The ids in it that the pack no longer defines.
---@return talus.LostQuestion?
function saves.restore(store, text)
  native.checkAtRest(store, "restore")
  local save = saves.decode("save", text)
  saves.verify(save, "save")
  local unknown, lost = saves.adopt(store, save)
  local recorder = native.isRecording(store) and native.configOf(store).recorder
  if recorder then recorder.add('"restore": ' .. saves.save(store)) end
  native.announce(store, "restore")
  if lost then return unknown, lost end
  return unknown
end

---@param store talus.Store
---@param path string
function saves.saveFile(store, path)
  native.checkAtRest(store, "saveFile", true)
  files.checkPath(path, "where to save")
  files.replace(path, saves.save(store))
end

---@param store talus.Store
---@param path string
---@return string[] unknown
---@return talus.LostQuestion?
function saves.restoreFile(store, path)
  native.checkAtRest(store, "restoreFile")
  files.checkPath(path, "what to restore")
  return saves.restore(store, files.read(path, LONGEST) or files.unreadable(path, "it is a folder"))
end

return saves
