-- Undersalt's rules. A host makes a store, and dispatches these actions. All are plain data, so a game
-- can be recorded.
local Dialogue = require "talus.rules.dialogue"
local Doors = require "game.rules.doors"
local Finale = require "game.rules.finale"
local Level = require "game.rules.level"
local Map = require "game.rules.map"
local talus = require "talus"

local UNDO_STEPS = 500

local SLICES = {
  require("talus.rules.abilities").slice,
  Dialogue.slice,
  require("talus.rules.loot").slice,
  require("talus.rules.quests").slice,
  require("talus.rules.skills").slice,
  require("talus.rules.traps").slice,
  Doors.slice,
  Finale.story.slice,
  Level.slice,
  Map.slice,
  (require "game.rules.turns"),
}

local actions = { choose = Dialogue.actions.choose, leave = Dialogue.actions.leave }

local Game = { actions = actions, content = require("game.rules.dialect").content }

---@param pack talus.Pack
---@param canUndo? boolean
---@return talus.Store
function Game.createStore(pack, canUndo)
  return talus.createStore { content = pack, slices = SLICES, history = canUndo and UNDO_STEPS or 0 }
end

---@param seed integer|string
---@param isPractice? boolean
---@return talus.Action
function actions.start(seed, isPractice) return { type = "game/start", seed = seed, isPractice = isPractice } end

---A step; or an attack, or a greeting, if someone is there.
---@param dx integer
---@param dy integer
---@return talus.Action
function actions.move(dx, dy) return { type = "game/move", dx = dx, dy = dy } end

---@return talus.Action
function actions.wait() return { type = "game/wait" } end

---@param ability string
---@param target? string
---@return talus.Action
function actions.use(ability, target) return { type = "game/use", ability = ability, target = target } end

---Uses, throws or equips it.
---@param item string
---@param target? string
---@return talus.Action
function actions.useItem(item, target) return { type = "game/useItem", item = item, target = target } end

---@param way string
---@return talus.Action
function actions.unlock(way) return { type = "game/unlock", way = way } end

---@return talus.Action
function actions.descend() return { type = "game/descend" } end

---In the last scene.
---@param intention string
---@return talus.Action
function actions.attempt(intention) return { type = "game/attempt", intention = intention } end

return Game
