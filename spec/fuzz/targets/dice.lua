local common = require "spec.fuzz.common"
local talus = require "talus"

local store = talus.createStore { limits = common.LIMITS }
local VARIABLES = { n = 3, z = 0, m = { n = -2 } }

return {
  seeds = {
    "2d6+3",
    "4d6!kh3 - (d100oe * 2)",
    "3d6r<2dl1",
    "d%",
    "4dF",
    "5d10>=8",
    "2d6!!ro1",
    "-(d4-1)*d8",
    "8d6/2",
    "ceil(d6/4-d4/3)",
    "round(d8/d4)",
    "max(1,d4-2)",
    "abs(d6-d6)",
    "{d8,d6,2}kh2",
    "2d{1,1,-2}!",
    "2d6min3ma5",
    "3d6!okh2",
    "2d4!pdl1",
    "5d8cs>=7cs8cf1",
    "(@n)d6+@m.n",
    "d@n kh@z",
    "2d6[a] - d4[b]",
    "2d6 \195\151 3 x 2",
  },
  run = function(text)
    local isRead, cup = common.try(talus.dice, text)
    if not isRead then return end
    local isRolled, total = common.try(store.dispatch, store, function() return cup:roll(VARIABLES).total end)
    common.try(cup.doubled, cup)
    -- The odds of a large pool are refused after ten million steps, which take a minute in this build.
    if not isRolled or #text > 16 or text:find "%d%d[%ddD]" then return end
    local isKnown, odds = common.try(cup.odds, cup, VARIABLES)
    assert(not isKnown or odds.residual > 0 or odds.p[total], "a roll had no chance")
  end,
}
