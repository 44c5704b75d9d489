local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

--- Rolls with these faces, and checks that exactly they were drawn.
local function roll(notation, faces)
  local store, cup = talus.createStore(), talus.dice(notation)
  lu.forceDice(store, faces)
  local total = store:dispatch(function() return cup() end)
  lu.assertEquals(store:draws(), #faces, notation)
  lu.forceDice(store, faces)
  local result = store:dispatch(function() return cup:roll() end)
  lu.assertEquals(result.total, total, notation)
  return result
end

local TOTALS = {
  { "1d20", { 17 }, 17 },
  { "D20", { 20 }, 20 },
  { "d%", { 100 }, 100 },
  { "4dF", { -1, 0, 1, 1 }, 1 },
  { "0d6+2", {}, 2 },
  { "7", {}, 7 },
  { " 2d6 +\t3 ", { 4, 5 }, 12 },
  { "1d8+1d4-1", { 8, 2 }, 9 },
  { "1d6 + -1", { 4 }, 3 },
  { "10-1d4-1d6", { 2, 6 }, 2 },
  { "-1d4*2+1", { 3 }, -5 },
  { "2+3*d6", { 4 }, 14 },
  { "(2d6+1)*10", { 1, 2 }, 40 },
  { "4d6kh3", { 6, 1, 3, 3 }, 12 },
  { "2d20kh", { 4, 15 }, 15 },
  { "2d20KL1", { 4, 15 }, 4 },
  { "5d10k3", { 1, 9, 2, 8, 7 }, 24 },
  { "4d6dl1", { 2, 2, 5, 6 }, 13 },
  { "4d6dh", { 2, 2, 5, 6 }, 9 },
  { "5d6dl1dh1", { 3, 1, 6, 4, 5 }, 12 },
  { "3dFkl2", { 1, -1, 0 }, -1 },
  { "2d6kh0", { 3, 4 }, 0 },
  { "2d6!", { 6, 2, 6, 1 }, 15 },
  { "2d6!>=5", { 5, 4, 3 }, 12 },
  { "1d6!-1", { 1 }, 0 },
  { "1d6!kh3", { 6, 2 }, 8 },
  { "1d6!dl3", { 6, 2 }, 0 },
  { "2d6!!kh1", { 6, 5, 6, 1 }, 13 },
  { "2d4kh1!", { 4, 2, 3 }, 7 },
  { "2d4!kh1", { 4, 2, 3 }, 4 },
  { "2d6r1", { 1, 3, 1, 5 }, 8 },
  { "1d6r1r3", { 3, 1, 3, 5 }, 5 },
  { "1d6!4!6", { 6, 4, 6, 1 }, 17 },
  { "2d6ro<=2", { 2, 3, 1 }, 4 },
  { "2d6r<2", { 2, 2 }, 4 },
  { "1d6r>5", { 6, 5 }, 5 },
  { "1d1ro1", { 1, 1 }, 1 },
  { "2dFr=-1", { -1, 0, 1 }, 1 },
  { "4d10cs>=8", { 8, 7, 10, 1 }, 2 },
  { "2d10! cs > 8", { 10, 8, 9 }, 2 },
  { "3d6cs6+1", { 6, 6, 5 }, 3 },
  { "d100oe", { 6 }, 6 },
  { "d100oe", { 95 }, 95 },
  { "d100oe+15", { 96, 100, 2 }, 213 },
  { "d100oe", { 3, 97, 40 }, -134 },
  { "d100oe", { 5, 1 }, 4 },
  { "d%oe<=3", { 4 }, 4 },
  { "d100oe<=0", { 1 }, 1 },
}

local REFUSALS = {
  { "", 1, "expected dice or a number" },
  { "2d", 3, "number of sides" },
  { "2d6+", 5, "expected dice or a number" },
  { "2d6 3", 5, "expected +" },
  { "2d6\0", 4, "expected +" },
  { "(2d6", 5, "closing bracket" },
  { "2d6)", 4, "expected +" },
  { "1.5d6", 2, "whole numbers" },
  { "d0", 2, "at least one side" },
  { "d1!", 3, "explode for ever" },
  { "2d6!!>0", 4, "explode for ever" },
  { "2d6r<=6", 4, "reroll for ever" },
  { "2d6r", 5, "a face or a comparison" },
  { "2d6kh3", 4, "keeps more dice" },
  { "4d6kh2dl3", 7, "drops more dice" },
  { "4d6d1", 4, "dl or dh" },
  { "10001d6", 1, "10,000 dice" },
  { "5000d6+5001d6", 8, "10,000 dice" },
  { "d1000001", 2, "1,000,000 sides" },
  { "9007199254740993", 1, "2^53" },
  { "d1000000*d1000000*d1000000", 18, "2^53" },
  { "9007199254740992+d2", 17, "2^53" },
  { "3d6<=12", 4, "use cs" },
  { "d20oe", 4, "percentile" },
  { "d100oe<=96", 7, "fumble range" },
  { "4d6cs6kh1", 7, "cs comes last" },
  { "2d6/0", 4, "divides by zero" },
  { "2d6 \195\151 2/(d3-2)", 8, "could divide by zero" },
  { "1d10x10", 5, "* to multiply" },
  { "d{2,2}!", 7, "explode for ever" },
  { "d{1,3}r1r3", 9, "reroll for ever" },
  { "d6!p>=1", 3, "explode for ever" },
  { "d{}", 3, "expected a face" },
  { "(d4)d6", 5, "a variable goes before d" },
  { "d(d4)", 2, "dice can't stand here" },
  { "(1-2)d6", 1, "fewer than no dice" },
  { "{4d6}kh3", 6, "only one" },
  { "{d8,d6}kh3", 8, "keeps more" },
  { "max(2d6)", 1, "two rolls or more" },
  { "5d10cf1", 5, "follows cs" },
  { "ceil(d6/d4+1)", 11, "must come last" },
  { "ceil(d6[a]/2+1)", 8, "label a fraction" },
  { "d6[a]*2[b]", 8, "only one label" },
  { "d6[fire", 3, "square brackets" },
  { "d6+@", 5, "name of a variable" },
  { "{" .. ("1,"):rep(32) .. "1}", 66, "at most 32 rolls" },
  { "2d6 \226\136\146 1", 5, "not ASCII" },
  { ("("):rep(101) .. "1" .. (")"):rep(101), 101, "100 deep" },
}

local function draws(random, high)
  local faces = {}
  for i = 1, 8 do
    faces[i] = random.int(1, high)
  end
  return faces
end

--- Keep and drop as the manual words them, by sorting.
local function modelSelect(faces, suffix, count)
  local sorted = talus.toTable(faces)
  table.sort(sorted)
  local ranges =
    { kh = { #faces - count + 1, #faces }, kl = { 1, count }, dh = { 1, #faces - count }, dl = { count + 1, #faces } }
  local total = 0
  for i = ranges[suffix][1], ranges[suffix][2] do
    total = total + sorted[i]
  end
  return total
end

return {
  ["each form of notation totals as the manual says"] = function()
    for _, case in ipairs(TOTALS) do
      lu.assertEquals(roll(case[1], case[2]).total, case[3], case[1])
    end
  end,

  ["bad notation is refused with its column and reason"] = function()
    for _, case in ipairs(REFUSALS) do
      local err = support.raises("invalid_notation", case[3], talus.dice, case[1])
      lu.assertEquals(err.column, case[2], case[1])
      support.contains(err.message, "column " .. case[2])
    end
    support.raises("invalid_argument", "must be a string", talus.dice, 6)
  end,

  ["notation at each limit is accepted"] = function()
    local generator = talus.generator(1)
    lu.assertEquals(generator.dice "10000d1"(), 10000)
    lu.assertEquals(generator.dice "0d1000000+9007199254740992"(), 2 ^ 53)
    lu.assertEquals(generator.dice(("1+1*("):rep(100) .. "1+1*1" .. (")"):rep(100))(), 102)
  end,

  ["an explosion past 2^53 raises"] = function()
    support.raises("limit_exceeded", "2^53", roll, "d2!*4503599627370496", { 2, 1 })
  end,

  ["a roll lists its dice as drawn, and reads well"] = function()
    local result = roll("3d6kh2+d4r1 -1", { 3, 6, 3, 1, 2 })
    lu.assertEquals(result.text, "3d6kh2 [3, 6, (3)] + d4r1 [(1), 2] - 1 = 10")
    lu.assertEquals(result.dice, {
      { sides = 6, value = 3, dropped = false },
      { sides = 6, value = 6, dropped = false },
      { sides = 6, value = 3, dropped = true },
      { sides = 4, value = 1, dropped = true },
      { sides = 4, value = 2, dropped = false },
    })
    result = roll("d100oe", { 3, 40 })
    lu.assertEquals(
      { result.text, result.dice[2].value, result.dice[2].subtracted },
      { "d100oe [3, -40] = -37", 40, true }
    )
    lu.assertEquals(roll("1d6!!", { 6, 2 }).dice, { { sides = 6, value = 8, dropped = false } })
    lu.assertEquals(tostring(talus.dice "2d6"), "2d6")
  end,

  ["keeping and dropping agree with sorting"] = function()
    local random = talus.generator "keep"
    for _ = 1, 300 do
      local faces, sides = {}, random.pick { 2, 6, 1000 }
      for i = 1, random.int(1, 12) do
        faces[i] = random.int(1, sides)
      end
      local suffix, count = random.pick { "kh", "kl", "dh", "dl" }, random.int(0, #faces)
      local notation = ("%dd%d%s%d"):format(#faces, sides, suffix, count)
      lu.assertEquals(roll(notation, faces).total, modelSelect(faces, suffix, count), notation)
    end
  end,

  ["any jumble of notation is rolled or refused"] = function()
    local random, rolled = talus.generator "jumble", 0
    local pieces = {
      "d",
      "d6",
      "2d4",
      "3",
      "0",
      "%",
      "F",
      "kh",
      "dl",
      "!",
      "!!",
      "r",
      "ro",
      "cs",
      "oe",
      "d100",
      "<",
      ">=",
      "+",
      "-",
      "*",
      "(",
      ")",
      " ",
    }
    for _ = 1, 20000 do
      local text = ""
      for _ = 1, random.int(1, 6) do
        text = text .. random.pick(pieces)
      end
      local ok, cup = pcall(random.dice, text)
      if ok then
        local result = cup:roll()
        lu.assertEquals(tonumber(result.text:match "= (%S+)$"), result.total)
        rolled = rolled + 1
      else
        lu.assertTrue(cup.column >= 1 and cup.column <= #text + 1, text)
      end
    end
    lu.assertTrue(rolled > 500)
  end,

  ["sampled means agree with the arithmetic"] = function()
    -- The mean, and a bound on the standard deviation.
    local cases = {
      ["2d20kh1"] = { 13.825, 5 },
      ["4d6kh3"] = { 15869 / 1296, 3 },
      ["2d6!"] = { 8.4, 5 },
      ["2d6ro<=2"] = { 25 / 3, 3 },
      ["10d10cs>=8"] = { 3, 2 },
      ["4dF"] = { 0, 2 },
      d100oe = { 50.5, 50 },
    }
    for notation, case in pairs(cases) do
      local cup, sum = talus.generator(notation).dice(notation), 0
      for _ = 1, 40000 do
        sum = sum + cup()
      end
      lu.assertAlmostEquals(sum / 40000, case[1], 4 * case[2] / 200, notation)
    end
  end,

  ["the sequences are frozen"] = function()
    -- These three also follow from the published xoshiro256** and SplitMix64.
    lu.assertEquals(draws(talus.generator(1), 100), { 58, 23, 1, 84, 72, 63, 87, 30 })
    lu.assertEquals(draws(talus.generator(2 ^ 53), 6), { 4, 6, 2, 5, 5, 2, 2, 3 })
    lu.assertEquals(talus.generator(0).int(0, 2 ^ 32 - 1), 0xcb75f2b4)

    lu.assertEquals(draws(talus.generator "brine", 100), { 90, 41, 2, 63, 100, 63, 37, 11 })
    talus.createStore():dispatch(function()
      lu.assertEquals(draws(talus.random.stream "map", 100), { 50, 16, 6, 92, 94, 36, 7, 28 })
      lu.assertEquals({ talus.dice "d100"(), talus.dice "2d100"() }, { 58, 23 + 1 })
    end)
    local random, rest = talus.generator(1), {}
    lu.assertEquals(random.shuffle { 1, 2, 3, 4, 5, 6 }, { 4, 6, 5, 1, 3, 2 })
    for i = 1, 12 do
      rest[i] = i <= 6 and tostring(random.chance(0.5))
        or random.weighted({ { 1, weight = 1 }, { 2, weight = 2.5 }, { 3, weight = 3 } })[1]
    end
    lu.assertEquals(table.concat(rest, " "), "true true true false false false 3 3 3 3 3 1")
  end,

  ["rolling outside a dispatch raises"] = function()
    local cup = talus.dice "0d6"
    support.raises("not_allowed", "in a thunk", cup)
    support.raises("not_allowed", "in a thunk", cup.roll, cup)
    support.raises("invalid_argument", "colon", cup.roll)
  end,
}
