-- `--rows FILE.csv`: a row for each trial. A metric may first show in the last trial, so the rows wait in a temporary
-- file until all the columns are known. Memory holds only the names of the columns.
local command = require "talus.cli.command"
local native = require "talus.native"
local rows = require "talus.sim.rows"
local system = require "talus.os"
local talus = require "talus"

local COPIED_AT_ONCE = 2 ^ 16

---The rows of one point, or of several in order. A line starts with what it is: P for the parameters of the rows
---below, K for their keys, or else the number of a trial.
---@class talus.Spool
---@field file file*
---@field keys? string The last line of keys.

---@class talus.RowsFile
---@field path string
---@field names string[] Of the parameters that differ between points.
---@field whole talus.Spool
---@field keys table<string, true> Of all the rows.

local rowsFile = {}

---Ends the program unless it succeeded.
---@param path string
---@param ok any
---@param reason? string
---@return any ok
local function expect(path, ok, reason) return ok or command.fail(("can't write %s: %s"):format(path, reason)) end

---@param line string
---@return string[]
local function split(line)
  local cells = {}
  for cell in (line .. rows.BETWEEN_CELLS):gmatch "([^\t]*)\t" do
    cells[#cells + 1] = cell
  end
  return cells
end

---@param path string
---@param sweeps talus.Sweep[]
---@return talus.RowsFile
function rowsFile.open(path, sweeps)
  local self = { path = path, names = {}, whole = { file = expect(path, io.tmpfile()) }, keys = {} }
  for i, swept in ipairs(sweeps) do
    self.names[i] = swept.name
  end
  return self
end

---Points that are compared are played together, so each but the first waits in a spool of its own.
---@param self talus.RowsFile
---@param params table
---@param isFirst boolean
---@return talus.Spool
function rowsFile.startPoint(self, params, isFirst)
  local spool, cells = isFirst and self.whole or { file = expect(self.path, io.tmpfile()) }, {}
  for i, name in ipairs(self.names) do
    cells[i] = rows.cell(params[name]) .. ","
  end
  spool.keys = nil
  expect(self.path, spool.file:write("P", table.concat(cells), "\n"))
  return spool
end

---@param self talus.RowsFile
---@param spool talus.Spool
---@param first integer The number of the first trial.
---@param encoded string[] From `rows.encode`.
---@return integer bytes
function rowsFile.add(self, spool, first, encoded)
  local lines, bytes = {}, 0
  for i, row in ipairs(encoded) do
    local keys, cells = row:match "^([^\n]*)\n(.*)$"
    if keys ~= spool.keys then
      lines[#lines + 1], spool.keys = "K" .. keys, keys
      for _, key in ipairs(cells ~= "" and split(keys) or {}) do
        self.keys[key] = key:sub(-1) ~= rows.IS_GIVEN or nil
      end
    end
    lines[#lines + 1], bytes = ("%d %s"):format(first + i - 1, cells), bytes + #row
  end
  lines[#lines + 1] = ""
  expect(self.path, spool.file:write(table.concat(lines, "\n")))
  return bytes
end

---@param self talus.RowsFile
---@param spool talus.Spool
function rowsFile.endPoint(self, spool)
  if spool == self.whole then return end
  expect(self.path, spool.file:seek "set")
  for chunk in spool.file:lines(COPIED_AT_ONCE) do
    expect(self.path, self.whole.file:write(chunk))
  end
  spool.file:close()
end

---@param self talus.RowsFile
---@param columns string[] Their keys.
---@return string
local function header(self, columns)
  local cells, isTaken = {}, { trial = true }
  for i, column in ipairs(columns) do
    local name = column:gsub(rows.SERIES .. " *", "."):gsub(rows.BREAKDOWN, ".")
    name = name == "trial" and "metrics.trial" or name
    while isTaken[name] do
      name = name .. "'"
    end
    cells[#self.names + 1 + i], isTaken[name] = rows.cell(name), true
  end
  for i, name in ipairs(self.names) do
    cells[i] = rows.cell(isTaken[native.printable(name)] and "params." .. name or name)
  end
  cells[#self.names + 1] = "trial"
  return table.concat(cells, ",") .. "\n"
end

---Gives the function that puts the cells of a row with those keys into their columns.
---@param columns string[]
---@param keys string
---@return fun(cells: string): string
local function arranger(columns, keys)
  local positions, sources, fillers, isInOrder = {}, {}, {}, true
  local own = split(keys)
  for i, key in ipairs(own) do
    positions[key] = i
  end
  for i, column in ipairs(columns) do
    local breakdown = column:match("^(.*)" .. rows.BREAKDOWN)
    sources[i], fillers[i] =
      positions[column] or false, breakdown and positions[breakdown .. rows.IS_GIVEN] and "0" or ""
    isInOrder = isInOrder and sources[i] == i
  end
  if isInOrder and #own == #columns then
    return function(cells) return "," .. cells:gsub(rows.BETWEEN_CELLS, ",") end
  end
  return function(line)
    local cells, arranged = split(line), { "" }
    for i, source in ipairs(sources) do
      arranged[i + 1] = source and cells[source] or fillers[i]
    end
    return table.concat(arranged, ",")
  end
end

---The metrics that take one column come first, since a series may take hundreds.
---@param self talus.RowsFile
---@return string[] keys
local function columnsOf(self)
  local columns = {}
  for _, pattern in ipairs { "^[^%c]*$", rows.BREAKDOWN, rows.SERIES } do
    for _, key in ipairs(talus.keys(self.keys)) do
      columns[#columns + 1] = key:find(pattern) and key
    end
  end
  return columns
end

---Writes the file, whole or not at all.
---@param self talus.RowsFile
function rowsFile.finish(self)
  local path, columns = system.realPath(self.path) or self.path, columnsOf(self)
  local draft = ("%s.%x.part"):format(path, system.randomSeed())
  local out = expect(self.path, io.open(draft, "wb"))
  local function insist(ok, reason)
    if not ok then os.remove(draft) end
    expect(self.path, ok, reason)
  end
  insist(out:write(header(self, columns)))
  insist(self.whole.file:seek "set")
  local params, arrange
  for line in self.whole.file:lines() do
    local kind = line:sub(1, 1)
    if kind == "P" then
      params = line:sub(2)
    elseif kind == "K" then
      arrange = arranger(columns, line:sub(2))
    else
      local trial, cells = line:match "^(%d+) (.*)$"
      insist(out:write(params, trial, arrange(cells), "\n"))
    end
  end
  self.whole.file:close()
  insist(out:close())
  insist(system.rename(draft, path))
end

return rowsFile
