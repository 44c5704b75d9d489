-- The sections that let a pack hold a story. They are not in the standard dialect: a game adds them with
-- `talus.dsl.extend { sections = Narrative.sections }`.
local constants = require "talus.rules.narrative.constants"
local definitions = require "talus.rules.narrative.definitions"
local records = require "talus.rules.narrative.records"

---Finds what no single record shows, such as two forms of a spell that don't name each other.
---@param pack talus.Pack
---@param report talus.ReportFault
local function check(pack, report)
  definitions.read(
    definitions.inPack(pack),
    function(path, message) report("story." .. path, path:match "[^.]*$" .. " " .. message) end
  )
end

---@type talus.SectionDeclaration[]
local sections = { { name = "story.costMargin", setting = records.COST_MARGIN, check = check } }
for _, kind in ipairs(constants.KINDS) do
  sections[#sections + 1] =
    { name = "story." .. kind, noun = constants.NOUNS[kind], fields = records.FIELDS[kind], refused = records.REFUSED }
end

---@type talus.Extension
return { sections = sections }
