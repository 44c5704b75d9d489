local reading = require "game.screens.reading"
local words = require "game.screens.words"

local MOST_MESSAGES = 300

---@param session game.Session
---@return game.Screen
return function(session)
  local showsDice = false
  local function fill(page)
    local spans, turn = {}, nil
    for _, message in ipairs(words.messages(session.store, MOST_MESSAGES, showsDice)) do
      if message.turn ~= turn then
        page:flow(spans)
        spans, turn = { { ("%d:"):format(message.turn), "salt" } }, message.turn
      end
      spans[#spans + 1] = words.sentence(message, true)
    end
    page:flow(spans)
  end
  local toggle = { key = "d", label = "dice", run = function() showsDice = not showsDice end }
  return reading(session.shell, "Messages", fill, { action = toggle, startsAtEnd = true })
end
