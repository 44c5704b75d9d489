-- The world's part of every dialect: all that the core has code for.
local linked = require "talus.dsl.linked"
local turns = require "talus.world.turns"

local effects = {}
for _, list in ipairs { require "talus.dsl.control", require "talus.world.effects", linked.effects, turns.effects } do
  for _, effect in ipairs(list) do
    effects[#effects + 1] = effect
  end
end

---An event, a line in the log, or both. Its template reads the report's fields; `source`; `who`, the
---target's name; and `what`, that of the entry concerned.
---@class talus.ReportDeclaration
---@field event? string
---@field template? string
---@field audience? string
---@field runsOut? boolean It can't happen to one thing twice running, so a rule that answers it in kind comes to an end.

return {
  effects = effects,
  operators = linked.operators,
  intents = turns.intents,
  globalEvents = turns.globalEvents,
  sections = require "talus.world.sections",
  actions = require "talus.world.actions",
  paths = require "talus.world.paths",
  ---@type table<string, talus.ReportDeclaration> Besides those of the effects and the actions.
  reports = {
    refused = { event = "world/refused", template = "Refused {{op}}: {{reason}} ({{id}})", audience = "debug" },
  },
}
