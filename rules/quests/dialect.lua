-- What quests add to a pack and to programs.
local types = require "talus.rules.quests.types"

local ACTOR = { "actor" }
local OBJECTIVE = {
  type = "record",
  noun = "objective",
  entry = true,
  fields = { { name = "when", type = "predicate", binds = ACTOR, required = true } },
}

---@param pack talus.Pack
---@param report talus.ReportFault
local function checkQuests(pack, report)
  for _, id in ipairs(pack:ids "narrative.quests") do
    local objectives, path = pack:get("narrative.quests", id).objectives, "narrative.quests." .. id
    if not objectives[1] then
      report(path, 'this quest has no "objectives", so it is complete as soon as it starts', "warning")
    end
    for i, objective in ipairs(objectives) do
      if objective.id:find(".", 1, true) then
        local message = "no path can reach this id, since it would be split at its dot; use _ in place of that"
        report(("%s.objectives[%d]"):format(path, i), message, "warning")
      end
    end
  end
end

---@type talus.Extension
return {
  sections = {
    {
      name = "narrative.quests",
      noun = "quest",
      actor = "the first party member",
      fields = {
        { name = "objectives", type = "list", of = OBJECTIVE, default = {} },
        { name = "onComplete", type = "effects", binds = ACTOR },
        { name = "failWhen", type = "predicate", label = "fails when", binds = ACTOR },
      },
      check = checkQuests,
    },
  },
  paths = {
    root = {
      {
        name = "quests",
        open = true,
        section = "quests",
        fields = { "status", "objectives" },
        sentence = "the quest {{what}}",
      },
    },
  },
  events = { types.STARTED, types.COMPLETED, types.FAILED },
}
