-- The slices' `before` handlers, as the core calls them.
local check = require "talus.check"
local native = require "talus.native"
local suggest = require "talus.suggest"
local tables = require "talus.tables"

---Returns a changed intent, false to cancel it, or nil to leave it.
---@alias talus.BeforeHandler fun(dispatch: talus.Dispatch, getState: talus.GetState, intent: table): table|false|nil

---@param content talus.Pack
---@return table<string, true>
local function intentNames(content)
  local declaration, names = native.declarationOf(content), {}
  for _, effect in ipairs(declaration.effects) do
    names[effect.name] = effect.isApplied
  end
  for _, form in ipairs(declaration.forms) do
    if form.namespace == "intent" then names[form.name] = true end
  end
  return names
end

---@param slices talus.Slice[]
---@param content talus.Pack
---@return table<string, true> intents Those that any slice handles.
---@return talus.BeforeHandler handler It offers one to each of those slices in turn.
return function(slices, content)
  local handled, byIntent, known = {}, {}, nil
  for _, slice in ipairs(slices) do
    for name, handler in tables.pairs(slice.before or {}) do
      known = known or intentNames(content)
      if not known[name] then
        local message = ("there is no intent %s; %s"):format(native.describe(name), suggest(name, native.keys(known)))
        native.raise("invalid_argument", message, slice.name .. ".before")
      end
      handled[name], byIntent[name] = true, byIntent[name] or {}
      table.insert(byIntent[name], handler)
    end
  end
  return handled,
    function(dispatch, getState, intent)
      local changed
      for _, handler in ipairs(byIntent[intent.op]) do
        local verdict = handler(dispatch, getState, tables.toTable(changed or intent))
        if verdict == false then return false end
        if verdict ~= nil and type(verdict) ~= "table" then
          check.refuse(verdict, "what a `before` handler returns", "a changed intent, false or nil")
        end
        changed = verdict or changed
      end
      return changed
    end
end
