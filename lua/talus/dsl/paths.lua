-- Checking the declarations of the paths that programs can read.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local fields = require "talus.dsl.fields"
local native = require "talus.native"
local worldPaths = require "talus.world.paths"

---A root, or a member of an entity.
---@class talus.PathDeclaration
---@field name string
---@field section? string The next step is an id in it.
---@field optional? boolean Any id will do while that section is empty.
---@field fields? string[] What can come after that; nil for anything.
---@field number? boolean Whether it gives one.
---@field open? boolean In such a root, what is missing reads as null, and a key may have dots.
---@field yields? boolean For the world's own: a slice may take its name, and a whole entity does not have it.
---@field sentence? string How to explain it, of `{{what}}`, the next step, and `{{who}}`, the entity.
---@field exists? [string, string] How to say that it is there, and that it is not.

local checkScopes = checker.options("paths", { { name = "root", type = "any" }, { name = "entity", type = "any" } })
local checkOptions = checker.options("a path", {
  { name = "name", type = "string", required = true },
  { name = "section", type = "string" },
  { name = "optional", type = "boolean" },
  { name = "fields", type = "any" },
  { name = "number", type = "boolean" },
  { name = "open", type = "boolean" },
  { name = "yields", type = "boolean" },
  { name = "sentence", type = "string" },
  { name = "exists", type = "list", of = "string" },
})

local paths = {}

---Whether the language itself gives the name a meaning there.
---@param scope "root"|"entity"
---@param name string
---@return boolean
function paths.isTaken(scope, name)
  for _, path in ipairs(worldPaths[scope]) do
    if path.name == name and not path.yields then return true end
  end
  return scope == "root" and (name == "actor" or name == "target" or name == "party")
end

---@param declared any
---@param sections table<string, string>
---@param place string
local function checkPath(declared, sections, place)
  checkOptions(declared, place)
  fields.words(declared.fields or {}, "fields", place)
  if declared.exists and #declared.exists ~= 2 then
    fields.refuse("exists has two sentences: that it is there, and that it is not", place)
  end
  if declared.section ~= nil and not sections[declared.section] then
    fields.refuse(("there is no section %s"):format(native.describe(declared.section)), place)
  end
end

---A later declaration of a name replaces an earlier one. A bare name stays as open as that was, so that
---programs read it as they did.
---@param extensions talus.Extension[]
---@param scope "root"|"entity"
---@param sections table<string, string>
---@return talus.PathDeclaration[]
function paths.gather(extensions, scope, sections)
  local list, isOpen, place = {}, {}, "paths." .. scope
  for _, extension in ipairs(extensions) do
    checkScopes(extension.paths or {})
    local own = (extension.paths or {})[scope] or {}
    check.type(own, "table", "the names", place)
    for i = 1, native.listLength(own, "the names") do
      local path = type(own[i]) == "table" and own[i] or { name = own[i], open = isOpen[own[i]] }
      checkPath(path, sections, place)
      if extension.paths ~= worldPaths and paths.isTaken(scope, path.name) then
        fields.refuse(('"%s" is built in'):format(path.name), place)
      end
      list[#list + 1], isOpen[path.name] = path, path.open
    end
  end
  return list
end

---A check of packs, which warns of each id that a dot would split in two in a path.
---@param roots table[]
---@param members table[]
---@param sections table<string, string> Full names, by any name.
---@return fun(pack: talus.Pack, report: talus.ReportFault)
function paths.checkOfIds(roots, members, sections)
  local starts = {} -- By section, the start of the first path that leads to it.
  for _, group in ipairs { { roots, "" }, { members, "actor." } } do
    for _, path in ipairs(group[1]) do
      -- An open root takes all the rest of a path as one id, unless fields must follow that.
      local readsDots = path.open and not (path.fields or {})[1]
      local section = not readsDots and sections[path.section]
      if section then starts[section] = starts[section] or group[2] .. path.name end
    end
  end
  return function(pack, report)
    for _, section in ipairs(native.keys(starts)) do
      for _, id in ipairs(pack:ids(section)) do
        if id:find(".", 1, true) then
          local form = "no path can reach this id, since %s.%s would be split at its dot; use _ in place of that"
          report(section .. "." .. id, form:format(starts[section], native.printable(id)), "warning")
        end
      end
    end
  end
end

return paths
