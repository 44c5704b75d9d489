local challenge = require "spec.support.challenge"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local function reporting(disclose)
  return challenge.new(function(d, ways)
    d.reporting, ways.talk.disclose = true, disclose
  end)
end

--- The names of the fields in the one event, or nil if there is none.
local function told(game, name, ...)
  local event = world.events(game.store, game.rpg.actions[name](...))[1]
  return event and event[1] .. ": " .. table.concat(talus.keys(event[2]), " ")
end

local function resilient(change)
  return challenge.new(function(d, ways, ada)
    d.resilience = true
    for _, way in pairs(ways) do
      way.completesChallenge = false
    end
    if change then change(ada, ways) end
  end)
end

local function progressing()
  local game = challenge.new(function(d, _, ada)
    ada.will, d.challenges[2] = 12, { id = "well", approaches = {} }
    d.progression = {
      milestones = { { id = "vault", points = 50 } },
      receipts = { { profile = "ada", milestone = "vault" } },
      offers = {
        { id = "drill", skill = "lockwork", points = 8, reopens = { "hatch" } },
        { id = "study", attribute = "iq", score = 12 },
        { id = "calm", addTrait = "steady", price = 3, unlocked = false },
        { id = "jitter", removeTrait = "steady", price = 1 },
        { id = "brawn", attribute = "st", score = 11 },
        { id = "lift", attribute = "st", score = 11, profile = "guard" },
      },
    }
  end)
  game.act("award", "ada", "vault")
  game.act("openDevelopment", "ada")
  return game
end

local function refusesOffer(game, offer, reason)
  local result = testing.assertUnchanged(game.store, game.rpg.actions.develop("ada", offer))
  lu.assertEquals({ result.status, result.reason, game.read("quote", "ada", offer) }, { "blocked", reason, result })
end

