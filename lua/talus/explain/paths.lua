-- A `ref` path in words.

---@class talus.Wording
---@field names table<string, string> What to call each binding.
---@field nameOf fun(section: string, id: string): string An entry's name.
---@field effects table<string, table> Declarations, by name.

local paths = {}

-- By member of an entity: the section of the next step, and the phrase, of WHO, WHOSE and WHAT.
local MEMBERS = {
  attr = { "attributes", "WHOSE WHAT" },
  mod = { "attributes", "WHOSE WHAT modifier" },
  res = { "resources", "WHOSE WHAT" },
  max = { "resources", "WHOSE maximum WHAT" },
  derived = { "derivedStats", "WHOSE WHAT" },
  skills = { "skills", "WHOSE rank in WHAT" },
  inventory = { "items", "WHOSE number of WHAT", exists = { "WHO has WHAT", "WHO has no WHAT" } },
  conditions = { "conditions", "WHOSE turns left of WHAT", exists = { "WHO is WHAT", "WHO is not WHAT" } },
}
local ROOTS = {
  flags = { "", "the flag WHAT", exists = { "the flag WHAT is on", "the flag WHAT is off" } },
  memory = { "", "the memory WHAT" },
  reputation = { "factions", "the standing with WHAT" },
  lore = { "lore", "the knowledge of WHAT", exists = { "WHAT is known", "WHAT is not known" } },
  world = { "", "the WHAT" },
}
local ORDINALS = { "first", "second", "third", "fourth", "fifth", "sixth" }

---@param wording talus.Wording
---@param path string
---@return string whole
---@return string[]? exists How to say that it does, and does not.
local function parse(wording, path)
  local steps = {}
  for step in path:gmatch "[^.]+" do
    steps[#steps + 1] = step
  end
  local root = table.remove(steps, 1) or ""
  local who = wording.names[root] or ("the " .. root)
  local form = not wording.names[root] and ROOTS[root] or nil
  if root == "party" and steps[1] and steps[1]:find "^%d%d?%d?%d?%d?%d?$" then
    local position = math.floor(tonumber(table.remove(steps, 1)) or 0) + 1
    who = ORDINALS[position] and ("the %s party member"):format(ORDINALS[position])
      or ("party member %d"):format(position)
  elseif root == "quests" and steps[1] then
    who = "the quest " .. wording.nameOf("quests", table.remove(steps, 1))
  end
  if not form and MEMBERS[steps[1]] and steps[2] then form = MEMBERS[table.remove(steps, 1)] end
  if not form or not steps[1] then
    if steps[1] == "id" or not steps[1] then return who end
    local isAlive = steps[1] == "alive" and { who .. " is alive", who .. " is dead" } or nil
    return ("%s's %s"):format(who, table.concat(steps, " ")), isAlive
  end
  local id = table.concat(steps, ".")
  local words = { WHO = who, WHOSE = who .. "'s", WHAT = form[1] ~= "" and wording.nameOf(form[1], id) or id }
  local function fill(phrase) return (phrase:gsub("%u+", words)) end
  return fill(form[2]), form.exists and { fill(form.exists[1]), fill(form.exists[2]) }
end

---@param wording talus.Wording
---@param path string
---@return string
function paths.value(wording, path) return (parse(wording, path)) end

---A phrase of its own for whether it holds, as "the target is stung"; if it has one.
---@param wording talus.Wording
---@param path string
---@param isDenied boolean
---@return string?
function paths.state(wording, path, isDenied) return (select(2, parse(wording, path)) or {})[isDenied and 2 or 1] end

return paths
