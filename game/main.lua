-- Undersalt in a terminal. `make play` runs this on stock Lua.
local Game = require "game.rules"
local disk = require "game.hosts.disk"
local newApp = require "game.app"
local parse = require "game.hosts.options"
local recordings = require "game.hosts.recordings"
local runInTerminal = require "game.hosts.terminal"
local talus = require "talus"

local USAGE = "Usage: game/main.lua [--seed S] [--saves FOLDER] [--pack FOLDER] [--record FILE] [--replay FILE]"

---@return integer code
local function main()
  local options, words, code = parse(arg, USAGE)
  if not options then
    (code == 0 and io.stdout or io.stderr):write(words, "\n")
    return code --[[@as integer]]
  end
  local folder = options.pack or "content/undersalt"
  local function loadPack() return Game.content.load(folder) end
  if options.replay then
    print(recordings.replay(loadPack(), options.replay))
    return 0
  end
  return runInTerminal((newApp {
    storage = disk.storage(options.saves),
    loadPack = loadPack,
    watcher = talus.watch(folder),
    seed = options.seed,
    keepRecording = recordings.keeper(options.record),
  }))
end

local ok, result = pcall(main)
if not ok then io.stderr:write(tostring(result), "\n") end
os.exit(ok and result or 1)
