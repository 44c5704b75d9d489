-- The values of a pack as parameters, such as `pack.content.monsters.ogre.level`. They are changed as a mod would
-- change them, with patches, and so are checked as the pack's own are.
local files = require "talus.files"
local native = require "talus.native"
local raiseMistake = require "talus.sim.mistake"
local talus = require "talus"

local PREFIX = "pack."

---Where a value is in a pack.
---@class talus.PackPlace
---@field section table Its declaration.
---@field id? string Nil in a setting.
---@field keys any[] From the entry or the setting on, as Lua would index it.
---@field value any Nil if the pack leaves it out.
---@field declared? table Its type, if it has one.

local packValues = {}

---Told of each pack that is loaded, once its values have been changed.
---@type fun(pack: talus.Pack, withMod: fun(patches: table): talus.Pack)?
packValues.observer = nil

---@param name string
---@return boolean
function packValues.isName(name) return name:sub(1, #PREFIX) == PREFIX end

---A program is a list or an object again, as it was written.
---@param value any
---@return any copy
local function asWritten(value)
  if native.isProgram(value) then return native.sourceOf(value) end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = asWritten(item)
  end
  return copy
end

---A name may hold dots itself, so the longest that the path starts with is taken.
---@param path string
---@param names table<string, any>
---@return string? name
---@return string rest
local function takeName(path, names)
  local found, rest = nil, path
  for dot in (path .. "."):gmatch "()%." do
    if names[path:sub(1, dot - 1)] ~= nil then
      found, rest = path:sub(1, dot - 1), path:sub(dot + 1)
    end
  end
  return found, rest
end

---An item of a list goes by its position from 0, as in the path of a fault, and by its id if it has one.
---@param holder table
---@return table<string, any> keys By the step that names each.
local function keysOf(holder)
  local keys = {}
  for key, item in talus.pairs(holder) do
    keys[type(key) == "number" and talus.formatNumber(key - 1) or key] = key
    if type(key) == "number" and type(item) == "table" and type(item.id) == "string" then keys[item.id] = key end
  end
  return keys
end

---@param declared? table
---@param key any
---@return table? declared Nil if anything may be there.
local function typeAt(declared, key)
  if declared and (declared.type == "list" or declared.type == "map") then return declared.of end
  for _, field in ipairs(declared and declared.type == "record" and declared.fields or {}) do
    if field.name == key then return field end
  end
end

---Adds the keys that the pack leaves out, though its type has a place for them.
---@param pack talus.Pack
---@param declared? table
---@param keys table<string, any>
local function addOptionalKeys(pack, declared, keys)
  for _, field in ipairs(declared and declared.type == "record" and declared.fields or {}) do
    keys[field.name] = field.name
  end
  for _, id in ipairs(declared and declared.keys and declared.keys.section and pack:ids(declared.keys.section) or {}) do
    keys[id] = id
  end
end

---@param name string
---@param rest string The part of the name that could not be followed.
---@param names table<string, any>
---@param steps? integer How many steps those names have; 1.
---@return nil
---@return string refusal
---@return integer progress
local function refuse(name, rest, names, steps)
  local step = rest:match(steps == 2 and "^[^.]*%.?[^.]*" or "^[^.]*")
  local within = name:sub(1, #name - #rest):gsub("%.$", "")
  local advice = talus.suggest(step, talus.keys(names))
  if rest == "" then return nil, ("%s holds several values, so add a step; %s"):format(within, advice), #name end
  return nil, ("%s has no %s; %s"):format(within, native.describe(step), advice), #name - #rest
end

---@param pack talus.Pack
---@param name string
---@param place talus.PackPlace Its value is the entry or the setting.
---@param rest string
---@return talus.PackPlace?, string?, integer?
local function follow(pack, name, place, rest)
  local declared = place.section.type
  while true do
    if native.isProgram(place.value) then
      place.value, declared = native.sourceOf(place.value), nil
    end
    local isEmpty = place.value == nil and declared and (declared.type == "map" or declared.type == "record")
    local holder = isEmpty and {} or place.value
    place.declared = declared
    if type(holder) ~= "table" and rest == "" then return place end
    local keys = type(holder) == "table" and keysOf(holder) or {}
    addOptionalKeys(pack, declared, keys)
    local step, after = takeName(rest, keys)
    if not step then return refuse(name, rest, keys) end
    table.insert(place.keys, keys[step])
    place.value, declared, rest = holder[keys[step]], typeAt(declared, keys[step]), after
  end
end

---@param pack talus.Pack
---@param name string With its prefix.
---@return talus.PackPlace? place
---@return string? refusal
---@return integer? progress With a refusal, how much of the name was right.
function packValues.find(pack, name)
  local sections, ids = {}, {}
  for _, section in ipairs(native.declarationOf(pack).sections) do
    sections[section.name] = section
  end
  local sectionName, rest = takeName(name:sub(#PREFIX + 1), sections)
  if not sectionName then
    for full, section in talus.pairs(sections) do
      if rest:match "^[^.]*" == section.key then
        return nil, ("a section goes by its whole name, as in %s%s.%s"):format(PREFIX, full:match "^[^.]*", rest), 0
      end
    end
    return refuse(name, rest, sections, 2)
  end
  local place = { section = sections[sectionName], keys = {} }
  if place.section.type.type == "record" then
    for _, id in ipairs(pack:ids(sectionName)) do
      ids[id] = true
    end
    place.id, rest = takeName(rest, ids)
    if not place.id then return refuse(name, rest, ids) end
    if rest == "id" then return nil, "an entry's id can't be changed; change the field that names the entry", #name end
  end
  place.value = pack:get(sectionName, place.id)
  return follow(pack, name, place, rest)
end

---An entry is patched, which reaches any value by names and positions. A setting is replaced whole.
---@param patches table By section.
---@param pack talus.Pack
---@param place talus.PackPlace
---@param value any
local function addPatch(patches, pack, place, value)
  ---@type any, any
  local holder, key = patches, place.section
  patches[key] = patches[key] or place.id and {} or asWritten(pack:get(place.section.name))
  if place.id then
    holder, key = patches[key], place.id
  end
  for _, step in ipairs(place.keys) do
    holder[key] = holder[key] or {}
    holder, key = holder[key], place.id and type(step) == "number" and talus.formatNumber(step - 1) or step
  end
  holder[key] = value
end

---The mod that puts each value in its place.
---@param pack talus.Pack
---@param changes { place: talus.PackPlace, value: any }[]
---@return table
local function modOf(pack, changes)
  local patches, mod = {}, {}
  for _, change in ipairs(changes) do
    addPatch(patches, pack, change.place, change.value)
  end
  for section, patch in pairs(patches) do
    local entries = {}
    for id, entry in talus.pairs(section.type.type == "record" and patch or {}) do
      entry.id, entry["talus:patch"] = id, true
      entries[#entries + 1] = entry
    end
    mod[section.group] = mod[section.group] or {}
    mod[section.group][section.key] = entries[1] and entries or patch
  end
  return mod
end

---Loads the pack again with those changes, or raises a mistake that says what it refuses.
---@param withMod fun(patches: table): talus.Pack
---@param pack talus.Pack
---@param changes { name: string, place: talus.PackPlace, value: any }[]
---@param subject string What the mistake calls the pack.
---@return talus.Pack
function packValues.change(withMod, pack, changes, subject)
  if not changes[1] then return pack end
  local ok, changed = pcall(withMod, modOf(pack, changes))
  if ok then return changed end
  local err = changed --[[@as talus.Error]]
  local settings = {}
  if not (talus.isError(err) and err.faults) then error(err, 0) end
  for i, change in ipairs(changes) do
    settings[i] = change.name .. "=" .. native.render("{{value}}", { value = change.value })
  end
  for _, fault in ipairs(err.faults) do
    if fault.severity == "error" then
      local reason = fault.message .. (fault.hint and "; " .. fault.hint or "")
      raiseMistake(("%s can't have %s: %s"):format(subject, table.concat(settings, " "), reason))
    end
  end
  error(err, 0)
end

---From now on, each pack that is loaded has those of these values that it has a place for.
---@param values table<string, any> By name.
---@return table<string, true> unplaced The names that no pack has taken so far.
function packValues.apply(values)
  local unplaced = {}
  for name in pairs(values) do
    unplaced[name] = true
  end
  local function onLoad(pack, withMod)
    local changes = {}
    for name, value in talus.pairs(values) do
      local place = packValues.find(pack, name)
      changes[#changes + 1] = place and { name = name, place = place, value = value }
      if place then unplaced[name] = nil end
    end
    pack = packValues.change(withMod, pack, changes, "the pack")
    if packValues.observer then packValues.observer(pack, withMod) end
    return pack
  end
  files.onLoad = onLoad
  return unplaced
end

return packValues
