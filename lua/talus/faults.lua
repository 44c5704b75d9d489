-- What is wrong with a pack, a program or JSON: as text, and as an error.
local check = require "talus.check"
local native = require "talus.native"

---@alias talus.FaultCode
---| "invalid_json"
---| "invalid_csv"
---| "invalid_value"
---| "missing_field"
---| "unknown_field"
---| "unknown_effect"
---| "unknown_name"
---| "unknown_id"
---| "repeated_id"
---| "dropped_fields"
---| "passed_over"
---| "failed_check"
---| "newer_format"
---| "too_many_faults"

---@class talus.Fault
---@field severity "error"|"warning"
---@field code talus.FaultCode What kind it is. Test this, since the message may be reworded.
---@field message string
---@field path? string Dotted, with lists counted from 0.
---@field hint? string How to mend it.
---@field suggestion? string For an unknown field or effect, the known one that was probably meant.
---@field file? string
---@field line? integer From 1.
---@field column? integer From 1, in characters.
---@field row? integer In a CSV file, from 1. A row may take several lines.
---@field columnLetter? string In a CSV file, as a spreadsheet names the column.
---@field source? string Its line, printable and cut to fit a terminal.
---@field caret? integer The column in `source`.

local MOST_SHOWN = 100

local faults = {}

---As `pack.json:41:17: ... (at content.abilities.2)`, without the hint.
---@param fault talus.Fault
---@return string
function faults.headline(fault)
  local place = (fault.file and native.printable(fault.file) .. ":" or "")
    .. (fault.line and ("%d:%d:"):format(fault.line, fault.column) or "")
  local within = { fault.path and "at " .. fault.path }
  within[#within + 1] = fault.row and ("row %d, column %s"):format(fault.row, fault.columnLetter)
  return (place ~= "" and place .. " " or "")
    .. (fault.severity == "warning" and "warning: " or "")
    .. native.printable(fault.message)
    .. (within[1] and (" (%s)"):format(table.concat(within, "; ")) or "")
end

---@param code string
---@param list talus.Fault[] It has at least one error.
---@return any never
function faults.raise(code, list)
  local errors, lines = {}, {}
  for _, fault in ipairs(list) do
    if fault.severity == "error" then errors[#errors + 1] = fault end
  end
  for i = 1, math.min(#errors, MOST_SHOWN) do
    lines[i] = faults.headline(errors[i]) .. (errors[i].hint and "\n  " .. errors[i].hint or "")
  end
  if #errors > MOST_SHOWN then lines[#lines + 1] = ("and %d more"):format(#errors - MOST_SHOWN) end
  local first = errors[1]
  local err = check.newError(code, table.concat(lines, "\n"), first.path)
  err.faults, err.line, err.column = list, first.line, first.column
  error(err)
end

return faults
