-- The sections that let a pack hold a story: `talus.dsl.extend { sections = Narrative.sections }`.
--
-- They only name the fields. What those hold is checked as `define` checks it, for the same reasons.
local forms = require "talus.rules.narrative.forms"
local records = require "talus.rules.narrative.records"
local talus = require "talus"
local terms = require "talus.rules.narrative.terms"

local NOUNS = {
  characters = "character",
  skills = "skill",
  spells = "spell",
  enemies = "enemy",
  threats = "threat",
  scenes = "scene",
}

---@param pack talus.Pack
---@param report talus.ReportFault
local function check(pack, report)
  records.read(
    records.inPack(pack),
    function(path, message) report("story." .. path, path:match "[^.]*$" .. " " .. message) end
  )
end

---@type talus.SectionDeclaration[]
local sections = { { name = "story.costMargin", setting = { type = "whole", min = 0 }, check = check } }

for _, kind in ipairs(terms.KINDS) do
  local names, fields = {}, {}
  for _, part in ipairs { forms.shapes[kind].required, forms.shapes[kind].optional, forms.REFUSED } do
    for name in pairs(part) do
      names[name] = true
    end
  end
  for i, name in ipairs(talus.keys(names)) do
    fields[i] = { name = name, type = "any" }
  end
  sections[#sections + 1] = { name = "story." .. kind, noun = NOUNS[kind], fields = fields }
end

return sections
