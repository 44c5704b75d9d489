local Challenge = require "talus.rules.challenge"
local challenge = require "spec.support.challenge"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local new = challenge.new

--- It has that status and reason, costs nothing and draws nothing.
local function free(game, approach, status, reason)
  local result = testing.assertUnchanged(game.store, game.resolve(approach))
  lu.assertEquals({ result.status, result.timeSpent, result.energySpent, result.reason }, { status, 0, 0, reason })
  return result
end

local function outcomeOf(_, result) return result.outcome end

local function counts(odds)
  return { odds.success, odds.costlySuccess, odds.setback, odds.complication, odds.tie, odds.total }
end

return {
  ["check: every score from 0 to 30, and every roll"] = function()
    -- For the rolls from 3: S and F are critical. Past 16 nothing changes.
    local rows =
      { [3] = "SSffffffffFFFFFF", [4] = "SSfffffffffFFFFF", [5] = "SSsfffffffffFFFF", [6] = "SSssfffffffffFFF" }
    for score = 7, 14 do
      rows[score] = "SS" .. ("s"):rep(score - 4) .. ("f"):rep(16 - score) .. "FF"
    end
    rows[15], rows[16] = "SSSssssssssssfFF", "SSSSssssssssssfF"
    local MEANING = { S = { true, "success" }, s = { true }, f = { false }, F = { false, "failure" }, [""] = { false } }
    for score = 0, 30 do
      for roll = 3, 18 do
        local meaning = MEANING[(rows[math.min(score, 16)] or ""):sub(roll - 2, roll - 2)]
        lu.assertEquals(
          Challenge.check(score, roll),
          { blocked = score < 3, success = meaning[1], critical = meaning[2], margin = score - roll }
        )
      end
    end
    support.raises("RpgError", "roll must be", Challenge.check, 10, 19)
    support.raises("RpgError", "score must be", Challenge.check, 10.5, 9)
  end,

  ["training: every row of the table"] = function()
    for points, bonus in pairs { 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, [20] = 6, [10000] = 2501 } do
      local game = new(function(_, _, ada) ada.skills[1].points = points end)
      lu.assertEquals(game.read("skillScore", "ada", "lockwork"), 11 + bonus)
    end
  end,

  ["untrained is the capped attribute and the penalty, or nothing; points stand even if lower"] = function()
    local game = new(function(d, _, ada)
      ada.dx, ada.skills[1].points, ada.skills[2] = 25, 0, { skill = "easy", points = 1 }
      d.skills[3] = { id = "easy", attribute = "iq", difficulty = 2, defaultPenalty = -1 }
    end)
    lu.assertEquals(
      { game.read("skillScore", "ada", "lockwork"), game.read("skillScore", "guard", "lockwork") },
      { 15, 5 }
    )
    lu.assertEquals({ game.read("skillScore", "ada", "easy"), game.read("skillScore", "guard", "easy") }, { 8, 9 })
    lu.assertNil(game.read("skillScore", "ada", "ciphers"))
  end,

  ["a whole number that is written as a float comes back whole"] = function()
    local result = new(function(_, ways, ada)
      ada.dx, ways.pick.timeCost, ways.pick.modifier = 12.0, 60.0, 1.0
    end).try "pick"
    lu.assertEquals(result.score .. " " .. result.timeSpent, "13 60")
  end,

  ["scores follow their attribute unless they have their own"] = function()
    local game = new(function(_, _, ada) ada.will = 7 end)
    game.act("setAttribute", "ada", "iq", 14)
    game.act("setAttribute", "ada", "dx", 13)
    lu.assertEquals(
      { game.read("attributeScore", "ada", "will"), game.read("attributeScore", "ada", "perception") },
      { 7, 14 }
    )
    lu.assertEquals(
      { game.read("skillScore", "ada", "lockwork"), game.read("profileOf", "ada_1"), game.read("profileOf", "x") },
      { 13, "ada" }
    )
    game.act("setAttribute", "ada", "ht", 4)
    game.act("setAttribute", "ada", "ht", 12)
    lu.assertEquals(game.read("energy", "ada"), 4)
  end,

  ["a check draws three dice, is charged once, and is reused until the goal advances"] = function()
    local game = new(function(_, ways, ada)
      ways.pick.modifier, ways.pick.modifierFor, ada.traits = -3, function() return 1 end, { "steady" }
      ada.modifiersFor = function() return { "gear", "lamp", 1 } end
    end)
    local first = game.try("pick", 6, 5, 2)
    lu.assertEquals(first, {
      profile = "ada",
      challenge = "hatch",
      approach = "pick",
      actor = "ada_1",
      status = "resolved",
      outcome = "setback",
      kind = "check",
      score = 12,
      roll = 13,
      margin = -1,
      dice = { 6, 5, 2 },
      oppositionDice = {},
      timeSpent = 60,
      energySpent = 1,
      recordedTimeSpent = 60,
      recordedEnergySpent = 1,
      calculation = {
        ability = "lockwork",
        base = 12,
        modifiers = {
          { category = "approach", label = "difficulty", amount = -3 },
          { category = "approach", label = "situation", amount = 1 },
          { category = "trait", label = "steady", amount = 1 },
          { category = "gear", label = "lamp", amount = 1 },
        },
      },
    })
    game.act("setAttribute", "ada", "dx", 18)
    world.tick(game.store)
    first.status, first.timeSpent, first.energySpent = "reused", 0, 0
    lu.assertEquals(free(game, "pick", "reused"), first)
    lu.assertEquals(
      { game.assess("pick").status, game.read "seconds", game.read("energy", "ada") },
      { "settled", 60, 9 }
    )
    game.act("advance", "hatch")
    local draws = game.store:draws()
    lu.assertEquals({ game.try("pick").score, game.store:draws() - draws, game.store:messages() }, { 18, 3, {} })
  end,

  ["any success completes the goal for all, unless the approach says not"] = function()
    local game = new(function(_, ways) ways.force.completesChallenge = false end)
    lu.assertTrue(game.try("force", 1, 1, 1).achieved)
    local draws, result = game.store:draws(), game.try "key"
    lu.assertEquals(
      { result.kind, result.outcome, result.dice, result.timeSpent, game.store:draws(), result.score },
      { "automatic", "success", {}, 2, draws }
    )
    game.act("advance", "hatch")
    lu.assertNil(free(game, "pick", "complete").outcome)
    lu.assertEquals(game.read("goal", "hatch"), { completed = true, revision = 1 })
  end,

  ["blocks come in order, and permission outranks the slot"] = function()
    local closed = {}
    local function hook(name)
      return function() return closed[name] and name end
    end
    local game = new(function(d, ways, ada)
      ada.blockedReason, ways.talk.blockedReason, d.profiles[2].blockedReason = hook "ada", hook "way", hook "guard"
      ada.energy, ways.decode.energyCost, ways.force.modifier = 0, 1, -8
    end)
    game.try("talk", 6, 6, 6, 1, 1, 1)
    for _, name in ipairs { "guard", "way", "ada" } do
      closed[name] = true
      free(game, "talk", "blocked", name == "guard" and "opposition-unavailable" or name)
    end
    closed = {}
    free(game, "talk", "reused")
    free(game, "decode", "blocked", "insufficient-energy")
    free(game, "force", "blocked", "too-difficult")
    game.act("setAttribute", "ada", "st", 11)
    lu.assertEquals(game.try("force").status, "resolved")
    free(new(), "decode", "blocked", "training-required")
    free(new(function(_, ways) ways.talk.oppositionSkill = "ciphers" end), "talk", "blocked", "opposition-unavailable")
    free(
      new(function(_, ways)
        ways.talk.oppositionModifierFor = function() return -8 end
      end),
      "talk",
      "blocked",
      "opposition-unavailable"
    )
  end,

  ["a contest draws six dice, its own first, and a tie is charged"] = function()
    for outcome, faces in pairs {
      tie = { 4, 4, 4, 4, 4, 2 },
      success = { 5, 5, 4, 5, 5, 4 },
      setback = { 5, 5, 3, 4, 4, 2 },
      complication = { 6, 6, 6, 4, 4, 4 },
    } do
      local game = new(function(_, ways) ways.talk.costlyMargin = 5 end)
      testing.forceDice(game.store, faces)
      local result = game.store:dispatch(game.resolve "talk")
      lu.assertEquals(
        { result.outcome, result.oppositionDice, result.oppositionScore, game.read "seconds" },
        { outcome, { faces[4], faces[5], faces[6] }, 10, 5 }
      )
    end
    local game = new()
    game.try "talk"
    lu.assertEquals(game.store:draws(), 6)
  end,

  ["assess gives the known counts"] = function()
    lu.assertEquals(counts(new().assess("pick").odds), { 160, 0, 52, 4, 0, 216 })
    local odds = new(function(_, ways) ways.pick.costlyMargin = 2 end).assess("pick").odds
    lu.assertEquals({ counts(odds), odds.achieved }, { { 160, 36, 16, 4, 0, 216 }, 196 })
    lu.assertEquals(counts(new().assess("talk").odds), { 29715, 0, 12241, 794, 3906, 46656 })
    lu.assertEquals(counts(new().assess("key").odds), { 1, 0, 0, 0, 0, 1 })
  end,

  ["assess agrees with the odds of the real resolve"] = function()
    local function agree(game, approach)
      local odds, expected = game.assess(approach).odds, {}
      for _, key in ipairs { "success", "costlySuccess", "setback", "complication", "tie" } do
        expected[key == "costlySuccess" and "costly-success" or key] = odds[key] / odds.total
      end
      testing.assertOdds(game.store, game.resolve(approach), outcomeOf, expected)
    end
    for score = 3, 20 do
      agree(
        new(function(_, ways, ada)
          ada.st, ways.force.costlyMargin = score, score % 3
        end),
        "force"
      )
    end
    agree(new(), "talk")
  end,

  ["apply runs once, after afterAttempt, also when it asks again"] = function()
    local calls, game = {}, nil
    game = new(function(_, ways, ada)
      ada.afterAttempt = function(c, result)
        calls[#calls + 1], result.outcome = c.attribute, "spoilt"
      end
      ways.pick.apply = function(c, result)
        calls[#calls + 1] = result.outcome .. " " .. c.dispatch(game.resolve "pick").status
      end
    end)
    lu.assertEquals(game.try("pick", 5, 5, 5).outcome, "setback")
    game.try "pick"
    game.act("advance", "hatch")
    game.try("pick", 1, 1, 1)
    lu.assertEquals(calls, { "dx", "setback reused", "dx", "success complete" })
  end,

  ["a hook that raises rolls back dice, costs and slot"] = function()
    local function fail() error "no" end
    for _, game in ipairs {
      new(function(_, ways) ways.pick.apply = fail end),
      new(function(_, _, ada) ada.afterAttempt = fail end),
    } do
      support.refuses(game.store, game.resolve "pick", "rule_error", "no")
      lu.assertEquals({ game.store:draws(), game.assess("pick").status }, { 0, "ready" })
    end
  end,

  ["every other hook can only look"] = function()
    local d6 = talus.dice "d6"
    for code, hook in pairs {
      not_allowed = function() return d6() end,
      read_only = function(c) c.state.challenge.seconds = 1 end,
    } do
      for _, place in ipairs {
        "way.blockedReason",
        "way.modifierFor",
        "way.oppositionModifierFor",
        "ada.blockedReason",
        "ada.modifiersFor",
        "trait.modifierFor",
      } do
        local game = new(function(d, ways, ada)
          local owner, name = place:match "(%a+)%.(%a+)"
          ada.traits = { "steady" }
          ({ way = ways.talk, ada = ada, trait = d.traits[1] })[owner][name] = hook
        end)
        support.refuses(game.store, game.resolve "talk", code, "")
      end
    end
  end,

  ["undo and repeat gives the same roll; slots survive a save, even into a larger game"] = function()
    local game = new(function(_, ways) ways.talk.completesChallenge = false end)
    local first = game.try "talk"
    game.store:undo()
    lu.assertEquals(game.store:dispatch(game.resolve "talk"), first)
    local later = new(function(d)
      d.profiles[3], d.challenges[2] = { id = "bo" }, { id = "well", approaches = {} }
    end)
    later.store:restore(game.store:save())
    first.status, first.timeSpent = "reused", 0
    lu.assertEquals({ free(later, "talk", "reused"), later.read("energy", "bo") }, { first, 10 })
  end,

  ["only publish tells anyone, and only the ten public values"] = function()
    local game, null = new(), talus.null
    lu.assertEquals(world.events(game.store, game.resolve "force"), {})
    game.store:undo()
    lu.assertEquals(
      world.events(game.store, game.rpg.actions.publish(game.try("talk", 1, 1, 1, 6, 6, 6))),
      { { "rpg.result", { 1, "hatch", "talk", "ada_1", "resolved", "success", null, true, 5, 0 } } }
    )
  end,

  ["seed restarts the dice; the ledger and a revision stop at 2^31 - 1"] = function()
    local game, other = new(), new(function(d) d.challenges[1].revision = 2147483647 end)
    game.try "force"
    game.act("seed", 7)
    lu.assertEquals(game.store:draws(), 0)
    support.refuses(other.store, other.rpg.actions.advance "hatch", "RpgError", "the revision")
    for _ = 1, 24855 do
      other.act("spendTime", 86400)
    end
    other.act("spendTime", 11647)
    support.refuses(other.store, other.resolve "pick", "RpgError", "the ledger")
  end,

  ["a bad argument, or a hook's bad answer, is an RpgError"] = function()
    local game = new(function(_, ways, ada)
      ways.force.modifierFor, ways.key.blockedReason = function() return 501 end, function() return true end
      ada.modifiersFor = function(c) return c.approach == "pick" and { "gear", 1 } or { "a", "b", 500, "a", "c", 500 } end
    end)
    local actions = game.rpg.actions
    for text, action in pairs {
      ['did you mean "ada"?'] = actions.resolve("adda", "hatch", "pick"),
      ["names no challenge: nil"] = actions.resolve "ada",
      ["names no approach"] = game.resolve {},
      ["guard has no slot"] = actions.resolve("guard", "hatch", "pick"),
      ["modifier situation of force"] = game.resolve "force",
      ["hatch.key.blockedReason() must be text"] = game.resolve "key",
      ["a flat list"] = game.resolve "pick",
      ["effective score"] = game.resolve "talk",
      ["0 to 86400"] = actions.spendTime(86401),
      ["1 to 2147483646"] = actions.seed(0),
      ["1 to 100"] = actions.setAttribute("ada", "st", 101),
      ["st, dx"] = actions.setAttribute("ada", "luck", 1),
      ["names no challenge: 3"] = actions.advance(3),
      ["result.reason must be text"] = actions.publish {
        status = "blocked",
        timeSpent = 0,
        energySpent = 0,
        reason = { 12 },
      },
      ["what resolve returned"] = actions.publish {},
    } do
      support.refuses(game.store, action, "RpgError", text)
    end
    support.raises("RpgError", "names no skill", game.read, "skillScore", "ada", "x")
    support.raises("RpgError", "the state first", game.rpg.selectors.seconds)
  end,

  ["each fault of a definition has its path"] = function()
    local way = "challenges[1].approaches"
    for path, spoil in pairs {
      ["skills[1].attribute"] = function(d) d.skills[1].attribute = "luck" end,
      ["skills[1].difficulty"] = function(d) d.skills[1].difficulty = 3 end,
      ["skills[1].defaultPenalty"] = function(d) d.skills[1].defaultPenalty = 1 end,
      ["skills[3]"] = function(d) d.skills[3] = d.skills[1] end,
      ["traits[1].modifierFor"] = function(d) d.traits[1].modifierFor = 1 end,
      ["profiles[1].dx"] = function(_, _, ada) ada.dx = 0 end,
      ["profiles[1].energy"] = function(_, _, ada) ada.energy = 11 end,
      ["profiles[1].skills[1].points"] = function(_, _, ada) ada.skills[1].points = 10001 end,
      ["profiles[1].skills[1].skill"] = function(_, _, ada) ada.skills[1].skill = "x" end,
      ["profiles[1].skills[2]"] = function(_, _, ada) ada.skills[2] = ada.skills[1] end,
      ["profiles[1].traits[2]"] = function(_, _, ada) ada.traits = { "steady", "steady" } end,
      ["profiles[2].actor"] = function(d) d.profiles[2].actor = "ada_1" end,
      ["profiles[3]"] = function(d) d.profiles[3] = "bo" end,
      ["challenges[2]"] = function(d) d.challenges[2] = d.challenges[1] end,
      [way .. "[6]"] = function(d, ways) d.challenges[1].approaches[6] = ways.key end,
      [way .. "[6].id"] = function(d) d.challenges[1].approaches[6] = { id = "", automatic = true } end,
      [way .. "[1]"] = function(_, ways) ways.pick.skill = nil end,
      [way .. "[1].timeCost"] = function(_, ways) ways.pick.timeCost = -1 end,
      [way .. "[1].energyCost"] = function(_, ways) ways.pick.energyCost = 0.5 end,
      [way .. "[1].modifer"] = function(_, ways) ways.pick.modifer = 1 end,
      [way .. "[1].oppositionSkill"] = function(_, ways) ways.pick.oppositionSkill = "lockwork" end,
      [way .. "[2].opponent"] = function(_, ways) ways.force.opponent = "guard" end,
      [way .. "[3].opponent"] = function(_, ways) ways.talk.opponent = "ghost" end,
      [way .. "[4].opponent"] = function(_, ways)
        ways.key.opponent, ways.key.oppositionAttribute = "guard", "st"
      end,
      ["attempts[6]"] = function(d) d.attempts[6] = d.attempts[1] end,
      ["attempts[1].approach"] = function(d) d.attempts[1].approach = "pik" end,
      ["attempts[3].profile"] = function(d) d.attempts[3].profile = "guard" end,
      ["resilience"] = function(d) d.resilience = "yes" end,
      ["reporting.disclose[1]"] = function(d) d.reporting = { disclose = { "all" } } end,
      ["progression.offers[1].points"] = function(d) d.progression = { offers = { { id = "o", skill = "ciphers" } } } end,
      ["progression.milestones[1].points"] = function(d) d.progression = { milestones = { { id = "m", points = 0 } } } end,
    } do
      local err = support.raises("RpgError", path .. " ", challenge.define, spoil)
      lu.assertEquals({ err.path, select(2, err.message:gsub("\n", "")) }, { path, 0 })
    end
    local err = support.raises("RpgError", "profiles[1].st", challenge.define, function(_, ways, ada)
      ada.st, ways.pick.timeCost = 0, "1"
    end)
    support.contains(err, "timeCost")
  end,

  ["a field of the wrong type does not hide a fault between fields or records"] = function()
    local err = support.raises("RpgError", "profiles[1].st must be", challenge.define, function(d, _, ada)
      ada.st, ada.energy, d.attempts[6] = 0, 11, d.attempts[1]
    end)
    support.contains(err, "profiles[1].energy is more than its maxEnergy")
    support.contains(err, "attempts[6] repeats attempts[1]")
  end,

  ["property: whatever is asked, each slot is rolled and charged once for each revision"] = function()
    local applied, choose = 0, talus.generator(3)
    local game = new(function(_, ways)
      for _, way in pairs(ways) do
        way.completesChallenge, way.apply = false, function() applied = applied + 1 end
      end
    end)
    local COSTS = { pick = { 60, 3 }, force = { 0, 3 }, talk = { 5, 6 }, key = { 2, 0 } }
    local tried, model = {}, { seconds = 0, draws = 0, applied = 0, energy = 10 }
    for _ = 1, 400 do
      local id = choose.pick { "pick", "force", "talk", "key", "advance" }
      local cost = COSTS[id]
      if not cost then
        tried = {}
        game.act("advance", "hatch")
      else
        local status = tried[id] and "reused" or id == "pick" and model.energy == 0 and "blocked" or "resolved"
        lu.assertEquals(game.try(id).status, status)
        if status == "resolved" then
          tried[id], model.seconds, model.draws = true, model.seconds + cost[1], model.draws + cost[2]
          model.applied, model.energy = model.applied + 1, model.energy - (id == "pick" and 1 or 0)
        end
      end
      lu.assertEquals({
        seconds = game.read "seconds",
        draws = game.store:draws(),
        applied = applied,
        energy = game.read("energy", "ada"),
      }, model)
    end
  end,
}
