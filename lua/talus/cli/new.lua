local command = require "talus.cli.command"
local filename = require "talus.filename"
local system = require "talus.os"
local talus = require "talus"
local text = require "talus.report.text"

local MADE = "Made a game in %s. Try:\n\n  cd %s\n"
local NEXT_STEPS = {
  starter = [[
  talus sim content --encounter skirmish --trials 1000
  talus play content --encounter skirmish
  talus check content
  talus run spec/fight_spec.lua
]],
  roguelike = [[
  talus sim scenario.lua --trials 100
  talus check content

To play it in LÖVE, see README.md.
]],
}

-- Only copies of the first release's rule systems require these, so an editor should not offer them to a new game.
local ONLY_FOR_OLD_GAMES = {
  ["talus/rules/common.lua"] = true,
  ["talus/rules/form.lua"] = true,
  ["talus/rules/modifiers/changes.lua"] = true,
}

---Editors need files, and the program may be all of Talus that is installed.
---@param game? "starter"|"roguelike"
---@return table<string, string> texts By path within the folder.
local function starterFiles(game)
  ---@type talus.cli.assets
  local assets = require "talus.cli.assets"
  local files = { [".talus/pack.schema.json"] = talus.json.encode(talus.dsl.schema(), { indent = 1 }) .. "\n" }
  for name, source in pairs(assets) do
    local kind, path = name:match "^(.-)/(.*)"
    -- The pack's comments have commands, which name it by its place in Talus's own tree.
    if kind == game or kind == "starter" and path:find "^%." then
      files[path] = source:gsub("content/starter", "content")
    end
    if name:find "^talus/" then files[".talus/lua/" .. name] = source end
  end
  for name, source in pairs(require "talus.cli.library") do
    if not (game and ONLY_FOR_OLD_GAMES[name]) then files[".talus/lua/" .. name] = source end
  end
  return files
end

---If one can't be written the others are removed, so that nothing stands in the way of another try.
---@param folder string
---@param files table<string, string>
local function writeAll(folder, files)
  local paths = talus.keys(files)
  for i, path in ipairs(paths) do
    local isWritten, reason = system.create(folder .. "/" .. path, files[path])
    if not isWritten then
      for written = 1, i - 1 do
        os.remove(folder .. "/" .. paths[written])
      end
      command.fail(("can't write %s/%s: %s"):format(folder, path, reason))
    end
  end
end

---@type talus.Command
return {
  summary = "Start a game, with a pack, a fight, a spec and a scenario",
  usage = "FOLDER [--roguelike | --editor]",
  example = "talus new mygame",
  flags = {
    { name = "--roguelike", help = "Write a small roguelike for LÖVE, in place of the fight" },
    { name = "--editor", help = "Add only the settings for editors, where they are missing" },
  },
  run = function(operands, options)
    if operands[2] or operands[1] == "" then
      command.misuse "new takes one folder; put quotes round a name with spaces"
    end
    if options["--roguelike"] and options["--editor"] then command.misuse "give --roguelike or --editor, not both" end
    local game = options["--roguelike"] and "roguelike" or not options["--editor"] and "starter" or nil
    local folder, files, taken = filename.trim(operands[1]), starterFiles(game), {}
    -- A settings file that is there already is the user's, and a game works without ours.
    for _, path in ipairs(talus.keys(files)) do
      if system.exists(folder .. "/" .. path) then
        if not path:find "^%." then taken[#taken + 1] = path end
        files[path] = nil
      end
    end
    if taken[1] then
      command.fail(
        ("%s already has %s; nothing was written, so choose another folder"):format(folder, table.concat(taken, ", "))
      )
    end
    writeAll(folder, files)
    if options["--editor"] then
      io.stdout:write(("Added %s.\n"):format(text.counted(#talus.keys(files), "file")))
      return
    end
    local path = text.localCommandLine { (folder:gsub("^%-", "./-")) }
    io.stdout:write(MADE:format(text.shown(folder), text.shown(path)), NEXT_STEPS[game])
    if game == "starter" and not pcall(require, "luaunit") then
      io.stderr:write "The spec needs luaunit: apt install lua-unit, or luarocks install luaunit\n"
    end
  end,
}
