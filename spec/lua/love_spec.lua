-- talus.love, on a mock of love.filesystem. spec/system/hosts/love_spec.lua runs it in LÖVE.
local Love = require "talus.love"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local CRASH, SAVES = {}, "/saves"

--- `disk.files` has texts by path. Each change to them is a step, and the step `disk.failsAt` is not made: with
--- `disk.failure` of "crash" it raises, and otherwise the call reports a full disk. Writing takes several steps.
local function newFilesystem(disk)
  local files, filesystem = disk.files, {}
  local function change(path, text)
    disk.steps = disk.steps + 1
    if disk.steps == disk.failsAt and disk.failure == "crash" then error(CRASH) end
    if disk.steps == disk.failsAt then return false, "No space left on device" end
    files[path] = text
    return true
  end
  function filesystem.getDirectoryItems(folder)
    local names, prefix = {}, folder:gsub("/$", "") .. "/"
    for path in pairs(files) do
      if path:sub(1, #prefix) == prefix then names[path:sub(#prefix + 1):match "^[^/]*"] = true end
    end
    return talus.keys(names)
  end
  function filesystem.getInfo(path)
    return files[path] and { type = "file" } or filesystem.getDirectoryItems(path)[1] and { type = "directory" } or nil
  end
  function filesystem.read(path)
    if not files[path] then return nil, "Could not open file " .. path end
    return files[path], #files[path]
  end
  function filesystem.write(path, text)
    for _, length in ipairs { 0, 1, math.floor(#text / 2), #text - 2, #text } do
      local isWritten, reason = change(path, text:sub(1, length))
      if not isWritten then return false, reason end
    end
    return true
  end
  function filesystem.remove(path) return files[path] ~= nil and (change(path, nil)) end
  function filesystem.getSaveDirectory() return SAVES end

  local function renameAsWindows(from, to)
    from, to = from:sub(#SAVES + 2), to:sub(#SAVES + 2)
    if files[to] then return nil, "File exists" end
    files[to], files[from] = files[from], nil
    return true
  end
  return filesystem, renameAsWindows
end

--- Calls `use(disk)` with a global `love` that has these files.
local function inLove(files, use)
  local disk, rename = { files = files, steps = 0 }, os.rename
  local filesystem, renameAsWindows = newFilesystem(disk)
  rawset(_G, "love", { filesystem = filesystem })
  rawset(os, "rename", renameAsWindows)
  local ok, err = pcall(use, disk)
  rawset(_G, "love", nil)
  rawset(os, "rename", rename)
  if not ok then error(err, 0) end
end

local function storeAt(number) return (support.store { number = number }) end

--- The number in the save, or nil if there is no save.
local function savedNumber()
  local store, state = support.store { number = -1 }
  return Love.restore(store, "save.json") and state.number
end

--- Saves that number with a failure at each step in turn, and calls `after()` on what each leaves.
local function failAtEachStep(disk, failure, number, after)
  local before, numberBefore, step = talus.toTable(disk.files), savedNumber(), 0
  repeat
    step = step + 1
    for path in pairs(disk.files) do
      disk.files[path] = nil
    end
    for path, text in pairs(before) do
      disk.files[path] = text
    end
    disk.steps, disk.failsAt, disk.failure = 0, step, failure
    local isSaved, err = pcall(Love.save, storeAt(number), "save.json")
    local hasFailed, found = disk.steps >= step, savedNumber()
    if isSaved then
      lu.assertEquals(found, number)
    elseif err == CRASH then
      lu.assertTrue(found == number or found == numberBefore)
    else
      lu.assertEquals({ err.code, found }, { "unwritable_file", numberBefore })
    end
    after()
  until not hasFailed
  lu.assertTrue(step > 10)
end

local function item(id) return ('{ "content": { "items": [{ "id": "%s" }] } }'):format(id) end

return {
  ["a pack's folder gives its JSON files, without hidden ones and inner folders"] = function()
    local files = { ["pack/a.json"] = item "rope", ["pack/B.JSON"] = item "lamp", ["mod.json"] = item "key" }
    for _, name in ipairs { "._a.json", ".#a.json", "a.json~", "notes.txt", "old.json/c.json" } do
      files["pack/" .. name] = "junk"
    end
    inLove(files, function()
      lu.assertEquals(Love.readPack "pack/", { ["pack/a.json"] = item "rope", ["pack/B.JSON"] = item "lamp" })
      local pack = talus.content.parse(Love.readPack "pack", Love.readPack "mod.json")
      lu.assertEquals(pack:ids "items", { "lamp", "rope", "key" })
    end)
  end,

  ["a folder that is missing, or has no pack, is an error"] = function()
    inLove({ ["art/a.png"] = "" }, function()
      support.raises("unreadable_file", "can't read pakc: there is no such file or folder", Love.readPack, "pakc")
      support.raises("unreadable_file", "can't read art: the folder has no .json files", Love.readPack, "art")
    end)
  end,

  ["a save replaces the one before, though a rename could not, and leaves one plain file"] = function()
    inLove({}, function(disk)
      lu.assertNil(savedNumber())
      Love.save(storeAt(1), "save.json")
      Love.save(storeAt(2), "save.json")
      lu.assertEquals(savedNumber(), 2)
      lu.assertEquals(disk.files, { ["save.json"] = storeAt(2):save() })
    end)
  end,

  ["a crash or a full disk at any step of two saves running leaves the newest whole save"] = function()
    for _, first in ipairs { "crash", "full" } do
      for _, second in ipairs { "crash", "full" } do
        for _, files in ipairs { {}, { ["save.json"] = storeAt(1):save() } } do
          inLove(files, function(disk)
            failAtEachStep(disk, first, 2, function()
              failAtEachStep(disk, second, 3, function() end)
            end)
          end)
        end
      end
    end
  end,

  ["a damaged save raises, and is left as it is"] = function()
    inLove({ ["save.json"] = "{ damaged" }, function(disk)
      support.raises("invalid_save", "damaged", savedNumber)
      lu.assertEquals(disk.files, { ["save.json"] = "{ damaged" })
    end)
  end,

  ["wrong arguments, and use outside LÖVE, are named"] = function()
    support.raises("not_allowed", "only in LÖVE", Love.readPack, "pack")
    support.raises("invalid_argument", "expected a store first", Love.save, "save.json", storeAt(1))
    support.raises("invalid_argument", "a save's name must be a path", Love.save, storeAt(1))
    support.raises("invalid_argument", "a save's name must be a path", Love.restore, storeAt(1), "")
  end,
}
