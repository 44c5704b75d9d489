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

---Lines and tabs are kept, but no other control code of a scenario's gets through.
---@param message string
function terminal.complain(message)
  io.stdout:flush()
  io.stderr:write(message:gsub("[^\n\t]+", native.printable) .. "\n")
end

---@class talus.Progress
---@field seconds number Since the start.
---@field show fun(done: integer, seconds: number)
---@field clear fun()

---A bar on a terminal; elsewhere, a line now and then.
---@param total integer
---@return talus.Progress
function terminal.progress(total)
  local hasBar = takesCodes(STANDARD_ERROR)
  local progress, nextLine = { seconds = 0 }, SECONDS_BETWEEN_LINES

  function progress.show(done, seconds)
    progress.seconds = seconds
    local share = done / total
    local status = ("%d%%, %s trials a second"):format(math.floor(share * 100), text.count(done / seconds))
    if done > 0 then status = status .. (", %s s left"):format(text.count(seconds / share - seconds)) end
    if hasBar then
      local filled = math.floor(share * BAR_WIDTH)
      io.stderr:write(("\r[%s%s] %s\27[K"):format(("#"):rep(filled), ("-"):rep(BAR_WIDTH - filled), status))
    elseif seconds >= nextLine then
      nextLine = seconds + SECONDS_BETWEEN_LINES
      io.stderr:write(status .. "\n")
    end
  end

  function progress.clear()
    if hasBar then io.stderr:write "\r\27[K" end
  end

  return progress
end

return terminal
