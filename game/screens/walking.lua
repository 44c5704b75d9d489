-- The keys that walk. Those that go more than one step stop when there is something to decide.
local Doors = require "game.rules.doors"
local Game = require "game.rules"
local Level = require "game.rules.level"
local dialogs = require "game.screens.dialogs"
local travel = require "game.travel"
local words = require "game.screens.words"

local MOST_STEPS = 80

local STEPS = {}
for keys, step in pairs {
  ["y 7 home"] = { -1, -1 },
  ["k 8 up"] = { 0, -1 },
  ["u 9 pageup"] = { 1, -1 },
  ["h 4 left"] = { -1, 0 },
  ["l 6 right"] = { 1, 0 },
  ["b 1 end"] = { -1, 1 },
  ["j 2 down"] = { 0, 1 },
  ["n 3 pagedown"] = { 1, 1 },
} do
  for key in keys:gmatch "%S+" do
    STEPS[key] = step
  end
end

local walking = {}

---One step, or a turn of standing still.
---@param session game.Session
---@param key string
---@return boolean isKnown Whether the key is for this.
function walking.step(session, key)
  local state, step = session.store:getState(), STEPS[key]
  if not (step or key == "." or key == "5") then return false end
  session:beginKey()
  local cell = step and state.level.cells.hero + step[2] * state.map.tiles.width + step[1]
  if Doors.isLocked(state) and cell == state.level.door then
    session.shell:open(dialogs.door(session))
  else
    session:act(step and Game.actions.move(step[1], step[2]) or Game.actions.wait())
  end
  return true
end

---@param session game.Session
---@param goal fun(state: table): fun(cell: integer): any
---@param nowhere string
local function walk(session, goal, nowhere)
  local state = session.store:getState()
  for _ = 1, MOST_STEPS do
    if Level.foes(state)[1] then
      session.hint = "A foe is in sight"
      return
    end
    local path = travel.path(state, goal(state))
    if not path then session.hint = nowhere end
    if not path or not path[1] then return end
    if (state.level.traps[path[#path]] or {}).isFound then
      session.hint = "A trap is in the way"
      return
    end
    if not session:act(travel.stepTo(state, path[#path])) then return end
    local newest = words.messages(session.store, 1)[1]
    if newest and newest.seq > session.since then return end
  end
end

---@param session game.Session
function walking.explore(session) walk(session, travel.curiosity, "There is no more to find here; > leads on") end

---Goes down, or else to the stairs.
---@param session game.Session
function walking.onward(session)
  local level = session.store:getState().level
  if level.cells.hero == level.wayOn then
    session:act(Game.actions.descend())
    return
  end
  local function isWayOn(cell) return cell == level.wayOn end
  walk(session, function() return isWayOn end, "You have not found the way on")
  if isWayOn(level.cells.hero) then session.hint = "Press > again to go on" end
end

return walking