return {
  ["extensions are neutral when absent"] = function()
    local game = challenge.new(function(_, _, ada) ada.energy = 0 end)
    lu.assertEquals(
      { game.assess("force").score, game.rpg.actions.wound, game.rpg.actions.award, game.rpg.actions.allow },
      { 10 }
    )
  end,

  ["reporting: by default nothing is disclosed, not even that something was tried"] = function()
    local game = reporting()
    lu.assertNil(told(game, "reportAssessment", "ada", "hatch", "talk"))
    lu.assertNil(told(game, "reportRoll", game.try "talk"))
  end,

  ["reporting: each permission discloses its own fields alone"] = function()
    for permission, fields in pairs {
      ids = { "actor approach challenge profile", "actor approach challenge profile" },
      ability = { "ability", "ability" },
      calculation = { "score", "score" },
      costs = { "energyCost timeCost", "energySpent timeSpent" },
      availability = { "status", "status" },
      outcome = { nil, "achieved outcome" },
      dice = { nil, "dice roll" },
      chance = {},
      opposition = {},
    } do
      local game = reporting { permission }
      lu.assertEquals(
        told(game, "reportAssessment", "ada", "hatch", "talk"),
        fields[1] and "rpg.assessment: " .. fields[1]
      )
      lu.assertEquals(
        told(game, "reportRoll", game.try("talk", 1, 1, 1, 6, 6, 6)),
        fields[2] and "rpg.roll: " .. fields[2]
      )
    end
  end,

  ["reporting: the player can narrow it, never widen it; a contest's odds need the opposition"] = function()
    local game = reporting { "chance", "opposition", "costs" }
    lu.assertEquals(game.act("reportAssessment", "ada", "hatch", "talk").odds.tie, 3906)
    game.act("allow", { "chance", "costs", "ability" })
    lu.assertEquals(game.act("reportAssessment", "ada", "hatch", "talk"), { timeCost = 5, energyCost = 0 })
    support.refuses(game.store, game.rpg.actions.allow { "everything" }, "RpgError", "permissions[1]")
    game = challenge.new(function(d) d.reporting = { disclose = { "chance" } } end)
    lu.assertEquals(game.act("reportAssessment", "ada", "hatch", "pick").odds.achieved, 160)
  end,

  ["reporting: a calculation has no id in it, and no roll is no event"] = function()
    local permissions = { "ability", "calculation", "opposition", "dice" }
    local game = challenge.new(function(d, ways)
      d.reporting, ways.talk.disclose, ways.talk.modifier, ways.talk.oppositionModifier = true, permissions, 1, 1
      ways.key.disclose = { "dice" }
    end)
    permissions[5] = "ids"
    lu.assertNotStrContains(talus.json.encode(game.act("reportAssessment", "ada", "hatch", "talk")), "talk")
    lu.assertNil(told(game, "reportRoll", game.try "key"))
  end,

  ["resilience: rest ends shock, and the frailest can pass a forced check"] = function()
    local game = resilient(function(ada) ada.ht = 1 end)
    game.force(1, 1, 2)
    lu.assertEquals(
      { game.act("wound", "ada", 6).stunned, game.act("rest", "ada", 899).shock, game.act("rest", "ada", 1).shock },
      { false, 4, 0 }
    )
  end,

  ["resilience: shock, of 4 at most, weighs on the next dx or iq check alone"] = function()
    local game = resilient(function(ada)
      ada.modifiersFor = function() return { "gear", "lamp", 1 } end
    end)
    game.act("wound", "ada", 3)
    lu.assertEquals({ game.act("wound", "ada", 2).shock, game.store:draws(), game.try("force").score }, { 4, 0, 11 })
    game.try "key"
    lu.assertEquals({ game.try("pick").score, game.try("talk").score }, { 9, 13 })
    game.act("setAttribute", "ada", "st", 14)
    lu.assertEquals(game.read("health", "ada").hp, 9)
  end,

  ["resilience: a wound from the attempt's own hooks keeps its shock"] = function()
    local game
    game = resilient(function(ada)
      ada.afterAttempt = function(c) c.dispatch(game.rpg.actions.wound("ada", 2)) end
    end)
    game.try "pick"
    lu.assertEquals(game.read("health", "ada").shock, 2)
  end,

  ["resilience: one wound over half of capacity may stun or knock out"] = function()
    lu.assertNil(resilient().act("wound", "ada", 5).roll)
    for third, reason in pairs { [1] = false, [2] = "stunned", [5] = "stunned", [6] = "unconscious" } do
      local game = resilient()
      game.force(5, 4, third)
      game.act("wound", "ada", 6)
      lu.assertEquals(game.assess("key").reason or false, reason)
      game.act("rest", "ada", 899)
      lu.assertEquals(game.assess("key").reason or false, reason)
      game.act("rest", "ada", 1)
      lu.assertEquals(game.assess("key").status, "ready")
    end
    local game = resilient(function(ada) ada.ht = 15 end)
    game.force(6, 6, 5)
    lu.assertTrue(game.act("wound", "ada", 6).unconscious)
    game.act("wound", "ada", 4)

    lu.assertEquals(game.assess("key").reason, "incapacitated")
  end,

  ["resilience: fatigue halves strength, and exhaustion blocks exertion"] = function()
    local function at(energy)
      return resilient(function(ada, ways)
        ada.st, ada.ht, ada.energy, ways.key.exertion = 11, 12, energy, false
      end)
    end
    lu.assertEquals(
      { at(4).assess("force").score, at(3).assess("force").score, at(3).assess("pick").score },
      { 11, 6, 12 }
    )
    lu.assertEquals({ at(0).assess("force").reason, at(0).assess("key").status }, { "exhausted", "ready" })
  end,

  ["resilience: rest adds up until a fresh attempt or a wound"] = function()
    local game = resilient(function(ada) ada.energy = 5 end)
    local function energyAfter(seconds)
      game.act("rest", "ada", seconds)
      return game.read("energy", "ada")
    end
    lu.assertEquals({ energyAfter(599), energyAfter(1), energyAfter(599) }, { 5, 6, 6 })
    game.try "key"
    lu.assertEquals(energyAfter(599), 6)
    game.try "key"
    lu.assertEquals({ energyAfter(1), energyAfter(599) }, { 7, 7 })
    game.act("wound", "ada", 2)
    lu.assertEquals({ energyAfter(1), energyAfter(86398), game.store:draws() }, { 7, 10, 0 })
    game.force(3, 3, 4, 3, 4, 4)
    lu.assertEquals({ game.act("rest", "ada", 1).injury, game.act("rest", "ada", 86400).injury }, { 1, 1 })
  end,

  ["progression: a milestone pays once for each declared receipt"] = function()
    local game = progressing()
    lu.assertEquals(
      testing.assertUnchanged(game.store, game.rpg.actions.award("ada", "vault")),
      { status = "reused", points = 0 }
    )
    lu.assertEquals(game.read("points", "ada"), 50)
    support.refuses(game.store, game.rpg.actions.award("guard", "vault"), "RpgError", "no receipt")
  end,

  ["progression: offers cost the difference, and reopen only what they list"] = function()
    local game = progressing()
    lu.assertEquals(game.act("develop", "ada", "study"), { status = "developed", price = 40 })
    lu.assertEquals(
      { game.read("attributeScore", "ada", "will"), game.read("attributeScore", "ada", "perception") },
      { 14, 12 }
    )
    lu.assertEquals({ game.read("goal", "hatch").revision, game.act("develop", "ada", "drill").price }, { 0, 6 })
    lu.assertEquals({ game.read("goal", "hatch").revision, game.read("goal", "well").revision }, { 1, 0 })
    lu.assertEquals({ game.read("skillScore", "ada", "lockwork"), game.read("points", "ada") }, { 14, 4 })
    refusesOffer(game, "drill", "already-developed")
    game.act("setAttribute", "ada", "iq", 10)
    refusesOffer(game, "study", "already-developed")
  end,

  ["progression: traits come and go at their price, while the window is open"] = function()
    local game = progressing()
    refusesOffer(game, "calm", "locked")
    refusesOffer(game, "jitter", "already-developed")
    refusesOffer(game, "lift", "not-offered")
    game.act("unlock", "calm")
    game.act("develop", "ada", "calm")
    lu.assertEquals({ game.assess("pick").score, game.read("traits", "ada") }, { 13, { "steady" } })
    game.act("develop", "ada", "jitter")
    game.act("develop", "ada", "study")
    game.act("develop", "ada", "drill")
    lu.assertEquals({ game.read("traits", "ada"), game.read("points", "ada") }, { {}, 0 })
    refusesOffer(game, "calm", "already-developed")
    refusesOffer(game, "brawn", "insufficient-points")
    game.act("closeDevelopment", "ada")
    refusesOffer(game, "calm", "window-closed")
  end,
}
