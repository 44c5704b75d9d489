-- Chooses the command, and turns its end into an exit code.
local command = require "talus.cli.command"
local native = require "talus.native"
local suggest = require "talus.suggest"
local talus = require "talus"
local terminal = require "talus.cli.terminal"

local NAMES =
  { "new", "run", "repl", "check", "explain", "schema", "sim", "merge", "solve", "play", "replay", "roll", "odds" }

---Only the one that is asked for is loaded, so that the program starts sooner.
---@param name string
---@return talus.Command?
local function commandNamed(name)
  for _, known in ipairs(NAMES) do
    if known == name then return (require("talus.cli." .. name)) end
  end
end

---@return string
local function overview()
  local lines =
    { "Talus runs game rules written in Lua, and simulates them.", "", "Usage: talus COMMAND [ARGUMENT...]", "" }
  for _, name in ipairs(NAMES) do
    lines[#lines + 1] = ("  %-9s%s"):format(name, assert(commandNamed(name)).summary)
  end
  lines[#lines + 1] = "\nFor more, try: talus sim --help\n"
  return table.concat(lines, "\n")
end

---@param words string[] The program's name is at 0.
---@return integer? code
local function start(words)
  local name = table.remove(words, 1)
  if name == "help" and words[1] then
    name, words = words[1], { "--help" }
  end
  if name == nil then
    io.stderr:write(overview())
    return command.WRONG_USAGE
  elseif name == "--help" or name == "-h" or name == "help" then
    io.stdout:write(overview())
  elseif name == "--version" then
    io.stdout:write("talus ", talus.version, "\n")
  else
    local chosen = commandNamed(name)
    if chosen then return command.run(name, chosen, words) end
    local known = name:find "^%-" and { "--help", "--version" } or NAMES
    command.misuse(("there is no command %s; %s"):format(native.describe(name), suggest(name, known)))
  end
end

---@param words string[]
---@return integer code
return function(words)
  local ok, result = pcall(start, words)
  if ok then return result or 0 end
  local ending = type(result) == "table" and result or {}
  terminal.complain("talus: " .. (ending.text or tostring(result)))
  return ending.exitCode or command.FAILED
end
