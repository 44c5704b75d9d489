-- The dice table in a terminal. `make table` runs this on stock Lua.
local disk = require "game.hosts.disk"
local newApp = require "game.table.app"
local parse = require "game.hosts.options"
local runInTerminal = require "game.hosts.terminal"

local options, refusal =
  parse(arg, "Usage: game/table/main.lua [--saves FOLDER] [--seed S], the seed of a new campaign")
if not options then
  io.stderr:write(refusal, "\n")
  os.exit(2)
end
os.exit(runInTerminal((newApp(disk.storage(options.saves), options.seed))))
