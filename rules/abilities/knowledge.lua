-- Who knows which ability. What an entity has learnt or forgotten comes before what its monster's entry says.
local behaviours = require "talus.rules.abilities.behaviours"
local talus = require "talus"

local B = talus.dsl.build

local knowledge = {}

---Returns whether the actor knows the ability.
---@param state table
---@param actor string
---@param ability string
---@return boolean
function knowledge.knows(state, actor, ability)
  local record = talus.sliceOf(state, "abilities")[actor]
  local known = record and record.known[ability]
  if known == nil then known = behaviours.of(state, actor).known[ability] end
  return known == true
end

local monstersByPack = setmetatable({}, { __mode = "k" })

---@param pack talus.Pack
---@return table<string, table<string, 1>> byAbility The ids of the monsters that know each, as `sumOver` takes them.
local function monstersOf(pack)
  if monstersByPack[pack] then return monstersByPack[pack] end
  local byAbility = {}
  for _, id in ipairs(pack:ids "monsters") do
    for ability in pairs(behaviours.gather(pack:get("monsters", id)).known) do
      byAbility[ability] = byAbility[ability] or {}
      byAbility[ability][id] = 1
    end
  end
  monstersByPack[pack] = byAbility
  return byAbility
end

---The same for `actor`, who exists, as a predicate of a linked program.
---@param pack talus.Pack
---@param ability string
---@return table
function knowledge.link(pack, ability)
  local monsters = monstersOf(pack)[ability]
  local byMonster = monsters and { sumOver = { entity = B.ref "actor.id", monsters = monsters } } or false
  return B.test(B.ref({ "actor", "abilities", "known", ability }, byMonster))
end

return knowledge
