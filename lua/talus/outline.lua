-- An outline: a copy of the state in which every key and value is already text. Kept up to date, it tells
-- what has changed.
local inspect = require "talus.inspect"
local native = require "talus.native"
local tables = require "talus.tables"

---@alias talus.Outline string|table<string, talus.Outline> By step of a path.
---@alias talus.Change { path: string[], before: talus.Outline?, after: talus.Outline? }

local outline = {}

---@param value any Plain data.
---@return talus.Outline
local function outlineOf(value)
  local scalar, node = inspect.scalar(value), {}
  if scalar then return scalar end
  if native.isGrid(value) then
    for y, row in ipairs(inspect.rows(value)) do
      node[(" row %d"):format(y)] = row
    end
    return node
  end
  for key, item in pairs(value) do
    node[inspect.step(key)] = outlineOf(item)
  end
  return node
end

---@param path string[]
---@param step string
---@return string[]
local function below(path, step)
  local longer = tables.shallowCopy(path)
  longer[#longer + 1] = step
  return longer
end

---@param before any
---@param after any Not the same.
---@param path string[]
---@param changes talus.Change[]
local function compare(before, after, path, changes)
  if native.isGrid(before) and native.isGrid(after) and before.height == after.height then
    local old = inspect.rows(before)
    for y, row in ipairs(inspect.rows(after)) do
      if row ~= old[y] then
        table.insert(changes, { path = below(path, (" row %d"):format(y)), before = old[y], after = row })
      end
    end
  elseif type(before) == "table" and type(after) == "table" then
    local differing = {}
    for key, value in pairs(before) do
      differing[key] = not tables.equal(value, after[key]) or nil
    end
    for key in pairs(after) do
      if before[key] == nil then differing[key] = true end
    end
    for _, key in ipairs(native.keys(differing)) do
      compare(before[key], after[key], below(path, inspect.step(key)), changes)
    end
  else
    table.insert(changes, {
      path = path,
      before = before ~= nil and outlineOf(before) or nil,
      after = after ~= nil and outlineOf(after) or nil,
    })
  end
end

---@param state table
---@return talus.Outline
function outline.of(state) return outlineOf(native.copy(state)) end

---Gives a function that lists the changes since it was last called. That costs as much as the state is large.
---@param state table
---@return fun(): talus.Change[]
function outline.follow(state)
  local known = native.copy(state)
  return function()
    local before, changes = known, {}
    known = native.copy(state)
    compare(before, known, {}, changes)
    return changes
  end
end

---@param node talus.Outline?
---@return string
local function brief(node)
  if type(node) ~= "table" then return node or "nil" end
  local items = {}
  for i, step in ipairs(native.keys(node)) do
    items[i] = step:gsub("^[. ]", "")
      .. " = "
      .. (type(node[step]) == "table" and next(node[step]) and "{...}" or brief(node[step]))
    if i > 6 then
      items[i] = "..."
      break
    end
  end
  return items[1] and "{ " .. table.concat(items, ", ") .. " }" or "{}"
end

---@param change talus.Change
---@return string
function outline.describe(change)
  return ("%s: %s → %s"):format(table.concat(change.path):gsub("^%.", ""), brief(change.before), brief(change.after))
end

return outline
