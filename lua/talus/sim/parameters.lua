-- A scenario's parameters, and their values as they are typed on the command line.
local native = require "talus.native"
local suggest = require "talus.suggest"
local talus = require "talus"

local parameters = {}

---A number as people type it: `2`, `-0.5`, `1e6` or `1_000_000`.
---@param text string
---@return number?
function parameters.parseNumber(text)
  local number = text:find "^[-+]?[0-9.][0-9._eE+-]*$" and tonumber((text:gsub("([0-9])_%f[0-9]", "%1")))
  if not number or number > 2 ^ 53 or number < -2 ^ 53 then return nil end
  return math.floor(number) == number and math.floor(number) or number
end

---The same, or a percentage: `40%` is 0.4.
---@param text string
---@return number?
function parameters.parseShare(text)
  local percent = text:match "^([^eE]*)%%$"
  return parameters.parseNumber(percent and percent .. "e-2" or text)
end

local PARSERS = {
  number = parameters.parseNumber,
  boolean = function(text) return ({ ["true"] = true, ["false"] = false })[text] end,
  string = function(text) return text end,
}

---Who a parameter such as `policy.hero` chooses a policy for.
---@param name any
---@return string?
function parameters.playerOf(name) return type(name) == "string" and name:match "^policy%.(.+)$" or nil end

---A name with a dot may be meant for a value of the pack, however near it is to a parameter.
---@param params table
---@param name string One that is not among them.
---@return string
local function adviceFor(params, name)
  local advice = suggest(name, talus.keys(params))
  if not name:find "%." then return advice end
  local monster, field = name:match "^([^.]+)%.([%w_]+)$"
  local example = monster and params[monster .. ".count"] and monster .. ".attributes." .. field or "ogre.level"
  return ("%s (a pack's value goes by its path, as in pack.content.monsters.%s)"):format(advice, example)
end

---@param params table
---@param setting string `name=text`
---@param flag string
---@return string? name
---@return string textOrRefusal
function parameters.splitSetting(params, setting, flag)
  local name, text = setting:match "^%s*(.-)%s*=%s*(.*)$"
  if not name then return nil, ("%s takes name=value, not %s"):format(flag, native.describe(setting)) end
  if params[name] == nil and parameters.playerOf(name) then return name, text end
  if params[name] == nil and name == "policy" then
    return nil, ("say whose policy it is, as in %s policy.hero=%s"):format(flag, native.printable(text))
  end
  if params[name] == nil then
    return nil, ("the scenario has no parameter %s; %s"):format(native.describe(name), adviceFor(params, name))
  end
  if PARSERS[type(params[name])] then return name, text end
  return nil, ("%s is not a boolean, number or string, so %s can't change it"):format(name, flag)
end

---A value is read as the same type as its default. The choice of a policy has none, and is a name.
---@param params table
---@param name string
---@param text string
---@return any value
---@return string? refusal
function parameters.parseValue(params, name, text)
  local kind = params[name] == nil and "string" or type(params[name])
  local value = PARSERS[kind](text)
  if value ~= nil then return value end
  local wanted = kind == "number" and "a number such as 2 or -0.5" or "true or false"
  return nil, ("%s must be %s, not %s"):format(name, wanted, native.describe(text))
end

---The defaults, changed by each `name=value`.
---@param loaded { params?: table } A scenario.
---@param settings string[]
---@return table? params
---@return string? refusal
function parameters.of(loaded, settings)
  local params = talus.toTable(loaded.params or {})
  for _, setting in ipairs(settings) do
    local name, text = parameters.splitSetting(params, setting, "--set")
    if not name then return nil, text end
    local value, refusal = parameters.parseValue(params, name, text)
    if refusal then return nil, refusal end
    params[name] = value
  end
  return params
end

---Takes the choices of policies out of the parameters. A parameter that the scenario has declared stays.
---@param declared table The scenario's `params`.
---@param params table
---@return table<string, string> chosen Names, by who they answer for.
function parameters.takePolicies(declared, params)
  local chosen = {}
  for name, value in pairs(params) do
    if declared[name] == nil then
      chosen[assert(parameters.playerOf(name))], params[name] = value, nil
    end
  end
  return chosen
end

return parameters
