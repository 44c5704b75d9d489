-- `--watch`: the command runs in a process of its own, so that nothing it does can end the watching. That
-- process lists each Lua file and pack as it reads them.
local command = require "talus.cli.command"
local files = require "talus.files"
local system = require "talus.os"
local talus = require "talus"
local terminal = require "talus.cli.terminal"

---@type talus.cli.process
local process = require "talus.cli.process"

local SECONDS_BETWEEN_LOOKS = 0.05

local watch = {}

---@type talus.Flag
watch.flag = { name = "--watch", help = "Do it again whenever a Lua file or a pack that it read changes" }

---@type talus.Flag
watch.listFlag = { name = "--list-reads", value = "FILE", parse = command.path }

---In the watched process.
---@param options table<string, any>
function watch.listReads(options)
  local list = options["--list-reads"] and io.open(options["--list-reads"], "ab")
  if not list then return end
  os.remove(options["--list-reads"]) -- Both ends have it open, so it can't be left behind. Windows refuses this.
  local function note(path) list:write(path, "\0"):flush() end
  files.onRead = note
  for _, name in ipairs { "loadfile", "dofile" } do
    local original = rawget(_G, name)
    rawset(_G, name, function(path, ...)
      if type(path) == "string" then note(path) end
      return original(path, ...)
    end)
  end
end

---@class talus.Watched
---@field paths table<string, true>
---@field watchers talus.Watcher[]

---@param watched talus.Watched
---@param paths string[]
local function add(watched, paths)
  local fresh = {}
  for _, path in ipairs(paths) do
    if not watched.paths[path] and path ~= "" then fresh[#fresh + 1] = path end
    watched.paths[path] = true
  end
  if fresh[1] then table.insert(watched.watchers, talus.watch(rawget(table, "unpack")(fresh))) end
end

---@param watched talus.Watched
---@return string? path One that has changed.
local function poll(watched)
  local changed
  for i, watcher in ipairs(watched.watchers) do
    changed = (watcher:poll(i == 1 and SECONDS_BETWEEN_LOOKS or 0) or {})[1] or changed
  end
  return changed
end

---@param watched talus.Watched
---@param words string[]
---@return string path What changed.
local function runUntilChanged(watched, words)
  local listName, unread = os.tmpname(), ""
  local list = assert(io.open(listName, "rb"))
  local child =
    process.start(system.program() or "talus", words[1], "--list-reads", listName, rawget(table, "unpack")(words, 2))
  local code, changed
  repeat
    local paths = {}
    code = process.exitCode(child)
    list:seek "cur" -- It may have grown since its end was met.
    unread = (unread .. list:read "a"):gsub("(.-)%z", function(path)
      paths[#paths + 1] = path
      return ""
    end)
    add(watched, paths)
    changed = not code and poll(watched)
  until code or changed
  -- Windows can't remove a file that is open, so it goes before the wait that Ctrl-C ends.
  process.stop(child)
  list:close()
  os.remove(listName)
  if code then
    local outcome = code == 0 and "Done" or ("Failed with code %d"):format(code)
    terminal.complain(("-- %s. Watching for changes; Ctrl-C stops."):format(outcome))
  end
  while not changed do
    changed = poll(watched)
  end
  return changed
end

---It never returns.
---@param words string[] From the command's name on.
---@param paths string[] Known beforehand.
function watch.run(words, paths)
  local watched = { paths = {}, watchers = {} }
  add(watched, paths)
  while true do
    terminal.complain(("\n-- %s has changed."):format(runUntilChanged(watched, words)))
  end
end

return watch
