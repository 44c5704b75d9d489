-- Gathering the files of packs, from the disk or from the host.
local check = require "talus.check"
local entries = require "talus.entries"
local faults = require "talus.faults"
local files = require "talus.files"
local native = require "talus.native"
local tables = require "talus.tables"

---Its name, its layer, its text or data, whether it is alone in its layer, and whether its patches reach into programs.
---@alias talus.PackFile [string, integer, string|table, boolean, boolean?]

---@class talus.Content
---Loads a pack from files or folders, each overlaid on those before. A faulty pack raises `invalid_content`.
---@field load fun(path: string, ...: string): talus.Pack
---Makes a pack from tables of texts by file name, each overlaid on those before. A Lua table may stand for a text. A
---faulty pack raises `invalid_content`.
---@field parse fun(files: table<string, string|table>, ...: table): talus.Pack
---Returns the pack of the store that a view is from.
---@field of fun(state: table): talus.Pack
---Returns an entry of the store's pack, or nil; a pack may stand for the state. The entry is kept and shared, so don't change it.
---@field entry fun(state: table, section: string, id: string): table?
---Returns an entry of the store's pack; an unknown id raises. The entry is kept and shared, so don't change it.
---@field get fun(state: table, section: string, id: string): table
---Returns a function of the state and an entry, which calls `build` once for each entry and keeps the result. With a
---section, that function takes an id in place of the entry; an unknown id raises, or gives `otherwise`.
---@field memo fun(build: (fun(pack: talus.Pack, entry: table): any), section?: string, otherwise?: any): fun(state: table, entry: table|string): any
---Returns the key that one of Talus's fields has in an entry: `name`, or `talus:name` if the game has declared a field
---of that name itself.
---@field field fun(pack: talus.Pack, section: string, name: string): string

---@param found talus.PackFile[]
---@param layer integer
---@param texts any
local function addLayer(found, layer, texts)
  if type(texts) ~= "table" then check.refuse(texts, "a pack's files", 'a table such as { ["pack.json"] = text }') end
  local names = native.keys(texts)
  for _, name in ipairs(names) do
    check.type(name, "string", "a file's name")
    if type(texts[name]) ~= "string" then check.type(texts[name], "table", "a file that is not text", name) end
    found[#found + 1] = { name, layer, texts[name], #names == 1 }
  end
end

---@param pack talus.Pack
---@param checks function[][] Those of a game's own fields, and then those of its sections.
---@return talus.Pack
local function checked(pack, checks)
  local isSound = true
  local function report(path, message, severity)
    isSound = isSound and severity == "warning"
    native.addFault(pack, path, message, severity == "warning")
  end
  for _, stage in ipairs(checks) do
    for _, look in ipairs(stage) do
      native.observe(look, pack, report)
    end
    if not isSound then faults.raise("invalid_content", pack:warnings()) end
  end
  return pack
end

---@param pack talus.Pack
---@param section string Its full name.
---@param name string
---@return string
local function fieldName(pack, section, name)
  if not native.isPack(pack) then check.refuse(pack, "the first argument", "a pack") end
  check.type(section, "string", "a section's name")
  check.type(name, "string", "a field's name")
  return native.declarationOf(pack).renamed[section .. "." .. name] or name
end

---@param dialect userdata
---@param checks function[][]
---@return talus.Content
return function(dialect, checks)
  local function load(gathered)
    local pack, found = native.loadPack(dialect, gathered)
    return pack and checked(pack, checks) or faults.raise("invalid_content", found)
  end
  local function loader(textsOf)
    return function(...)
      local gathered, layers, count = {}, { ... }, math.max(1, select("#", ...))
      for layer = 1, count do
        addLayer(gathered, layer, textsOf(layers[layer]))
      end
      local function withValues(patches)
        local all = tables.shallowCopy(gathered)
        all[#all + 1] = { "parameters", count + 1, patches, true, true }
        return load(all)
      end
      local pack = load(gathered)
      return files.onLoad and files.onLoad(pack, withValues) or pack
    end
  end
  return {
    load = loader(files.readPack),
    parse = loader(function(texts) return texts end),
    of = native.contentOf,
    entry = entries.find,
    get = entries.get,
    memo = entries.memo,
    field = fieldName,
  }
end
