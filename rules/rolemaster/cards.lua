-- What a host shows of a roll. It all follows from the message's data, and so survives a save.
local talus = require "talus"

local cards = {}

cards.BADGES = { rs5 = "Retry +5", rs10 = "Retry +10", rf = "Fumble", r66 = "Natural 66", r100 = "Natural 100" }

local BADGE_ORDER = { "rs5", "rs10", "rf", "r66", "r100" }

---@param record Rolemaster.Record
---@return Rolemaster.Card
function cards.cardOf(record)
  local bonus, earned, badges = record.breakdown:match "; retry%(%+([0-9]+)%):", {}, {}
  if bonus then earned["rs" .. bonus] = true end
  for _, die in ipairs(record.dice) do
    if die.sequence == 1 and die.sides == 100 then
      earned.rf = earned.rf or die.value <= (record.fumbleRange or 0)
      earned.r66, earned.r100 = earned.r66 or die.value == 66, earned.r100 or die.value == 100
    end
  end
  for _, badge in ipairs(BADGE_ORDER) do
    badges[#badges + 1] = earned[badge] and badge or nil
  end
  return {
    summary = ("%s: %s%s"):format(record.name, talus.formatNumber(record.total), bonus and " | retry +" .. bonus or ""),
    badges = badges,
  }
end

---@param record Rolemaster.Record
---@return Rolemaster.Result
function cards.detailOf(record)
  local card = cards.cardOf(record)
  return {
    summary = card.summary,
    badges = card.badges,
    total = record.total,
    breakdown = record.breakdown,
    dice = record.dice,
  }
end

---@generic V
---@param present fun(record: Rolemaster.Record): V
---@return fun(entry: talus.Message): V?
local function ofEntry(present)
  return function(entry)
    if type(entry) ~= "table" or type(entry.data) ~= "table" then
      talus.raise("invalid_argument", "expected an entry of store:messages(), not " .. talus.describe(entry))
    end
    local data = entry.data
    local isRoll = data.name
      and type(data.total) == "number"
      and type(data.breakdown) == "string"
      and type(data.dice) == "table"
    return isRoll and present(talus.toTable(data)) or nil
  end
end

---Returns the summary and the badges of a roll, from its entry in `store:messages()`; nil for any other message.
cards.card = ofEntry(cards.cardOf)

---Returns the summary, badges, total, breakdown and dice of a roll, from its entry in `store:messages()`; nil for any
---other message.
cards.detail = ofEntry(cards.detailOf)

return cards
