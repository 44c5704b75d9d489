-- Keys that walk for more than one step. They stop when there is something to decide.
local Game = require "game.rules"
local Level = require "game.rules.level"
local travel = require "game.travel"
local words = require "game.screens.words"

local MOST_STEPS = 80

local walking = {}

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
