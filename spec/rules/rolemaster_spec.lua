local Rolemaster = require "talus.rules.rolemaster"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"

local actions = Rolemaster.actions
local CLIMB = actions.roll "climb"

local function empty() return talus.createStore { slices = { Rolemaster.slice }, history = 5 } end

local function new(changes)
  local store = empty()
  store:dispatch(actions.createSkill { id = "climb", name = "Climbing", expression = "d100!+15", autoRetry = true })
  store:dispatch(actions.updateSkill("climb", changes or {}))
  return store
end

--- It draws exactly these faces: the one after them is still there for the next roll.
local function roll(store, faces, action)
  faces[#faces + 1] = 1
  testing.forceDice(store, faces)
  local result = store:dispatch(action or CLIMB)
  lu.assertEquals({ #result.dice, (store:dispatch(function() return talus.dice "d1000000"() end)) }, { #faces - 1, 1 })
  return result
end

local function refusesSkill(code, path, text, skill)
  skill.id = skill.id or "x"
  lu.assertEquals(support.refuses(new(), actions.createSkill(skill), code, text).path, path)
end

return {
  ["rollTotal rolls the same dice as roll, and has complete odds"] = function()
    local store = empty()
    store:dispatch(actions.createSkill { id = "climb", expression = "d100!+15", autoRetry = true })
    local retries = 0
    for seed = 1, 40 do
      local total, bonus = store:preview(actions.rollTotal "climb", function(_, ...) return ... end, { seed = seed })
      lu.assertEquals(total, store:preview(actions.roll "climb", nil, { seed = seed }).total)
      retries = retries + (bonus and 1 or 0)
    end
    local odds = store:odds(actions.rollTotal "climb", function(_, total) return total >= 111 end)
    lu.assertTrue(odds.isComplete and retries > 5)
    lu.assertAlmostEquals(odds.p[true], Rolemaster.selectors.chance(store:getState(), "climb", 111), 1e-9)
  end,

  ["78 is retried with +5, and the retry stands though it is worse"] = function()
    local store = new()
    lu.assertEquals(roll(store, { 63, 42 }), {
      total = 62,
      breakdown = "63+15=78; retry(+5): 42+15=57; final=62",
      summary = "Climbing: 62 | retry +5",
      badges = { "rs5" },
      dice = {
        { value = 63, sides = 100, sequence = 1, attempt = 1, title = "attempt 1" },
        { value = 42, sides = 100, sequence = 1, attempt = 2, title = "retry attempt" },
      },
    })
    lu.assertEquals(support.texts(store), { "Climbing: 62 | retry +5" })
  end,

  ["96 is retried with +10"] = function()
    local result = roll(new(), { 81, 70 })
    lu.assertEquals({ result.total, result.badges }, { 95, { "rs10" } })
    lu.assertEquals(result.breakdown, "81+15=96; retry(+10): 70+15=85; final=95")
  end,

  ["with the toggle off, as it is by default, there is one attempt"] = function()
    local store = new { autoRetry = false }
    local result = roll(store, { 63 })
    lu.assertEquals({ result.summary, result.breakdown, result.badges }, { "Climbing: 78", "63+15=78", {} })
    lu.assertNil(result.dice[1].attempt)
    store:dispatch(actions.createSkill { id = "swim", expression = "d100!+15" })
    lu.assertEquals(roll(store, { 63 }, actions.roll "swim").summary, "swim: 78")
  end,

  ["the bands end at 77, 90, 91 and 110"] = function()
    local store = new { expression = "d100!+20" }
    for first, bonus in pairs { [76] = false, [77] = 5, [90] = 5, [91] = 10, [110] = 10, [111] = false } do
      lu.assertEquals(Rolemaster.retryBonus(first), bonus or nil)
      lu.assertEquals(roll(store, { first - 20, bonus and 30 or nil }).total, bonus and 50 + bonus or first)
    end
  end,

  ["a retry that lands in a band is not retried"] = function()
    lu.assertEquals(roll(new(), { 63, 70 }).breakdown, "63+15=78; retry(+5): 70+15=85; final=90")
  end,

  ["a chain is finished before the band is judged"] = function()
    lu.assertEquals(roll(new { expression = "d100!" }, { 97, 40 }).breakdown, "97+40=137")
    local result = roll(new { expression = "d100!-50" }, { 97, 40, 96, 2 })
    lu.assertEquals(result.breakdown, "97+40-50=87; retry(+5): 96+2-50=48; final=53")
    local marks = {}
    for i, die in ipairs(result.dice) do
      marks[i] = die.attempt .. "." .. die.sequence
    end
    lu.assertEquals(marks, { "1.1", "1.2", "2.1", "2.2" })
    lu.assertEquals(roll(new { expression = "d100!+100" }, { 2, 10, 50 }).badges, { "rs10", "rf" })
  end,

  ["a breakdown shows each die and the modifier"] = function()
    for expected, case in pairs {
      ["63-5=58"] = { "d100! - 5", 63 },
      ["63=63"] = { "1D100!", 63 },
      ["97+40+15=152"] = { "d100!+15", 97, 40 },
      ["3-97-40+15=-119"] = { "d100!+15", 3, 97, 40 },
      ["3-50+10=-37"] = { "15 + d%! - 5", 3, 50 },
      ["7+2+4=13"] = { "2d10+4", 7, 2 },
      ["97=97"] = { "d100", 97 },
    } do
      local expression = table.remove(case, 1)
      lu.assertEquals(roll(new { expression = expression, autoRetry = false }, case).breakdown, expected)
    end
  end,

  ["only an attempt's first die earns a badge"] = function()
    local store = new { expression = "d100!", fumbleRange = 10, autoRetry = false }
    lu.assertEquals({ roll(store, { 10, 66 }).badges, roll(store, { 11 }).badges }, { { "rf" }, {} })
    lu.assertEquals({ roll(store, { 66 }).badges, roll(store, { 100, 3 }).badges }, { { "r66" }, { "r100" } })
    lu.assertEquals(roll(new(), { 66, 100, 9 }).badges, { "rs5", "r66", "r100" })
    lu.assertEquals(roll(new { fumbleRange = 0 }, { 1 }).breakdown, "1+15=16")
  end,

  ["a custom roll is never retried"] = function()
    local result = roll(new(), { 63 }, actions.customRoll "d100!+15")
    lu.assertEquals({ result.total, result.badges }, { 78, {} })
    support.refuses(new(), actions.customRoll("d10", 5), "invalid_fumble_range", "open-ended")
  end,

  ["the toggle, cards and badges survive a save; a card has no dice"] = function()
    local store, restored = new(), empty()
    local result = roll(store, { 63, 42 })
    restored:restore(store:save())
    local entry = restored:messages()[1]
    lu.assertEquals(Rolemaster.card(entry), { summary = "Climbing: 62 | retry +5", badges = { "rs5" } })
    lu.assertEquals(Rolemaster.detail(entry), result)
    lu.assertEquals(roll(restored, { 81, 70 }).total, 95)
    restored:dispatch(talus.log.actions.add "Night falls")
    lu.assertNil(Rolemaster.card(restored:messages()[3]))
  end,

  ["a save with no autoRetry loads with it off"] = function()
    local skills = { climb = { id = "climb", name = "Climbing", expression = "d100!+15" } }
    local store = empty()
    store:restore(talus.createStore({ slices = { { name = "rolemaster", initial = { skills = skills } } } }):save())
    lu.assertEquals({ store:getState().rolemaster.skills.climb.autoRetry, roll(store, { 63 }).total }, { false, 78 })
  end,

  ["retry lifts the chance of 111 at +15 from 5% to 9.4%"] = function()
    lu.assertAlmostEquals(Rolemaster.selectors.chance(new({ autoRetry = false }):getState(), "climb", 111), 0.05, 1e-12)
    lu.assertAlmostEquals(Rolemaster.selectors.chance(new():getState(), "climb", 111), 0.094, 1e-12)
    local function succeeds(_, result) return result.total >= 111 end
    testing.assertOdds(new { autoRetry = false }, CLIMB, succeeds, 0.05, { tolerance = 1e-3, within = 1e-3 })
    testing.assertOdds(new(), CLIMB, succeeds, 0.094, { tolerance = 5e-3, within = 5e-3 })
  end,

  ["retry on anything but an open-ended roll is refused, never cleared"] = function()
    for _, expression in ipairs { "d10", "2d10+4", "d100", "d100+15", "2d100!", "d100!+d6", "d10!", "5-d100!", "d100!!" } do
      refusesSkill(
        "invalid_rolemaster_retry",
        "skill.autoRetry",
        expression,
        { expression = expression, autoRetry = true }
      )
      support.refuses(
        new(),
        actions.updateSkill("climb", { expression = expression }),
        "invalid_rolemaster_retry",
        "clear it"
      )
    end
  end,

  ["an invalid skill is refused with its path"] = function()
    refusesSkill("invalid_fumble_range", "skill.fumbleRange", "open-ended", { expression = "d10", fumbleRange = 5 })
    for _, range in ipairs { -1, 96, 2.5, "5" } do
      refusesSkill(
        "invalid_fumble_range",
        "skill.fumbleRange",
        "0 to 95",
        { expression = "d100!", fumbleRange = range }
      )
    end
    refusesSkill(
      "invalid_rolemaster_retry",
      "skill.autoRetry",
      "true or false",
      { expression = "d100!", autoRetry = 1 }
    )
    refusesSkill("invalid_expression", "skill.expression", "d100!+", { expression = "d100!+" })
    refusesSkill("invalid_skill", "skill.expression", "is missing", {})
    refusesSkill("invalid_skill", "skill.autoretry", '"autoRetry"?', { expression = "d100!", autoretry = true })
    refusesSkill("invalid_skill", "skill.id", "already", { id = "climb", expression = "d10" })
    support.refuses(new(), actions.updateSkill("climb", { fumblerange = talus.null }), "invalid_skill", "fumbleRange")
    support.refuses(new(), actions.roll "clim", "invalid_skill", 'did you mean "climb"?')
    support.refuses(new(), actions.updateSkill("climb", { id = "x" }), "invalid_skill", "can't change")
  end,

  ["skills are labelled, listed and deleted"] = function()
    local store = new()
    local state, label = store:getState(), Rolemaster.selectors.skillLabel
    store:dispatch(actions.createSkill { id = "bite", expression = "2d10+4" })
    lu.assertEquals(label(state, "climb"), "Open-ended percentile: d100!+15, fumble <= 5, auto retry")
    lu.assertEquals(label(state, "bite"), "Roll: 2d10+4")
    store:dispatch(actions.deleteSkill "climb")
    lu.assertEquals(
      Rolemaster.selectors.skills(state),
      { { id = "bite", name = "bite", expression = "2d10+4", autoRetry = false } }
    )
  end,

  ["the form offers fumble and retry only while the expression is open-ended"] = function()
    local store = new { fumbleRange = 3 }
    local form = Rolemaster.skillForm(store:getState().rolemaster.skills.climb)
    lu.assertEquals({ #form.fields, form.fields[3].value, form.fields[4].value, form.isValid }, { 4, 3, true, true })
    support.contains(form.fields[4].help, "77-90 with +5, and 91-110 with +10")
    form.draft.expression = "2d10"
    form = Rolemaster.skillForm(form.draft)
    lu.assertEquals({ #form.fields, form.draft }, { 2, { id = "climb", name = "Climbing", expression = "2d10" } })
    store:dispatch(actions.updateSkill("climb", form.changes))
    lu.assertEquals(Rolemaster.selectors.skillLabel(store:getState(), "climb"), "Roll: 2d10")
    store:dispatch(actions.updateSkill("climb", Rolemaster.skillForm({ expression = "d6" }).changes))
    lu.assertEquals(store:getState().rolemaster.skills.climb.name, "climb")
    form = Rolemaster.skillForm { expression = "d100!", fumbleRange = 99 }
    lu.assertFalse(form.isValid)
    support.contains(form.fields[3].error, "0 to 95")
  end,

  ["property: a roll's total follows from its dice"] = function()
    for modifier = -40, 100, 20 do
      local store = new { expression = ("d100!%+d"):format(modifier) }
      for _ = 1, 200 do
        local result, sums, signs = store:dispatch(CLIMB), {}, {}
        for _, die in ipairs(result.dice) do
          local which = die.attempt or 1
          sums[which] = (sums[which] or modifier) + (signs[which] or 1) * die.value
          signs[which] = signs[which] or die.value <= 5 and -1 or 1
        end
        local bonus = sums[1] > 76 and sums[1] < 111 and (sums[1] > 90 and 10 or 5)
        lu.assertEquals({ result.total, #sums }, bonus and { sums[2] + bonus, 2 } or { sums[1], 1 })
      end
    end
  end,
}
