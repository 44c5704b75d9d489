-- A hero and a giant crab trade blows until one falls. The hero strikes first.
--
--   talus sim content/duel.lua --set heroBonus=0 --set crabDamage=1d6
local Skills = require "talus.rules.skills"
local talus = require "talus"

local logWound = talus.log.writer "The {{attacker}} hits the {{target}} for {{amount}}, leaving {{left}}"

---@param attacker string
---@param target string
---@param damage talus.Cup
---@return talus.Thunk
local function attack(attacker, target, damage)
  return talus.thunk("duel/attack", function(dispatch, getState)
    local fighters = getState().duel.fighters
    local function wound()
      local amount = damage()
      dispatch { type = "duel/wound", target = target, amount = amount }
      logWound(attacker, target, amount, fighters[target].hp)
    end
    return dispatch(Skills.actions.taskCheck({ fighters[attacker].bonus }, wound))
  end)
end

---@param params table
---@return talus.Slice
local function duelSlice(params)
  local heroAttacks = attack("hero", "crab", talus.dice(params.heroDamage))
  local crabAttacks = attack("crab", "hero", talus.dice(params.crabDamage))
  return talus.slice {
    name = "duel",
    initial = {
      fighters = {
        hero = { hp = params.heroHp, bonus = params.heroBonus },
        crab = { hp = params.crabHp, bonus = params.crabBonus },
      },
    },
    on = {
      ["duel/wound"] = function(duel, action)
        local target = duel.fighters[action.target]
        target.hp = math.max(0, target.hp - action.amount)
      end,
    },
    thunks = {
      ["duel/round"] = function(dispatch, getState)
        dispatch(talus.actions.tick())
        local blow = dispatch(heroAttacks)
        if getState().duel.fighters.crab.hp > 0 then dispatch(crabAttacks) end
        return blow
      end,
    },
  }
end

local ROUND = { type = "duel/round" }

return {
  params = { heroHp = 12, heroBonus = 1, heroDamage = "1d6", crabHp = 10, crabBonus = 0, crabDamage = "1d4" },

  setup = function(params) return talus.createStore { slices = { duelSlice(params) } } end,

  trial = function(store, params)
    local state = store:getState()
    local hero, crab = state.duel.fighters.hero, state.duel.fighters.crab
    local firstBlow = store:dispatch(ROUND)
    while hero.hp > 0 and crab.hp > 0 do
      store:dispatch(ROUND)
    end
    return {
      heroWins = hero.hp > 0,
      firstBlowLands = firstBlow.success,
      rounds = state.clock.turn,
      hpLeftIfWon = hero.hp > 0 and hero.hp or nil,
      ending = hero.hp == params.heroHp and "unhurt" or hero.hp > 0 and "wounded" or "slain",
    }
  end,
}
