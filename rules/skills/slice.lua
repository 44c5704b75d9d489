-- `state.skills[id][skill]` is an entity's rank in a skill.
local talus = require "talus"
local types = require "talus.rules.skills.types"

---@param holds boolean
---@param field string
---@param wanted string
local function expect(holds, field, wanted)
  if not holds then talus.raise("invalid_rank", ("the %s must be %s"):format(field, wanted), "action." .. field) end
end

---@param skills table
---@param action table
local function setRank(skills, action)
  local id, skill, rank = action.id, action.skill, action.rank
  expect(type(id) == "string" or type(id) == "number", "id", "a string or a whole number")
  expect(type(skill) == "string", "skill", "a string")
  expect(rank == nil or type(rank) == "number" and rank % 1 == 0, "rank", "a whole number, or nil")
  skills[id] = skills[id] or {}
  skills[id][skill] = rank
  if #talus.keys(skills[id]) == 0 then skills[id] = nil end
end

---A spawned entity gets its monster's ranks, and then the action's, which replace them.
---@param skills table
---@param action talus.Action
local function spawn(skills, action)
  local monster = type(action.from) == "string" and talus.content.get(skills, "monsters", action.from)
  for _, ranks in ipairs { monster and monster.skills or {}, action.skills ~= talus.null and action.skills or {} } do
    for skill, rank in talus.pairs(ranks) do
      setRank(skills, { id = action.id, skill = skill, rank = rank })
    end
  end
end

return talus.slice {
  name = "skills",
  scope = "entity",
  on = {
    [types.SET_RANK] = setRank,
    ["world/spawn"] = spawn,
    ["world/despawn"] = function(skills, action) skills[action.id] = nil end,
  },
}
