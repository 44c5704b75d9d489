local command = require "talus.cli.command"
local system = require "talus.os"
local talus = require "talus"
local text = require "talus.report.text"

local NEXT_STEPS = [[
Made a game in %s. Try:

  cd %s
  talus sim content --encounter skirmish --trials 1000
  talus play content --encounter skirmish
  talus check content
  talus run spec/fight_spec.lua
]]

---Editors need files, and the program may be all of Talus that is installed.
---@param withGame boolean
---@return table<string, string> texts By path within the folder.
local function starterFiles(withGame)
  ---@type talus.cli.assets
  local assets = require "talus.cli.assets"
  local files = { [".talus/pack.schema.json"] = talus.json.encode(talus.dsl.schema(), { indent = 1 }) .. "\n" }
  for name, source in pairs(assets) do
    local path = name:match "^starter/(.*)"
    -- The pack's comments have commands, which name it by its place in Talus's own tree.
    if path and (withGame or path:find "^%.") then files[path] = source:gsub("content/starter", "content") end
    if name:find "^talus/" then files[".talus/lua/" .. name] = source end
  end
  for name, source in pairs(require "talus.cli.library") do
    files[".talus/lua/" .. name] = source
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
  usage = "FOLDER [--editor]",
  example = "talus new mygame",
  flags = { { name = "--editor", help = "Add only the settings for editors, where they are missing" } },
  run = function(operands, options)
    if operands[2] or operands[1] == "" then
      command.misuse "new takes one folder; put quotes round a name with spaces"
    end
    local folder, files, taken = operands[1]:gsub("(.)/+$", "%1"), starterFiles(not options["--editor"]), {}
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
    io.stdout:write(NEXT_STEPS:format(text.shown(folder), text.shown(text.commandLine { (folder:gsub("^%-", "./-")) })))
    if not pcall(require, "luaunit") then
      io.stderr:write "The spec needs luaunit: apt install lua-unit, or luarocks install luaunit\n"
    end
  end,
}
