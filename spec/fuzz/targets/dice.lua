local common = require "spec.fuzz.common"
local talus = require "talus"

local store = talus.createStore { limits = common.LIMITS }

return {
  seeds = { "2d6+3", "4d6!kh3 - (d100oe * 2)", "3d6r<2dl1", "d%", "4dF", "5d10>=8", "2d6!!ro1", "-(d4-1)*d8" },
  run = function(text)
    local isRead, cup = common.try(talus.dice, text)
    if not isRead then return end
    local isRolled, total = common.try(store.dispatch, store, function() return cup:roll().total end)
    -- The odds of a large pool are refused after ten million steps, which take a minute in this build.
    if not isRolled or #text > 16 or text:find "%d%d[%ddD]" then return end
    local isKnown, odds = common.try(cup.odds, cup)
    assert(not isKnown or odds.residual > 0 or odds.p[total], "a roll had no chance")
  end,
}
