local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local function odds(notation) return talus.dice(notation):odds() end

local SUFFIXES = {}
for suffix in ("kh kl2 dh dl kh2 ! !! r1 ro<=1 !=1 r1r3 ro1ro3 !1!3 !o !o>=1 !p !p1 min2 ma2"):gmatch "%S+" do
  SUFFIXES[#SUFFIXES + 1] = suffix
end

local function randomTerm(random)
  local sides = random.pick { "3", "4", "F", "{1,1,3}", "{-2,0,4}" }
  local term = random.int(1, 3) .. "d" .. sides
  for _ = 1, random.int(0, 3) do
    term = term .. random.pick(SUFFIXES)
  end
  return term .. random.pick { "", "", "", "cs>=1", "cs<3", "cs>=2cf1", "cs>0cs3" }
end

local FORMS = { "%s", "%s", "%s", "%s*d3", "%s-d3[a]", "%s+2*-d3", "%s/2", "7/max(1,%s)", "abs(%s-3)", "min(%s,d4,3)" }
for form in ("ceil(%s/d3) round(%s/4-d2/3) {%s,d4}kh1 {d3,%s,d3}dl1dh1 {%s,2} floor({%s/2,d3}kl1)"):gmatch "%S+" do
  FORMS[#FORMS + 1] = form
end

return {
  ["they agree with an independent library's"] = function()
    local cases = talus.json.decode(shell.read "spec/fixtures/dice-odds.json")
    lu.assertEquals(#cases, 12)
    for _, case in ipairs(cases) do
      local found = odds(case.notation)
      lu.assertAlmostEquals(found.mean, case.mean, 1e-8, case.notation)
      for _, share in ipairs(case.p) do
        lu.assertAlmostEquals(found.p[share[1]] or 0, share[2], 1e-8, case.notation)
      end
    end
  end,

  ["those of random notation agree with rolling it every way"] = function()
    local random, store, tried = talus.generator "notation", talus.createStore(), 0
    while tried < 240 do
      local notation = random.pick(FORMS):format(randomTerm(random))
      local isLegal, cup = pcall(talus.dice, notation)
      local isKnown, computed = pcall(isLegal and cup.odds, cup)
      lu.assertTrue(isKnown or not isLegal or computed.code == "limit_exceeded", notation)
      if isKnown then
        local listed = store:odds(function() return cup:roll().total end, nil, { tolerance = 1e-5, maxRuns = 2000 })
        local sum = computed.residual
        for _, value in ipairs(computed.values) do
          local surplus = computed.p[value] - (listed.p[value] or 0)
          lu.assertTrue(surplus > -1e-12 and surplus < listed.residual + 1e-12, notation .. " at " .. value)
          sum = sum + computed.p[value]
        end
        lu.assertAlmostEquals(sum, 1, 1e-12, notation)
        lu.assertTrue(computed.residual < 1e-11, notation)
        tried = tried + 1
      end
    end
  end,

  ["only endless dice have a residual"] = function()
    lu.assertEquals(odds "0d6+2", { p = { [2] = 1 }, values = { 2 }, mean = 2, residual = 0, isComplete = true })
    lu.assertEquals({ odds("4d6r1kh3").residual, odds("d2*1000000000000+d2").values[3] }, { 0, 2000000000001 })
    lu.assertAlmostEquals(odds("d6!").mean, 4.2, 1e-12)
    lu.assertAlmostEquals(odds("100d6").p[100] * 6 ^ 100, 1, 1e-12)
    lu.assertAlmostEquals(odds("10000d6kh3").p[18], 1, 1e-12)
  end,

  ["the means of the forms that other rollers have are an independent library's"] = function()
    for notation, mean in pairs {
      ["8d6/2"] = 55 / 4,
      ["ceil(3d6/4)"] = 3,
      ["max(1,1d4-2)"] = 5 / 4,
      ["{1d8,1d6}kh1"] = 251 / 48,
      ["2d{1,1,2}"] = 8 / 3,
      ["2d6min3"] = 8,
      ["1d6!o"] = 49 / 12,
      ["5d10cs>=8cf1"] = 1,
    } do
      lu.assertAlmostEquals(odds(notation).mean, mean, 1e-12, notation)
    end
  end,

  ["large pools that keep many dice have the means of their order statistics"] = function()
    local lowest = 0
    for face = 1, 20 do
      lowest = lowest + (face / 20) ^ 100
    end
    lu.assertAlmostEquals(odds("100d20dl1").mean, 1050 - lowest, 1e-8)
    lu.assertAlmostEquals(odds("100d100kh50").mean + odds("100d100kl50").mean, 5050, 1e-7)
  end,

  ["within a rounding function, arithmetic is that of fractions"] = function()
    local random = talus.generator "fractions"
    -- Returns the text, and its value as a fraction.
    local function expression(depth)
      local number = random.int(1, 9)
      if depth == 0 then return tostring(number), number, 1 end
      local left, a, b = expression(depth - 1)
      local right, c, d = expression(random.int(0, depth - 1))
      local sign = random.pick { "+", "-", "*", c == 0 and "+" or "/", "max" }
      local text = (sign == "max" and "max(%s,%s)" or "(%s" .. sign .. "%s)"):format(left, right)
      if sign == "/" then return text, a * d * (c < 0 and -1 or 1), b * math.abs(c) end
      return text,
        ({ ["+"] = a * d + c * b, ["-"] = a * d - c * b, ["*"] = a * c, max = math.max(a * d, c * b) })[sign],
        b * d
    end
    for _ = 1, 300 do
      local text, a, b = expression(3)
      for name, value in pairs {
        floor = math.floor(a / b),
        ceil = math.ceil(a / b),
        round = math.floor((2 * a + b) / (2 * b)),
      } do
        lu.assertEquals(odds(("%s(%s)"):format(name, text)).values, { value }, name .. text)
      end
    end
    lu.assertEquals({ odds("-7/2").values, odds("1/2+1/2").values }, { { -4 }, { 0 } })
  end,

  ["variables are checked as if they had been written"] = function()
    local cup = talus.dice "(@level)d@die kh@keep + @who.might / @level"
    local function with(level) return { level = level, die = 6, keep = 2, who = { might = -3 } } end
    lu.assertEquals(cup:odds(with(3)), odds "3d6kh2-1")
    lu.assertEquals(cup:odds(with(2)), odds "2d6kh2-2")
    for words, values in pairs {
      ["column 2: no value is given for @level"] = with(nil),
      ["column 2: @level must be a whole number"] = with(1.5),
      ["column 15: it keeps more dice"] = with(1),
    } do
      support.raises("invalid_notation", words, cup.odds, cup, values)
    end
    support.raises("invalid_notation", "column 3: it divides by zero", cup.odds, talus.dice "d6/@n", { n = 0 })
    support.raises("invalid_notation", "column 6: every face", cup.odds, talus.dice "d(@n)!", { n = 1 })
    support.raises("invalid_notation", "zero, at column 3", odds, "d6/(7-d6!)")
  end,

  ["a program's variables are its paths"] = function()
    local store = talus.createStore()
    store:dispatch(talus.world.actions.spawn { id = "ada", level = 3 })
    local function meanOf(roll)
      local program = talus.dsl.effects { { adjustCurrency = { amount = { roll = roll } } } }
      local run = talus.dsl.actions.run(program, { actor = "ada", might = 2, text = "d4+@might" })
      return store:odds(run, function(state) return state.world.purse end).mean
    end
    lu.assertEquals({ meanOf "(@actor.level)d6 + @might", meanOf { ref = "text" } }, { 12.5, 4.5 })
    lu.assertErrorMsgContains("mihgt", meanOf, "d6 + @mihgt")
  end,

  ["a roll has a total for each label, and marks the rolls that a group drops"] = function()
    local store = talus.createStore()
    require("talus.testing").forceDice(store, { 3, 4, 2, 1, 5, 5 })
    local roll = store:dispatch(
      function() return talus.dice("2d6[fire]/2 + d4 [cold] - d4[fire] + {d8,d6}kh"):roll() end
    )
    lu.assertEquals({ roll.total, roll.labels, #roll.dice }, { 9, { fire = 2, cold = 2 }, 6 })
    lu.assertEquals(roll.text, "2d6 [3, 4] [fire] / 2 + d4 [2] [cold] - d4 [1] [fire] + {d8 [5],d6 [(5)]}kh = 9")
  end,

  ["a doubled cup rolls each term twice, and its modifiers once"] = function()
    for notation, doubled in pairs {
      ["2d6+d4[cold]+3"] = "4d6+2d4[cold]+3",
      ["2*2d20kh1cs20 - 1"] = "2*(2d20kh1cs20+2d20kh1cs20) - 1",
      ["(@n)d{1,2}+@n"] = "((@n)d{1,2}+(@n)d{1,2})+@n",
    } do
      lu.assertEquals(tostring(talus.dice(notation):doubled()), doubled)
    end
  end,

  ["talus odds charts several together, and draws them"] = function()
    local page = shell.tmpname()
    local out = shell.runTalus(("odds d4 '2d3[<b>]' --report %s"):format(page)).out
    support.contains(out, "d4: mean 2.5, standard deviation 1.118\n2d3[<b>]: mean 4,")
    lu.assertStrMatches(out:match "\n +5 [^\n]*", "\n +5 +22.22%% +33.33%% .*")
    support.contains(shell.read(page), "2d3[&lt;b&gt;]")
    os.remove(page)
    lu.assertEquals(select(2, shell.runTalus("odds d4 d6 --format json").out:gsub("\n", "")), 2)
    support.contains(shell.runTalus("odds 2d6 + 3").out, "2d6 + 3: mean 10,")
    support.contains(shell.runTalus("odds d4 2d6kh3").err, '"2d6kh3" at column 4')
  end,

  ["what would take too long is refused"] = function()
    for _, notation in ipairs {
      "10000d1000000",
      "1000d1000kh500",
      "d1000!>=2",
      "d1000000*d1000000",
    } do
      support.raises("limit_exceeded", "steps", odds, notation)
    end
  end,

  ["talus odds charts them"] = function()
    support.contains(shell.runTalus("odds 2d6").out, "    7   16.67%    58.33%  " .. ("█"):rep(40) .. "\n")
    support.contains(shell.runTalus("odds 'd6!'").out, " or more")
    lu.assertTrue(select(2, shell.runTalus("odds 100d100").out:gsub("\n", "")) <= 65)
    lu.assertEquals(talus.json.decode(shell.runTalus("odds d2 --format json").out).p, { { 1, 0.5 }, { 2, 0.5 } })
    lu.assertEquals({ shell.runTalus("odds 2d").code, shell.runTalus("odds 10000d1000000").code }, { 1, 1 })
  end,

  ["a mean or a chance that is round on paper is round"] = function()
    local store = talus.createStore()
    for count = 1, 30 do
      for _, sides in ipairs { 3, 6, 10, 20 } do
        lu.assertEquals(odds(count .. "d" .. sides).mean, count * (sides + 1) / 2)
      end
      lu.assertEquals(odds(count .. "dF").mean, 0)
    end
    local cup = talus.dice "5d6"
    lu.assertEquals(store:odds(function() return cup:roll().total end).mean, 17.5)
    lu.assertEquals(store:odds(function() return cup:roll().total > 17 end).p, { [true] = 0.5, [false] = 0.5 })
  end,

  ["a term that is too deep says so, and does not blame its steps"] = function()
    lu.assertAlmostEquals(odds("d6" .. ("ro1"):rep(199)).mean, 4, 1e-12)
    for _, notation in ipairs { "d6" .. ("ro1"):rep(200), "d6" .. ("!r1"):rep(300), "3d6" .. ("ro1"):rep(200) .. "kh1" } do
      support.raises("limit_exceeded", "more than 200 levels deep; use fewer suffixes", odds, notation)
    end
  end,

  ["suffixes of one kind in a row act as one"] = function()
    for joined, single in pairs {
      r1r2 = "r<=2",
      r2r1 = "r<=2",
      ro1ro2 = "ro<=2",
      ["!5!6"] = "!>=5",
      ["!!6!!5"] = "!!>=5",
    } do
      lu.assertEquals(odds("2d6" .. joined), odds("2d6" .. single), joined)
    end
    lu.assertEquals(odds("1d6r1r3").p, { [2] = 0.25, [4] = 0.25, [5] = 0.25, [6] = 0.25 })
    lu.assertAlmostEquals(odds("1d6ro1ro3").p[1], 2 / 36, 1e-15)
    lu.assertAlmostEquals(odds("1d6ro1ro1").p[1], 1 / 216, 1e-15)
    support.raises("invalid_notation", "reroll for ever", talus.dice, "1d3r1r3r2")
    local odd = "1d200"
    for face = 1, 127, 2 do
      odd = odd .. "r" .. face
    end
    lu.assertEquals(#odds(odd).values, 200 - 64)
    support.raises("invalid_notation", "at most 64 matches", talus.dice, odd .. "r199")
  end,
}
