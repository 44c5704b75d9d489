local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local function odds(notation) return talus.dice(notation):odds() end

local function randomTerm(random)
  local sides = random.pick { "3", "4", "F" }
  local term = random.int(1, 3) .. "d" .. sides
  for _ = 1, random.int(0, 3) do
    term = term
      .. random.pick { "kh", "kl2", "dh", "dl", "kh2", "!", "!!", "r1", "ro<=1", "!=1", "r1r3", "ro1ro3", "!1!3" }
  end
  return term .. random.pick { "", "", "cs>=1", "cs<3" }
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
    while tried < 120 do
      local notation = random.chance(0.2) and randomTerm(random) .. random.pick { "*", "-", "+2*-" } .. "d3"
        or randomTerm(random)
      local isLegal, cup = pcall(talus.dice, notation)
      if isLegal then
        local computed = cup:odds()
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
    lu.assertEquals(odds "0d6+2", { p = { [2] = 1 }, values = { 2 }, mean = 2, residual = 0 })
    lu.assertEquals({ odds("4d6r1kh3").residual, odds("d2*1000000000000+d2").values[3] }, { 0, 2000000000001 })
    lu.assertAlmostEquals(odds("d6!").mean, 4.2, 1e-12)
    lu.assertAlmostEquals(odds("100d6").p[100] * 6 ^ 100, 1, 1e-12)
    lu.assertAlmostEquals(odds("10000d6kh3").p[18], 1, 1e-12)
  end,

  ["what would take too long is refused"] = function()
    for _, notation in ipairs {
      "10000d1000000",
      "1000d1000kh500",
      "d1000!>=2",
      "d1000000*d1000000",
      "d6" .. ("!r1"):rep(300),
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
