-- Dice notation on the command line.
local command = require "talus.cli.command"
local native = require "talus.native"
local width = require("talus.report.text").width

local LONGEST_POINTED_AT = 76
local CHARACTER = "[^\128-\191][\128-\191]*"

local notation = {}

---@param text string
---@param err talus.Error
---@return string
local function explain(text, err)
  if not err.column or #text > LONGEST_POINTED_AT then return err.message end
  local before = native.printable(text:match("^" .. CHARACTER:rep(err.column - 1)) or text)
  return ("%s\n  %s\n  %s^"):format(err.message, native.printable(text), (" "):rep(width(before)))
end

---Calls `use` with the words joined, and fails with a caret under a fault in them.
---@param words string[]
---@param use fun(text: string)
function notation.use(words, use)
  local text = table.concat(words, " ")
  local ok, err = pcall(use, text)
  if not ok then
    command.fail(native.isError(err) and explain(text, err --[[@as talus.Error]]) or tostring(err))
  end
end

return notation
