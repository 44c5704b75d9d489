-- What is the automatic retry worth at each skill bonus? Each metric is the gain, in percentage
-- points, in the chance of 111 or more.
--
--   talus sim content/retry.lua --set fumbleRange=10
local Rolemaster = require "talus.rules.rolemaster"
local talus = require "talus"

local SUCCESS = 111
local BONUSES = { 0, 15, 30, 45, 60, 75, 90 }

---@param bonus integer
---@param autoRetry boolean
---@return string
local function idOf(bonus, autoRetry) return ("%s%02d"):format(autoRetry and "gainAt" or "plain", bonus) end

return {
  params = { fumbleRange = 5 },

  setup = function(params)
    local store = talus.createStore { slices = { Rolemaster.slice } }
    for _, bonus in ipairs(BONUSES) do
      for _, autoRetry in ipairs { false, true } do
        store:dispatch(Rolemaster.actions.createSkill {
          id = idOf(bonus, autoRetry),
          expression = "d100!+" .. bonus,
          fumbleRange = params.fumbleRange,
          autoRetry = autoRetry,
        })
      end
    end
    return store
  end,

  trial = function(store)
    local gains = {}
    for _, bonus in ipairs(BONUSES) do
      -- A reseed is mixed with the trial's seed, so both skills get the same first attempt.
      local function points(autoRetry)
        store:dispatch(talus.actions.reseed(bonus))
        return store:dispatch(Rolemaster.actions.roll(idOf(bonus, autoRetry))).total >= SUCCESS and 100 or 0
      end
      gains[idOf(bonus, true)] = points(true) - points(false)
    end
    return gains
  end,
}
