-- The campaign log: a card for each roll, newest first.
local Page = require "game.ui.page"
local Rolemaster = require "talus.rules.rolemaster"
local Shell = require "game.ui.shell"
local frames = require "game.ui.frames"

local PAPERS = { rs5 = "moss", rs10 = "moss", rf = "hurt" }

---@param page game.Page
---@param detail Rolemaster.Result
local function addDetail(page, detail)
  page:text(detail.breakdown, "white", 4)
  local attempts = {}
  for _, die in ipairs(detail.dice) do
    local spans = attempts[die.attempt or 1]
      or { { die.attempt and ("Attempt %d:"):format(die.attempt) or "Dice:", "grey" } }
    spans[#spans + 1] =
      { ("[%s%d]"):format(die.subtracted and "-" or "", die.value), die.subtracted and "red" or "yellow" }
    attempts[die.attempt or 1] = spans
  end
  for _, spans in ipairs(attempts) do
    page:flow(spans, 4)
  end
end

---@param page game.Page
---@param entry talus.Message
---@param isChosen boolean
---@param isOpen? boolean
local function addCard(page, entry, isChosen, isOpen)
  local card, badges = Rolemaster.card(entry), { { "   " } }
  if isChosen then page.focus = { #page.lines + 1 } end
  page:hang(
    { isChosen and "> " or "  ", "yellow" },
    { { card and card.summary or entry.text } },
    { { ("#%d"):format(entry.seq), "salt" } },
    isChosen and "chosen" or nil
  )
  for _, badge in ipairs(card and card.badges or {}) do
    badges[#badges + 1] = { " " }
    badges[#badges + 1] = { ("[%s]"):format(Rolemaster.BADGES[badge]), "white", PAPERS[badge] or "amber" }
  end
  if badges[2] then page:line(badges) end
  if card and isOpen then
    addDetail(page, Rolemaster.detail(entry) --[[@as Rolemaster.Result]])
  end
  if isChosen then page.focus[2] = #page.lines end
end

---@param store talus.Store
---@return { draw: fun(canvas: game.Canvas, area: game.Area, hasFocus: boolean), press: fun(key: string), showNewest: fun() }
return function(store)
  local chosen, isOpen = 1, {}

  local function draw(canvas, area, hasFocus)
    -- A campaign may be long, so only what could be in view is read.
    local entries, page = store:messages { last = chosen + area.height }, Page.new(area.width - 2)
    local picked = entries[#entries + 1 - chosen]
    local function toggle() isOpen[picked.seq] = not isOpen[picked.seq] end
    local label = picked and (isOpen[picked.seq] and "close" or "open")
    area = frames.panel(
      canvas,
      area,
      "Campaign log",
      picked and { { key = "o", label = label, run = toggle }, hasFocus and { key = "enter", run = toggle } or nil }
    )
    if not picked then page:text("Rolls appear here.", "grey") end
    for position = math.max(1, chosen - area.height), #entries do
      local entry = entries[#entries + 1 - position]
      addCard(page, entry, hasFocus and position == chosen, isOpen[entry.seq])
    end
    page:paint(canvas, area)
  end

  local function press(key)
    local newest = store:messages({ last = 1 })[1]
    chosen = Shell.moved(chosen, key, newest and newest.seq or 1)
  end
  return { draw = draw, press = press, showNewest = function() chosen = 1 end }
end
