local Level = require "game.rules.level"
local Shell = require "game.ui.shell"
local frames = require "game.ui.frames"
local talus = require "talus"
local words = require "game.screens.words"

local TITLES = { "Supplies", "Gear", "Other things" }
local VERBS = { "use", "equip" }

---@param state table
---@return { entry: table, name: string, count: integer, group: integer }[]
local function carried(state)
  local list = {}
  for id, count in talus.pairs(state.world.inventory[Level.HERO]) do
    local entry, name = words.entry(state, "items", id)
    list[#list + 1] = { entry = entry, name = name, count = count, group = entry.onUse and 1 or entry.slot and 2 or 3 }
  end
  talus.sort(list, function(a, b) return a.group < b.group end)
  return list
end

---@param session game.Session
---@param use fun(item: table)
---@return game.Screen
return function(session, use)
  local shell, state, chosen = session.shell, session.store:getState(), 1

  local function fill(page)
    local list = carried(state)
    local picked = list[chosen]
    local function usePicked()
      shell:dismiss()
      use(picked.entry)
    end
    for i, item in ipairs(list) do
      if i == 1 or list[i - 1].group ~= item.group then
        local verb = picked and picked.group == item.group and VERBS[item.group]
        page:gap()
        page:section(TITLES[item.group], { verb and { key = "enter", label = verb, run = usePicked } or nil })
      end
      local isWorn = item.entry.slot and state.world.equipment[Level.HERO][item.entry.slot] == item.entry.id
      local label = item.name
        .. (item.count > 1 and (" x%d"):format(item.count) or "")
        .. (isWorn and " (in use)" or "")
      page:item(i == chosen, {
        { ("%-28s"):format(label), isWorn and "green" or "white" },
        { i ~= chosen and item.entry.description or "", "grey" },
      })
      if i == chosen then
        page:text(item.entry.description or "", "brown", 4)
        page.focus[2] = #page.lines
      end
    end
    if not picked then page:text("You carry nothing.", "brown") end
  end

  return {
    draw = function(canvas)
      frames.sheet(canvas, "Inventory", { shell:back(), { key = "i", run = shell:back().run } }, fill)
    end,
    press = function(key) chosen = Shell.moved(chosen, key, #carried(state)) end,
  }
end
