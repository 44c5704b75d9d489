-- Draws the game. The state is always up to date, and the picture catches up with it one event at a time.
local Cellar = require "rules"
local Senses = require("talus.rules.senses").selectors
local talus = require "talus"

local SIZE, LIT, FOG, RED = 22, { 0.75, 0.68, 0.5 }, { 0.3, 0.33, 0.5 }, { 1, 0.3, 0.3 }
local SECONDS = { ["world/moved"] = 0.04, ["world/damaged"] = 0.3, ["world/died"] = 0.1, ["abilities/used"] = 0.1 }
local HELP = "Arrows and Q E Z C move, Space waits, T throws, Backspace undoes, N starts anew"

local screen, events, elapsed = {}, {}, 0

---@param store talus.Store
function screen.watch(store)
  events = {}
  love.graphics.setNewFont(18)
  store:subscribe(function(heard, cause)
    if cause == "undo" then events = {} end
    for _, event in ipairs(heard) do
      local where = SECONDS[event.name] and (event.data.cell or event.data.target)
      if where and Senses.sees(store:getState(), "hero", where) then table.insert(events, event) end
    end
  end)
end

---@param seconds number
function screen.update(seconds)
  elapsed = elapsed + seconds
  while events[1] and elapsed >= SECONDS[events[1].name] do
    elapsed = elapsed - SECONDS[table.remove(events, 1).name]
  end
  if not events[1] then elapsed = 0 end
end

---@param text string
---@param colour number[]
---@param x number
---@param y number
local function put(text, colour, x, y)
  love.graphics.setColor(colour[1], colour[2], colour[3])
  if text == "#" then
    love.graphics.rectangle("fill", (x - 1) * SIZE + 1, (y - 1) * SIZE + 1, SIZE - 2, SIZE - 2)
  else
    love.graphics.print(text, (x - 1) * SIZE + 4, (y - 1) * SIZE)
  end
end

---Draws an entity as it was before the events that are still to be shown.
---@param id string
---@param entity table
local function drawEntity(id, entity)
  local x, y, isAlive, hurt = entity.position[1], entity.position[2], entity.alive or entity.components.gives, nil
  for i = #events, 1, -1 do
    local name, data = events[i].name, events[i].data
    local done = i == 1 and elapsed / SECONDS[name] or 0
    if data.target == id and name == "world/moved" and data.from[3] == data.to[3] then
      x, y = data.from[1] + done * (data.to[1] - data.from[1]), data.from[2] + done * (data.to[2] - data.from[2])
    end
    isAlive = isAlive or data.target == id and name == "world/died"
    hurt = i == 1 and data.target == id and data.amount
  end
  love.graphics.setColor(0, 0, 0)
  love.graphics.rectangle("fill", (x - 1) * SIZE, (y - 1) * SIZE, SIZE, SIZE)
  put(isAlive and entity.components.glyph or "%", hurt and RED or entity.components.colour, x, y)
  if hurt then put("-" .. hurt, RED, x, y - 0.6 - 2 * elapsed) end
end

---@param store talus.Store
function screen.draw(store)
  local state, question = store:getState(), store:pending()
  local sight, floor = Senses.sight(state, "hero")
  local map, memory, hero = state.world.maps[floor], Senses.remembered(state, "hero"), state.world.entities.hero
  for cell, known in ipairs(memory and memory:read() or {}) do
    local x, y = (cell - 1) % map.width + 1, math.ceil(cell / map.width)
    local isLit = sight and sight:contains(x, y)
    if isLit or known then put(tostring(isLit and map:get(x, y) or known), isLit and LIT or FOG, x, y) end
  end
  local visible = Senses.visible(state, "hero")
  talus.sort(visible, function(a, b) return state.world.entities[b].alive and not state.world.entities[a].alive end)
  table.insert(visible, "hero")
  for _, id in ipairs(visible) do
    drawEntity(id, state.world.entities[id])
  end
  local blast = events[1] and events[1].data.cell
  if blast then
    for x, y in talus.space.area(map, "circle", blast, 1):cells() do
      put("*", RED, x, y)
    end
  end

  local prompt = Cellar.ending(state) and ("You have %s. N starts anew"):format(Cellar.ending(state)) or HELP
  if question and question.name ~= "act" then
    prompt = question.name == "blow" and ("A blow of %d is coming!"):format(question.data) or "Throw it at whom?"
    for i, option in ipairs(question.options) do
      local target = state.world.entities[option]
      prompt = ("%s   [%d] %s"):format(prompt, i, target and target.name or option)
      if target then put(tostring(i), RED, target.position[1] + 0.5, target.position[2] - 0.5) end
    end
  end
  put(
    ("Floor %d   Health %d   Guard %d   Grenades %d"):format(floor, hero.res.hp, hero.res.guard, hero.res.grenades),
    LIT,
    1,
    22
  )
  put(prompt, prompt == HELP and LIT or RED, 1, 23)
  for i, message in ipairs(store:messages { audience = "hero", last = 5 }) do
    put(message.text, LIT, 1, 23.5 + i)
  end
end

return screen
