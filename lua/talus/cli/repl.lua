local command = require "talus.cli.command"
local complete = require "talus.cli.repl.complete"
local disk = require "talus.cli.disk"
local filename = require "talus.filename"
local newSession = require "talus.cli.repl.session"
local system = require "talus.os"
local talus = require "talus"
local terminal = require "talus.cli.terminal"

---@type talus.cli.line
local line = require "talus.cli.line"

---@param session talus.ReplSession
---@return fun(prompt: string): string|false|nil False after Ctrl-C, and nil at the end.
local function reader(session)
  local isTerminal = system.isTerminal(0) and system.isTerminal(1)
  local state = os.getenv "XDG_STATE_HOME" or ""
  local history = (state ~= "" and state or (os.getenv "HOME" or ".") .. "/.local/state") .. "/talus/repl-history"
  if isTerminal then
    if line.edit and not filename.IS_WINDOWS then system.create(history, "") end
    io.stdout:write("Talus ", talus.version, ". Type Lua, or help. Ctrl-D leaves.\n")
  end
  return function(prompt)
    io.stdout:write(isTerminal and not line.edit and prompt or ""):flush()
    if not (isTerminal and line.edit) then return io.stdin:read() end
    local text = line.edit(
      prompt,
      history,
      function(before) return complete(session.environment, before, session.options()) end
    )
    if not text then io.stdout:write "\n" end
    return text
  end
end

---Lua's errors have no codes. Its own interpreter tells an unfinished statement by this same ending.
---@param refusal? string
---@return boolean
local function isUnfinished(refusal) return tostring(refusal):find "<eof>$" ~= nil end

---An expression if it is one, so that its value is shown.
---@param source string
---@param environment table
---@return function?
---@return string? refusal
local function compile(source, environment)
  local chunk, refusal = load("return " .. source, "=input", "t", environment)
  if chunk then return chunk end
  local statement, other = load(source, "=input", "t", environment)
  return statement, isUnfinished(refusal) and refusal or other
end

---@type talus.Command
return {
  summary = "Dispatch, inspect, undo and ask for odds by hand",
  usage = "[GAME.lua]",
  example = "talus repl game.lua",
  flags = {},
  needsNoOperand = true,
  run = function(operands)
    if operands[2] then command.misuse "usage: talus repl [GAME.lua]" end
    local session = newSession(operands[1] and disk.loadStore(operands[1]) or talus.createStore())
    local read, source = reader(session), ""
    line.call(session.report)
    for text in function() return read(source == "" and "> " or ".. ") end do
      source = text and source .. text .. "\n" or ""
      local word = source:match "^%s*(%a+)%s*$"
      if (word == "quit" or word == "exit") and session.environment[word] == nil then return end
      local chunk, refusal = session.answerOf(source), nil
      if not chunk then
        chunk, refusal = compile(source, session.environment)
      end
      if chunk then
        local ok, failure = line.call(session.evaluate, chunk, source)
        if not ok then terminal.complain((failure:gsub("\nstack traceback:\n\tinput:[^\n]*$", ""))) end
        line.call(session.report)
      end
      if chunk or not isUnfinished(refusal) then
        if not chunk then terminal.complain(tostring(refusal)) end
        source = ""
      end
    end
    if source ~= "" then terminal.complain "the input ends in the middle of a statement" end
  end,
}
