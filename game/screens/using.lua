-- Using an ability or an item: at once, or after aiming it.
local Abilities = require "talus.rules.abilities"
local Combat = require "game.rules.combat"
local Game = require "game.rules"
local Level = require "game.rules.level"
local aimAt = require "game.screens.aim"

local HERO = Level.HERO

local using = {}

---@param session game.Session
---@param stage game.Stage
---@param ability table
function using.ability(session, stage, ability)
  local state = session.store:getState()
  local foe = Level.foes(state)[1]
  local canUse, reason, sentence = Abilities.selectors.canUse(state, HERO, ability.id, foe and foe.id)
  session:beginKey()
  if not canUse and reason ~= "no_target" then
    session.hint = sentence
  elseif ability.targeting ~= "single" then
    session:act(Game.actions.use(ability.id))
  else
    aimAt(session, {
      entry = ability,
      stage = stage,
      action = function(target) return Game.actions.use(ability.id, target) end,
      alone = function(target) return Combat.attack(HERO, ability.id, target) end,
    })
  end
end

---@param session game.Session
---@param stage game.Stage
---@param item table
function using.item(session, stage, item)
  session:beginKey()
  if not item.range then
    session:act(Game.actions.useItem(item.id))
    return
  end
  aimAt(session, {
    entry = item,
    stage = stage,
    action = function(target) return Game.actions.useItem(item.id, target) end,
    alone = function(target) return Abilities.actions.useItem(HERO, item.id, target) end,
  })
end

return using
