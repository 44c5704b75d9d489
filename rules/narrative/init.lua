-- Narrative: d20 checks, and scenes in which no roll leaves things as they were.
local check = require "talus.rules.narrative.check"
local definitions = require "talus.rules.narrative.definitions"
local makeLookup = require "talus.rules.narrative.lookup"
local makeSelectors = require "talus.rules.narrative.selectors"
local makeSlice = require "talus.rules.narrative.slice"
local makeThunks = require "talus.rules.narrative.thunks"
local talus = require "talus"
local types = require "talus.rules.narrative.types"

---@class Narrative.Story
---@field slice talus.Slice
---@field actions Narrative.Actions
---@field selectors Narrative.Selectors
---@field records? Narrative.Records Copies, for a host to show.

local Narrative = {
  actions = {},
  selectors = { chance = check.chance },
  sections = require("talus.rules.narrative.dialect").sections,
  types = types,
}

---A check that needs no story and no slice. It returns a Narrative.Result.
---@param fields Narrative.Check
---@return talus.Thunk
function Narrative.actions.check(fields) return talus.thunk(types.CHECK, check.run, fields) end

---Checks the records, and makes a story of them. It raises `invalid_record`, with every fault.
---@param given table|talus.Pack Records by kind; or a pack with `Narrative.sections`.
---@return Narrative.Story
function Narrative.define(given)
  if talus.isPack(given) then
    given = definitions.inPack(given --[[@as talus.Pack]])
  end
  local lines, firstPath = {}, nil
  local all = definitions.read(given, function(path, message)
    lines[#lines + 1], firstPath = path .. " " .. message, firstPath or path
  end)
  if firstPath then talus.raise("invalid_record", table.concat(lines, "\n"), firstPath) end
  local lookup = makeLookup(all)
  local selectors = makeSelectors(all, lookup)
  local copies = talus.toTable(all)
  for _, scene in pairs(copies.scenes) do
    scene.order = nil
  end
  return {
    slice = makeSlice(all, lookup, makeThunks(all, selectors, lookup)),
    actions = require "talus.rules.narrative.actions",
    selectors = selectors,
    records = copies,
  }
end

---The slice of a story with no records.
Narrative.slice = Narrative.define({}).slice

---The story in the store's own pack, whichever that is.
Narrative.inContent = require "talus.rules.narrative.in_content"(Narrative.define)

return Narrative
