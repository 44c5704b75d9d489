-- The parameters of a job that are values of a pack: finding them, and checking their values before any trial.
local command = require "talus.cli.command"
local native = require "talus.native"
local packValues = require "talus.sim.pack_values"
local runner = require "talus.sim.runner"

-- What stands for a value that the pack leaves out, so that the command line's text is read as the right type.
local EXAMPLES = { number = 0, whole = 0, expression = 0, boolean = false, predicate = false }

---@class talus.PackParam
---@field name string
---@field place talus.PackPlace In the first pack that has it.
---@field default boolean|number|string
---@field pack talus.Pack
---@field withMod fun(patches: table): talus.Pack

local packParams = {}

---The names that the flags give, in order, which are not those of the scenario's own parameters.
---@param options table<string, any>
---@param declared table
---@return string[]
function packParams.names(options, declared)
  local names = {}
  local function add(text)
    local name = text:match "^%s*(.-)%s*=" or text
    names[#names + 1] = packValues.isName(name) and declared[name] == nil and name or nil
  end
  for _, flag in ipairs { "--set", "--sweep", "--compare", "--find", "--sensitivity" } do
    for _, given in ipairs(options[flag] or {}) do
      for _, item in ipairs(type(given) == "table" and given or { { name = given } }) do
        add(item.name)
      end
    end
  end
  return names
end

---@param packs { pack: talus.Pack, withMod: function }[]
---@param name string
---@return talus.PackParam
local function find(packs, name)
  local refusal, best =
    ("the scenario loads no pack as it is set up, so it has no %s"):format(native.printable(name)), -1
  for _, loaded in ipairs(packs) do
    local place, reason, progress = packValues.find(loaded.pack, name)
    if place then
      if place.value == native.null then place.value = nil end
      local default = place.value
      local declared = place.declared or {}
      if default == nil then default = declared.values and declared.values[1] or EXAMPLES[declared.type] end
      return {
        name = name,
        place = place,
        default = default == nil and "" or default,
        pack = loaded.pack,
        withMod = loaded.withMod,
      }
    end
    if progress > best then
      refusal, best = assert(reason), assert(progress)
    end
  end
  return command.misuse(refusal)
end

---Ends the program if a name leads to no value.
---@param names string[]
---@param setUp fun() Loads the scenario and its packs.
---@return table<string, talus.PackParam> By name.
function packParams.find(names, setUp)
  local packs, found = {}, {}
  function packValues.observer(pack, withMod) packs[#packs + 1] = { pack = pack, withMod = withMod } end
  if names[1] then setUp() end
  packValues.observer = nil
  for _, name in ipairs(names) do
    found[name] = find(packs, name)
  end
  return found
end

---Ends the program unless the packs load with the values that each of the points has.
---@param found table<string, talus.PackParam>
---@param points table[] Parameters.
---@param instructions integer
---@param isGiven table<string, any> By name, whether the points have a value for it.
function packParams.check(found, points, instructions, isGiven)
  local names, isChecked = {}, {}
  for _, name in ipairs(native.keys(found)) do
    names[#names + 1] = isGiven[name] and name
  end
  for _, params in ipairs(points) do
    local values, byPack = {}, {}
    for i, name in ipairs(names) do
      local param = found[name]
      byPack[param.pack] = byPack[param.pack] or {}
      table.insert(byPack[param.pack], { name = name, place = param.place, value = params[name] })
      values[i] = params[name]
    end
    local key = native.encodeTagged(values, "the pack's values")
    for _, name in ipairs(isChecked[key] and {} or names) do
      local param = found[name]
      local changes = byPack[param.pack] or {}
      local ok, refusal = runner.call(instructions, packValues.change, param.withMod, param.pack, changes, "the pack")
      if not ok then command.misuse(refusal) end
      byPack[param.pack] = nil
    end
    isChecked[key] = true
  end
end

return packParams
