local Narrative = require "talus.rules.narrative"
local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local check = Narrative.actions.check
local dialect = talus.dsl.extend { sections = Narrative.sections }
local story = Narrative.define(dialect.content.load "content/ferry")
local actions = story.actions

--- The ferry's records as plain tables, each kind a list.
local function records()
  local all = talus.json.decode(shell.read "content/ferry/people.json").story
  for kind, list in pairs(talus.json.decode(shell.read "content/ferry/river.json").story) do
    all[kind] = list
  end
  return all
end

local function begun(which)
  local store = talus.createStore { slices = { (which or story).slice }, history = 5 }
  store:dispatch(actions.begin "crossing")
  return store, store:getState().narrative
end

local function forced(store, faces, action)
  testing.forceDice(store, faces)
  return store:dispatch(action)
end

local function refusesRecord(path, text, spoil)
  local all = records()
  spoil(all)
  lu.assertEquals(support.raises("invalid_record", text, Narrative.define, all).path, path)
end

return {
  ["a check adds the score's modifier, rounded down, and meets its DC"] = function()
    local store = talus.createStore()
    local result = forced(store, { 14 }, check { ability = "wisdom", score = 9, dc = 15, modifiers = { 2 } })
    lu.assertEquals(
      { result.success, result.total, result.natural, result.margin, #result.dice },
      { true, 15, 14, 0, 1 }
    )
    lu.assertEquals(support.texts(store), { "wisdom check against 15: rolled 14, for a total of 15: success" })
    lu.assertFalse(forced(store, { 20 }, check { ability = "wisdom", score = 10, dc = 25 }).success)
    lu.assertTrue(forced(store, { 1 }, check { ability = "wisdom", score = 18, dc = 5 }).success)
  end,

  ["the odds at every DC match arithmetic, and any of both kinds of source is one die"] = function()
    local store = talus.createStore()
    for _, dc in ipairs { 5, 10, 15, 20, 25, 30 } do
      for score, bonus in pairs { [3] = -4, [14] = 2, [30] = 10 } do
        local p = math.max(0, math.min(1, (21 - dc + bonus) / 20))
        for _, case in ipairs { { 0, false, p }, { 3, 0, 1 - (1 - p) ^ 2 }, { false, true, p * p }, { 3, 1, p } } do
          local fields = { ability = "strength", score = score, dc = dc, advantage = case[1], disadvantage = case[2] }
          testing.assertOdds(store, check(fields), function(_, result) return result.success end, case[3])
          lu.assertAlmostEquals(Narrative.selectors.chance(fields), case[3], 1e-12)
        end
      end
    end
  end,

  ["an obvious check draws nothing; a background one leaves the player's dice and log alone"] = function()
    local store, control = talus.createStore(), talus.createStore()
    local hash = store:hash()
    lu.assertEquals(store:dispatch(check { ability = "strength", obvious = "failure" }), { success = false, dice = {} })
    lu.assertEquals({ store:hash(), #store:messages() }, { hash, 1 })
    store:dispatch(check { ability = "wisdom", score = 10, dc = 10, background = true })
    lu.assertEquals({ #store:messages(), #store:messages { all = true } }, { 1, 2 })
    local function many() return talus.dice "d1000000"() end
    lu.assertEquals(store:dispatch(many), control:dispatch(many))
  end,

  ["a bad check is refused, and nobody supplies its result"] = function()
    local store = begun()
    for field, case in pairs {
      dc = { 12, "5, 10, 15, 20, 25 or 30" },
      ability = { "luck", "strength, dexterity" },
      score = { 10.5, "whole number" },
      advantage = { -1, "count of sources" },
      obvious = { true, "success or failure" },
      natural = { 20, "the store rolls every check" },
    } do
      local fields = { ability = "strength", score = 10, dc = 10 }
      fields[field] = case[1]
      lu.assertEquals(support.refuses(store, check(fields), "invalid_check", case[2]).path, "check." .. field)
    end
    support.refuses(store, check { ability = "strength", score = 10 }, "invalid_check", "check.dc is missing")
    support.refuses(store, actions.attempt("tam", "drift", { dc = 5 }), "invalid_check", "circumstances.dc")
    support.refuses(store, actions.attempt("tam", "drfit"), "invalid_argument", 'did you mean "drift"?')
    support.refuses(store, actions.finish "bored", "invalid_argument", "objective, threatChanged or withdrawn")
  end,

  ["a story's check takes a character"] = function()
    local fields = { character = "tam", ability = "dexterity", dc = 15 }
    lu.assertEquals(forced(begun(), { 13 }, actions.check(fields)).total, 15)
    lu.assertEquals(story.selectors.chance(nil, fields), 0.4)
  end,

  ["a scene opens with its stakes, and offers what is visible"] = function()
    local store = begun()
    lu.assertEquals(
      support.texts(store),
      { "Get the flour across. At stake: The village eats tonight. Or else: The flour goes in the river." }
    )
    local offered = story.selectors.intentions(store:getState())
    lu.assertEquals({ #offered, offered[1].id, offered[2].id }, { 2, "drift", "haul" })
    world.denied(store, actions.begin "crossing", "scene_open")
    store:dispatch(actions.finish("withdrawn", "retreat"))
    world.denied(store, actions.attempt("tam", "drift"), "no_scene")
    world.denied(store, actions.finish "withdrawn", "no_scene")
  end,

  ["an attempt succeeds, costs or complicates by its margin"] = function()
    for face, outcome in pairs { [13] = "success", [12] = "cost", [9] = "cost", [8] = "complication" } do
      local store, narrative = begun()
      lu.assertEquals(forced(store, { face }, actions.attempt("tam", "drift")).outcome, outcome)
      local scene = narrative.scene or narrative.finished.crossing
      lu.assertEquals(
        { scene.victory or false, scene.time, scene.attention, narrative.characters.tam.hp },
        ({ success = { "protection", 0, 0, 6 }, cost = { "protection", 2, 0, 6 }, complication = { false, 0, 1, 4 } })[outcome]
      )
    end
    local all = records()
    all.costMargin = 1
    local function outcome(_, result) return result.outcome end
    testing.assertOdds(
      begun(),
      actions.attempt("tam", "drift"),
      outcome,
      { success = 0.4, cost = 0.2, complication = 0.4 }
    )
    testing.assertOdds(
      begun(Narrative.define(all)),
      actions.attempt("tam", "drift"),
      outcome,
      { success = 0.4, cost = 0.05, complication = 0.55 }
    )
  end,

  ["every kind of cost changes the state, and it survives a save"] = function()
    local store, narrative = begun()
    for _, step in ipairs { { "lure", 8 }, { "lure", 1 }, { "haul", 1 }, { "haul", 8 } } do
      forced(store, { step[2] }, actions.attempt("tam", step[1]))
    end
    local tam, scene = narrative.characters.tam, narrative.finished.crossing
    lu.assertEquals({ tam.hp, tam.mana, tam.conditions.chilled, narrative.threats.broken_weir }, { 1, 2, true, "open" })
    lu.assertEquals(
      { scene.exposure, scene.collateral, scene.positions.tam, talus.keys(scene.setbacks) },
      { 1, 1, "in the water", { "lured from the channel" } }
    )
    local restored = talus.createStore { slices = { story.slice } }
    restored:restore(store:save())
    lu.assertEquals(restored:hash(), store:hash())
    store:dispatch(actions.recover("tam", { hp = 99, conditions = { "chilled" } }))
    lu.assertEquals({ tam.hp, tam.mana, tam.conditions.chilled }, { 6, 2 })
    lu.assertEquals(story.records.scenes.crossing.positions.tam, "at the stern")
  end,

  ["even a price that has been paid before leaves a trace"] = function()
    local store, narrative = begun()
    forced(store, { 1 }, actions.attempt("tam", "lure"))
    forced(store, { 1 }, actions.attempt("tam", "lure"))
    lu.assertEquals(narrative.scene.attempts, 2)
  end,

  ["a threat that is newer than a save starts as its record says"] = function()
    local all = talus.toTable(story.records)
    all.threats.flood = { problem = "Rain.", resolution = "Dig.", open = true }
    local later = Narrative.define(all)
    local store = begun(later)
    store:restore(begun():save())
    lu.assertEquals(later.selectors.threat(store:getState(), "flood"), "open")
  end,

  ["what would be misread is refused"] = function()
    refusesRecord("threats", "must be a list", function(all) all.threats = false end)
    refusesRecord("characters.tam.spells[2]", "repeated", function(all) all.characters[1].spells[2] = "wick" end)
    refusesRecord("scenes.crossing.positions", "not both", function(all) all.scenes[1].positions[1] = "ashore" end)
    refusesRecord("spells.wick.damage", "damage formula", function(all) all.spells[1].damage = "STR + level" end)
    support.refuses(begun(), actions.activate("tam", "plain_speakin"), "invalid_argument", '"plain_speaking"?')
  end,

  ["one who is down can't act"] = function()
    local store = begun()
    forced(store, { 1 }, actions.attempt("tam", "haul"))
    forced(store, { 1 }, actions.attempt("tam", "haul"))
    world.denied(store, actions.attempt("tam", "haul"), "down")
    world.denied(store, actions.activate("tam", "wick"), "down")
  end,

  ["beating an enemy doesn't end its threat"] = function()
    local store, narrative = begun()
    store:dispatch(actions.finish("objective", "defeat"))
    lu.assertEquals(narrative.threats.no_ferry, "open")
    lu.assertTrue(store:dispatch(actions.resolveThreat "no_ferry"))
    lu.assertEquals(story.selectors.threat(store:getState(), "no_ferry"), "resolved")
    world.denied(store, actions.resolveThreat "no_ferry", "already_resolved")
  end,

  ["an ability costs only if it goes off, and evolves only into what exists"] = function()
    local store, narrative = begun()
    world.denied(store, actions.activate("tam", "beacon"), "unknown")
    lu.assertTrue(store:dispatch(actions.activate("tam", "wick")))
    lu.assertEquals({ store:dispatch(actions.evolve("tam", "wick")) }, { true, "beacon" })
    lu.assertEquals(
      { narrative.characters.tam.mana, talus.toTable(narrative.characters.tam.spells) },
      { 2, { "beacon" } }
    )
    world.denied(store, actions.activate("tam", "beacon"), "mana")
    world.denied(store, actions.evolve("tam", "beacon"), "no_form")
    local all = records()
    all.spells[2] = nil
    world.denied(begun(Narrative.define(all)), actions.evolve("tam", "wick"), "no_form")
  end,

  ["each required field is required"] = function()
    for kind, fields in pairs {
      characters = "strength dexterity constitution intelligence wisdom charisma hp mana skills spells",
      skills = "mechanic range mpCost damage effects",
      enemies = "goal instinct presence tells limits vulnerability aftermath",
      threats = "problem resolution",
      scenes = "objective playerWants enemyWants positions tells stakes intentions",
    } do
      for field in fields:gmatch "%S+" do
        refusesRecord(
          ("%s.%s.%s"):format(kind, records()[kind][1].id, field),
          "is missing",
          function(all) all[kind][1][field] = nil end
        )
      end
    end
    refusesRecord("spells.wick.effects.scope", "is missing", function(all) all.spells[1].effects.scope = nil end)
  end,

  ["wargame statistics are refused with the reason"] = function()
    for _, field in ipairs {
      "initiative",
      "attackRoll",
      "armourClass",
      "AC",
      "saving_throw",
      "actionPoints",
      "damageFormula",
    } do
      for kind, id in pairs { enemies = "eel", skills = "plain_speaking", spells = "wick" } do
        refusesRecord(
          kind .. "." .. id .. "." .. field,
          "wargame statistics",
          function(all) all[kind][1][field] = 1 end
        )
      end
    end
    refusesRecord("spells.wick.damage", "damage formula", function(all) all.spells[1].damage = "2d6" end)
    refusesRecord(
      "enemies.eel.narrativeEndurance",
      "hit points in disguise",
      function(all) all.enemies[1].narrativeEndurance = 3 end
    )
  end,

  ["broken links and toothless scenes are refused with their paths"] = function()
    refusesRecord("spells.wick.evolvesTo", "both directions", function(all) all.spells[2].evolvesFrom = nil end)
    refusesRecord("spells.beacon.evolvesFrom", "both directions", function(all) all.spells[1].evolvesTo = nil end)
    refusesRecord(
      "characters.tam.spells[1]",
      'did you mean "wick"?',
      function(all) all.characters[1].spells[1] = "wik" end
    )
    refusesRecord("threats.no_ferry.enemy", "names no enemy", function(all) all.threats[1].enemy = "pike" end)
    for path, case in pairs {
      [".drift.dc"] = { "5, 10, 15", function(list) list[1].dc = 14 end },
      [".drift.cost"] = { "can't be empty", function(list) list[1].cost = {} end },
      [".drift.success"] = { "not empty", function(list) list[1].success = "" end },
      [".drift.cost[1].kind"] = { "attention, collateral", function(list) list[1].cost[1].kind = "gold" end },
      [".haul.complication[2].threat"] = { "names no threat", function(list) list[2].complication[2].threat = "x" end },
      [".lure.success.setback"] = { "names no setback", function(list) list[3].success.setback = "x" end },
      [""] = {
        "nonviolent",
        function(list)
          list[1].nonviolent, list[3].nonviolent = nil, false
        end,
      },
    } do
      refusesRecord("scenes.crossing.intentions" .. path, case[1], function(all) case[2](all.scenes[1].intentions) end)
    end
  end,

  ["a pack's records have the same faults, each with its file and line"] = function()
    local river =
      shell.read("content/ferry/river.json"):gsub('"dc": 15', '"dc": 14'):gsub('"limits":', '"initiative": 2, %0')
    local files = { ["people.json"] = shell.read "content/ferry/people.json", ["river.json"] = river }
    local found = support.raises("invalid_content", "wargame statistics", dialect.content.parse, files).faults
    lu.assertEquals({ #found, found[1].file, found[1].line, found[2].line }, { 2, "river.json", 8, 26 })
    support.contains(found[2].message, '"dc" must be 5, 10')
    lu.assertEquals(story.records, Narrative.define(records()).records)
  end,
}
