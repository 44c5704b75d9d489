-- For a strict store. Storing a plain table copies it, so a reducer that then changes the table has changed nothing in
-- the state. Each copied table's fields are noted, and compared as the reducer returns.
local check = require "talus.check"
local native = require "talus.native"

local describe = native.describe

local lostWrites = {}

---A table or a grid that the running reducer has copied into the state.
---@class talus.Copy
---@field source table
---@field was table|number Its fields, or a grid's version.
---@field view table What it, or a table that holds it, was put in.
---@field key any
---@field where? string

---The sources as a list, in the order in which each was first copied; and under each source, its last talus.Copy.
---@type table?
local copies

---The core calls this after each write of a table or a userdata.
---@param view table
---@param key any
---@param source any
---@param where? string
function lostWrites.noteCopy(view, key, source, where)
  local was = type(source) == "table" and {} or native.isGrid(source) and native.versionOfCopied(source)
  if not was then return end
  copies = copies or {}
  if not copies[source] then copies[#copies + 1] = source end
  copies[source] = { source = source, was = was, view = view, key = key, where = where }
  if type(was) ~= "table" then return end
  for name, value in next, source do
    was[name] = value
    if type(value) == "table" or type(value) == "userdata" then lostWrites.noteCopy(view, key, value, where) end
  end
end

---@param copy talus.Copy
---@return string? what In words; nil if it is as it was.
local function changeOf(copy)
  local source, was, changed = copy.source, copy.was, nil
  if type(was) ~= "table" then return native.versionOfCopied(source) ~= was and "a grid" or nil end
  for name, value in next, source do
    if was[name] ~= value then
      changed = changed or {}
      changed[name] = true
    end
  end
  for name in next, was do
    if rawget(source, name) == nil then
      changed = changed or {}
      changed[name] = true
    end
  end
  return changed and ("the field %s of a table"):format(describe(native.keys(changed)[1]))
end

---Raises for the first write that was lost. Nested tables were noted in the order of `next`, so among those that one
---line copied, the first in words is taken.
---@param noted table As `copies`.
local function checkCopies(noted)
  local first, what
  for _, source in ipairs(noted) do
    local copy = noted[source]
    local isRival = first and copy.view == first.view and copy.key == first.key
    local change = (not first or isRival) and changeOf(copy)
    if change and (not what or native.comesBefore(change, what)) then
      first, what = copy, change
    end
  end
  if not first then return end
  local step = type(first.key) == "string" and "." .. first.key or ("[%s]"):format(native.formatNumber(first.key))
  local form = "%s was changed after this line had copied it into the state, so the change would be lost; "
    .. "change it first, or read it back from the state and change that; or to go on using it, store talus.toTable of it"
  local err = check.newError("lost_write", form:format(what), tostring(first.view):gsub("^view of ", "") .. step)
  err.where = first.where or err.where
  error(err)
end

---A case reducer that raises if it has changed a table after copying it into the state.
---@param reducer function
---@return function
function lostWrites.guard(reducer)
  return function(state, action)
    copies = nil
    local result = reducer(state, action)
    local noted = copies
    copies = nil
    if noted then checkCopies(noted) end
    return result
  end
end

return lostWrites
