-- The game in LÖVE: keys answer the store's question, and each answer is saved.
---@diagnostic disable: duplicate-set-field -- Every LÖVE program sets the same callbacks.
local Cellar = require "rules"
local Love = require "talus.love"
local screen = require "screen"
local talus = require "talus"

local PACK, SAVE = talus.content.parse(Love.readPack "content"), "save.json"
local KEYS = { up = "north", down = "south", left = "west", right = "east", space = "wait", t = "throw" }
KEYS.q, KEYS.e, KEYS.z, KEYS.c = "northwest", "northeast", "southwest", "southeast"

local store ---@type talus.Store

local function askAgain()
  if not store:pending() and not Cellar.ending(store:getState()) then store:dispatch(Cellar.TURN) end
  Love.save(store, SAVE)
end

---@param isNew boolean
local function open(isNew)
  store = Cellar.createStore(PACK, { seed = talus.newSeed(), history = 1000 })
  if isNew or not Love.restore(store, SAVE) then store:dispatch { type = "cellar/start" } end
  screen.watch(store)
  askAgain()
  store:clearHistory() -- Undo must not take back the setup.
end

---Goes back to the last time that the hero was asked to act.
local function undo()
  while store:undo() do
    if (store:pending() or {}).name == "act" then return end
  end
end

function love.load() open(false) end

---@param key string
function love.keypressed(key)
  local question = store:pending() or { options = {} }
  for i, option in ipairs(question.options) do
    local isChosen = question.name == "act" and KEYS[key] == option or question.name ~= "act" and key == tostring(i)
    if isChosen then store:dispatch(talus.actions.answer(option)) end
  end
  if key == "backspace" then undo() end
  if key == "n" then open(true) end
  if key == "escape" then love.event.quit() end
  askAgain()
end

love.update = screen.update

function love.draw() screen.draw(store) end
