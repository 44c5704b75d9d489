-- The dice table in a terminal. `make table` runs this on stock Lua.
local disk = require "game.hosts.disk"
local newApp = require "game.table.app"
local parse = require "game.hosts.options"
local runInTerminal = require "game.hosts.terminal"

local options, words, code =
  parse(arg, "Usage: game/table/main.lua [--saves FOLDER] [--seed S], the seed of a new campaign")
if not options then
  (code == 0 and io.stdout or io.stderr):write(words, "\n")
  os.exit(code)
end
os.exit(runInTerminal((newApp(disk.storage(options.saves), options.seed))))
