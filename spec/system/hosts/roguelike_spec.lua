-- The tutorial's roguelike in LÖVE, on a virtual screen.
local lu = require "luaunit"
local shell = require "spec.support.shell"

local BUILD = shell.talus:match "^(.*)/"

-- It stands in for the game's main.lua, and presses keys as a player would who makes for the stairs and hits what is in
-- the way. It prints what it finds, and saves a picture of each thing that it waits for.
local PLAYER = [=[
local Cellar, talus = require "rules", require "talus"
talus.newSeed = function() return 7 end
local createStore, store = Cellar.createStore, nil
function Cellar.createStore(...)
  store = createStore(...)
  return store
end
require "game"
local KEYS = { "q", "up", "e", "left", "space", "right", "z", "down", "c" }

local function stepToStairs()
  local state = store:getState()
  local at = state.world.entities.hero.position
  local map = talus.world.selectors.map(state, at[3])
  local to = talus.space.path(map.grid, at, state.world.memory.stairs, map.costs)[1]
  love.keypressed(KEYS[5 + to[1] - at[1] + 3 * (to[2] - at[2])])
end

local function offers(option)
  for _, each in ipairs((store:pending() or { options = {} }).options) do
    if each == option then return true end
  end
end

local update = love.update
local function shoot(name, seconds)
  update(seconds)
  love.graphics.captureScreenshot(name .. ".png")
  coroutine.yield()
end

local function walkUntil(option)
  while not offers(option) and not Cellar.ending(store:getState()) do
    update(9)
    if offers "parry" then love.keypressed "1" else stepToStairs() end
  end
end

local scenes = {
  first = function()
    walkUntil "throw"
    local hash = store:hash()
    update(9)
    love.keypressed "t"
    if store:pending().name == "target" then love.keypressed "1" end
    shoot("grenade", 0.05)
    print(store:getState().world.entities.hero.res.grenades)
    love.keypressed "backspace"
    print(store:hash() == hash)
    walkUntil "parry"
    shoot("parry", 9)
    print(store:pending().name)
  end,
  second = function()
    print(store:pending().name, store:getState().world.entities.hero.res.guard)
    love.keypressed "1"
    print(store:getState().world.entities.hero.res.guard)
    walkUntil "nothing"
    shoot("end", 9)
    print(Cellar.ending(store:getState()) ~= nil, store:getState().world.entities.hero.position[3])
  end,
}
local scene = coroutine.wrap(function()
  scenes[arg[2]]()
  love.event.quit()
  while true do coroutine.yield() end
end)
function love.update() scene() end
function love.errorhandler(err)
  print(debug.traceback(tostring(err)))
  os.exit(1)
end
]=]

return {
  ["it is played by keys to its end, with a grenade, an undo, and a parry that waits through quitting"] = function()
    shell.withFiles({ ["player.lua"] = PLAYER }, function(folder)
      local script = "F=%s; %s new $F/game --roguelike >/dev/null && cp -r %s/luajit/talus $F/game && cd $F/game"
        .. " && mv main.lua game.lua && mv ../player.lua main.lua && love . first && love . second"
      local result = shell.runOnScreen(folder, script:format(folder, shell.talus, BUILD))
      lu.assertEquals(result.out, "0\ntrue\nblow\nblow\t2\n1\ntrue\t2\n", result.err)
      for _, name in ipairs { "grenade", "parry", "end" } do
        -- An empty window makes a PNG of a few thousand bytes.
        lu.assertTrue(#shell.read(("%s/love/root-cellar/%s.png"):format(folder, name)) > 10000)
      end
    end)
  end,
}
