local reading = require "game.screens.reading"
local words = require "game.screens.words"

local KEYS = {
  { "arrows", "Walk; into a foe, a friend or a door to deal with it." },
  { "hjkl yubn", "The same, with diagonals. The number pad works too." },
  { ". or 5", "Wait a turn." },
  { "x", "Explore, until something happens." },
  { ">", "Walk to the stairs; on them, go down. That heals you by half." },
  { "i c m", "Inventory, character sheet, messages." },
  { "z", "Take back a turn, in a practice game." },
  { "q", "Save and quit." },
}
local SIGNS = {
  { "+", "orange", "a door" },
  { "=", "violet", "a locked door" },
  { "^", "red", "a trap" },
  { ">", "yellow", "the way on" },
}

---@param session game.Session
---@return game.Screen
return function(session)
  return reading(session.shell, "Help", function(page)
    local state, pack, signs = session.store:getState(), session.pack, {}
    local function addKey(key, text) page:hang({ ("%-11s"):format(key), "yellow" }, { { text, "grey" } }) end
    local function addSign(glyph, ink, name)
      signs[#signs + 1] = { glyph, ink }
      signs[#signs + 1] = { name .. ";", "grey" }
    end
    page:section "Keys"
    for _, key in ipairs(KEYS) do
      addKey(key[1], key[2])
    end
    for _, id in ipairs(pack:ids "abilities") do
      local ability, name = words.entry(state, "abilities", id)
      if ability.key then addKey(ability.key, name .. ": " .. (ability.description or "")) end
    end
    page:gap()
    page:section "Signs"
    for _, sign in ipairs(SIGNS) do
      addSign(sign[1], sign[2], sign[3])
    end
    for _, id in ipairs(pack:ids "lootTables") do
      local find = words.entry(state, "lootTables", id)
      if find.name then addSign(find.glyph, find.colour, find.name) end
    end
    signs[#signs][1] = signs[#signs][1]:gsub(";$", ".")
    page:flow(signs)
    page:gap()
    page:section "Advice"
    page:text(
      "Wounds don't heal with time. Fight in doorways, sling what is far, glare at what is strong, and strike sleepers first. The odds that you are shown are exact.",
      "grey"
    )
  end)
end
