-- Kept for games that copied a rule system from release 0.1.0, whose copies check their arguments with this.
-- New rules use `talus.validator` instead.
--
-- A form is a function that looks at a value, and tells `fault` of each thing that is wrong with it.
local talus = require "talus"

---@alias Form.Fault fun(path: string, message: string)
---@alias Form fun(value: any, path: string, fault: Form.Fault)

local LARGEST = 2 ^ 53

local form = {}

---@param value any
---@return boolean
function form.isTable(value) return type(value) == "table" or talus.isView(value) end

---@param value any
---@return boolean
function form.isList(value) return form.isTable(value) and #talus.keys(value) == #value end

---@param wanted string As in "must be a number".
---@param admits fun(value: any): any
---@return Form
function form.is(wanted, admits)
  return function(value, path, fault)
    if not admits(value) then fault(path, ("must be %s, not %s"):format(wanted, talus.describe(value))) end
  end
end

---@param value any
---@return boolean
function form.isText(value) return type(value) == "string" and value:find "[^ \t\r\n]" ~= nil end

form.table = form.is("a table", form.isTable)
form.text = form.is("text that is not empty", form.isText)
form.id = form.is(
  "a name or a whole number",
  function(value) return form.isText(value) or type(value) == "number" and value % 1 == 0 end
)
form.state = form.is("what getState returns", function(value) return form.isTable(value) and value.world end)
form.boolean = form.is("true or false", function(value) return type(value) == "boolean" end)
form.number = form.is("a number", function(value) return type(value) == "number" and math.abs(value) <= LARGEST end)

---@type Form
function form.any() end

---It raises at once, with `talus.sum`'s own error.
---@type Form
function form.modifiers(list, path) talus.sum(list, "amount", path) end

---The id of one of those that are known.
---@param known table<string, any>
---@param noun string
---@return Form
function form.among(known, noun)
  return function(id, path, fault)
    if type(id) == "string" and known[id] ~= nil then return end
    fault(path, ("names no %s: %s; %s"):format(noun, talus.describe(id), talus.suggest(id, talus.keys(known))))
  end
end

---@param low integer
---@param high? integer
---@return Form
function form.whole(low, high)
  local wanted = high and ("a whole number from %d to %d"):format(low, high)
    or ("a whole number of %d or more"):format(low)
  return form.is(
    wanted,
    function(value) return type(value) == "number" and value % 1 == 0 and value >= low and value <= (high or LARGEST) end
  )
end

---@param choices (string|integer)[]
---@return Form
function form.oneOf(choices)
  local isChoice, wanted = {}, table.concat(choices, ", ", 1, #choices - 1) .. " or " .. choices[#choices]
  for _, choice in ipairs(choices) do
    isChoice[choice] = true
  end
  return form.is(wanted, function(value) return isChoice[value] end)
end

---@param item Form
---@param ifEmpty? string Why it can't be.
---@return Form
function form.list(item, ifEmpty)
  local isList = form.is("a list", form.isList)
  return function(value, path, fault)
    isList(value, path, fault)
    if not form.isList(value) then return end
    if ifEmpty and #value == 0 then fault(path, "can't be empty: " .. ifEmpty) end
    for i, each in talus.ipairs(value) do
      item(each, ("%s[%d]"):format(path, i), fault)
    end
  end
end

---@param required table<string, Form>
---@param optional? table<string, Form>
---@param whyNot? fun(name: any): string? The reason to give for a field that it doesn't have.
---@return Form
function form.record(required, optional, whyNot)
  local needed, fields = talus.keys(required), {}
  for _, part in ipairs { optional or {}, required } do
    for name, field in pairs(part) do
      fields[name] = field
    end
  end
  local names = talus.keys(fields)
  return function(value, path, fault)
    form.table(value, path, fault)
    if not form.isTable(value) then return end
    for name, each in talus.pairs(value) do
      local at = path .. "." .. (type(name) == "string" and name or talus.describe(name))
      if fields[name] then
        fields[name](each, at, fault)
      else
        fault(
          at,
          "is refused: " .. (whyNot and whyNot(name) or "there is no such field; " .. talus.suggest(name, names))
        )
      end
    end
    for _, name in ipairs(needed) do
      if value[name] == nil then fault(path .. "." .. name, "is missing") end
    end
  end
end

---Raises every fault that `look` finds. The error's path is the first's.
---@param code string
---@param look fun(fault: Form.Fault)
function form.raiseAll(code, look)
  local lines, first = {}, nil
  look(function(path, message)
    lines[#lines + 1], first = path .. " " .. message, first or path
  end)
  if first then talus.raise(code, table.concat(lines, "\n"), first) end
end

---@param code string
---@param shape Form
---@param value any
---@param path string
function form.check(code, shape, value, path)
  form.raiseAll(code, function(fault) shape(value, path, fault) end)
end

return form
