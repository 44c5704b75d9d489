-- An entry with this system's own fields. A game's dialect may have taken some of their names for other things.
local talus = require "talus"

---@param section string
---@param names string[]
---@return fun(pack: talus.Pack, entry: table): table copy
local function reader(section, names)
  return function(pack, entry)
    local copy = {}
    for name, value in pairs(entry) do
      copy[name] = value
    end
    for _, name in ipairs(names) do
      copy[name] = entry[talus.content.field(pack, section, name)]
    end
    return copy
  end
end

local ability = reader(
  "content.abilities",
  { "targets", "range", "needsSight", "area", "time", "let", "simultaneous", "check", "onCritical", "onFail" }
)

return {
  ability = ability,
  ---As `ability`, for the ability with that id. The copy is shared, so don't change it.
  ---@type fun(state: table, id: string): table
  abilityOf = talus.content.memo(ability, "abilities"),
  item = reader("content.items", { "targets" }),
}
