-- Complaints and progress on standard error, and colour on standard output.
local native = require "talus.native"
local system = require "talus.os"
local text = require "talus.report.text"

local STANDARD_OUTPUT, STANDARD_ERROR = 1, 2
local BAR_WIDTH = 24
local SECONDS_BETWEEN_LINES = 10

local terminal = {}

---@param descriptor integer
---@return boolean
local function takesCodes(descriptor) return system.isTerminal(descriptor) and os.getenv "TERM" ~= "dumb" end

---@param style string The numbers of an SGR code.
---@param words string
---@return string
function terminal.paint(style, words)
  if not takesCodes(STANDARD_OUTPUT) or (os.getenv "NO_COLOR" or "") ~= "" then return words end
  return ("\27[%sm%s\27[0m"):format(style, words)
end

local isBarShown = false

---Takes a progress bar away.
function terminal.clear()
  if isBarShown then io.stderr:write "\r\27[K" end
  isBarShown = false
end

---Lines and tabs are kept, but no other control code of a scenario's gets through.
---@param message string
function terminal.complain(message)
  terminal.clear()
  io.stdout:flush()
  io.stderr:write(message:gsub("[^\n\t]+", native.printable) .. "\n")
end

---@class talus.Progress
---@field total? number
---@field done integer Before the work that is under way.
---@field seconds fun(): number Since the start.
---@field show fun(underWay: integer) In trials.
---@field say fun(status: string, bar?: string) In any words.

---A bar on a terminal; elsewhere, a line now and then.
---@param total? number Nil if there is no telling.
---@return talus.Progress
function terminal.progress(total)
  local hasBar, start = takesCodes(STANDARD_ERROR), system.now()
  local progress, nextLine = { total = total, done = 0 }, SECONDS_BETWEEN_LINES

  function progress.seconds() return system.now() - start end

  function progress.say(status, bar)
    if hasBar then
      io.stderr:write(("\r%s%s\27[K"):format(bar or "", status))
      isBarShown = true
    elseif progress.seconds() >= nextLine then
      nextLine = progress.seconds() + SECONDS_BETWEEN_LINES
      io.stderr:write(status .. "\n")
    end
  end

  function progress.show(underWay)
    local done, seconds = progress.done + underWay, progress.seconds()
    local status, bar = text.counted(done, "trial"), ""
    if progress.total then
      local share = done / progress.total
      local filled = math.floor(share * BAR_WIDTH)
      bar = ("[%s%s] "):format(("#"):rep(filled), ("-"):rep(BAR_WIDTH - filled))
      status = ("%d%%, %s trials a second"):format(math.floor(share * 100), text.count(done / seconds))
      if done > 0 then status = status .. (", %s s left"):format(text.count(seconds / share - seconds)) end
    end
    progress.say(status, bar)
  end

  return progress
end

return terminal
