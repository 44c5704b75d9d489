local lu = require "luaunit"
local talus = require "talus"
local testing = require "talus.testing"
local Abilities = require "talus.rules.abilities"
local Encounters = require "talus.rules.encounters"
local Turns = require "talus.rules.turns"

local World, use = talus.world.actions, Abilities.actions.use
local pack = talus.content.load "content/belfry"

-- The figures that the sums below start from:
--            health  armour  talent  aim  dodge
-- bargee         27      10       3    5      0
-- ringer         18      12       3    5      2   Saves against it need 14
-- chandler       21      11       3    5      1   Concentrates at +1
-- eel             6      12       2    3      2
-- urchin         14      10       1    2      0
-- clapper        45       9       3    6     -1
-- sexton         36      11       2    5      1
local IS_HERO = { bargee = true, ringer = true, chandler = true }

local function cast(...)
  local store = talus.createStore { content = pack, slices = Encounters.slices }
  for _, id in ipairs { ... } do
    store:dispatch(World.spawn { id = id, from = id, party = IS_HERO[id] })
  end
  return store
end

local function encounter(id, seed, player)
  local store = talus.createStore { seed = seed, content = pack, slices = Encounters.slices }
  store:dispatch(Encounters.actions.start(id, { players = { player } }))
  return store
end

local function entity(store, id) return store:getState().world.entities[id] end

local function lost(state, id)
  return talus.world.selectors.stats(state, id).max.health - state.world.entities[id].res.health
end

local function isHurt(id)
  return function(state) return lost(state, id) > 0 end
end

local function rolling(store, faces, action)
  local before = store:draws()
  testing.forceDice(store, faces)
  store:dispatch(action)
  lu.assertEquals(store:draws() - before, #faces, "the number of dice")
end

local function damage(id, amount, damageType)
  return talus.dsl.actions.apply { { op = "damage", target = id, amount = amount, damageType = damageType } }
end

local function give(store, id, condition, magnitude)
  store:dispatch(
    talus.dsl.actions.apply { { op = "applyCondition", target = id, condition = condition, magnitude = magnitude } }
  )
end

local function shielded()
  local store = cast "eel"
  store:dispatch(World.spawn { id = "bargee", from = "bargee", party = true, inventory = { hatch_lid = 1 } })
  store:dispatch(World.equip("bargee", "hatch_lid"))
  return store
end

local tests = {}

tests["the pack has no warnings"] = function() lu.assertEquals(pack:warnings(), {}) end

tests["initiative is a d20 plus speed, and the highest goes first"] = function()
  local store = cast("bargee", "eel")
  local function first(dispatch)
    dispatch(Turns.actions.start("initiative", { "bargee", "eel" }))
    return dispatch(Turns.actions.next())
  end
  -- Ties go to the bargee, who must beat the eel's die by 2: that is 18 + 17 + ... + 1 of the pairs.
  lu.assertOdds(store, first, function(_, id) return id == "bargee" end, 171 / 400)
end

tests["an attack hits if the d20 and aim reach the target's armour"] = function()
  lu.assertOdds(cast("bargee", "eel"), use("bargee", "boathook", "eel"), isHurt "eel", 14 / 20) -- 7 + 5 is 12.
end

tests["a 1 misses, whatever the aim"] = function()
  local store = cast("bargee", "eel")
  store:dispatch(World.setLevel("bargee", 30))
  lu.assertOdds(store, use("bargee", "boathook", "eel"), isHurt "eel", 19 / 20)
end

tests["a critical doubles the dice, and not the bonus"] = function()
  local store = cast("bargee", "sexton")
  rolling(store, { 19, 6 }, use("bargee", "boathook", "sexton"))
  lu.assertEquals(lost(store:getState(), "sexton"), 6 + 3)
  rolling(store, { 20, 6, 2 }, use("bargee", "boathook", "sexton"))
  lu.assertEquals(lost(store:getState(), "sexton"), (6 + 3) + (6 + 2 + 3))
end

tests["an attack on one who reels takes the better of two dice"] = function()
  local store = cast("bargee", "eel")
  give(store, "eel", "reeling")
  lu.assertOdds(store, use("bargee", "boathook", "eel"), isHurt "eel", 1 - (6 / 20) ^ 2)
end

tests["an attack by one who is silted takes the worse of two dice"] = function()
  local store = cast("bargee", "eel")
  give(store, "bargee", "silted")
  lu.assertOdds(store, use("bargee", "boathook", "eel"), isHurt "eel", (14 / 20) ^ 2)
end

tests["advantage and disadvantage cancel"] = function()
  local store = cast("bargee", "eel")
  give(store, "eel", "reeling")
  give(store, "bargee", "silted")
  lu.assertOdds(store, use("bargee", "boathook", "eel"), isHurt "eel", 14 / 20)
end

tests["a peal is rolled once for all enemies, and each that saves takes half"] = function()
  local store = cast("ringer", "bargee", "sexton", "urchin")
  rolling(store, { 2, 3, 6, 13, 13 }, use("ringer", "peal")) -- Only the sexton's 13 makes 14.
  local state = store:getState()
  lu.assertEquals({ lost(state, "sexton"), lost(state, "urchin"), lost(state, "bargee") }, { 5, 11, 0 })
end

tests["wickfire gains a die at every odd level"] = function()
  for level, faces in ipairs { { 19, 4 }, { 19, 4 }, { 19, 4, 4 }, { 19, 4, 4 }, { 19, 4, 4, 4 } } do
    local store = cast("ringer", "sexton")
    store:dispatch(World.setLevel("ringer", level))
    rolling(store, faces, use("ringer", "wickfire", "sexton"))
    lu.assertEquals(lost(store:getState(), "sexton"), 4 * (#faces - 1) + 3)
  end
end

tests["a chant adds 2 to the attacks of allies, and not to those of enemies"] = function()
  local store = cast("chandler", "bargee", "eel")
  store:dispatch(use("chandler", "chant"))
  lu.assertOdds(store, use("bargee", "boathook", "eel"), isHurt "eel", 16 / 20)
  lu.assertOdds(store, use("eel", "bite", "bargee"), isHurt "bargee", 14 / 20)
end

tests["damage ends a chant, unless its caster saves against 7 and half the damage"] = function()
  local store = cast("chandler", "bargee", "eel")
  store:dispatch(use("chandler", "chant"))
  local function chants(state) return state.world.entities.chandler.conditions.chanting ~= nil end
  lu.assertOdds(store, damage("chandler", 9), chants, 11 / 20) -- 10 + 1 is 7 + 4.
  rolling(store, { 9 }, damage("chandler", 9))
  lu.assertOdds(store, use("bargee", "boathook", "eel"), isHurt "eel", 14 / 20)
end

tests["a ward is spent before health"] = function()
  local store = cast("chandler", "bargee")
  rolling(store, { 2 }, use("chandler", "wax_ward", "bargee")) -- 2 + 5
  store:dispatch(damage("bargee", 4))
  lu.assertEquals(lost(store:getState(), "bargee"), 0)
  store:dispatch(damage("bargee", 5))
  lu.assertEquals(lost(store:getState(), "bargee"), 4 + 5 - 7)
  lu.assertNil(entity(store, "bargee").conditions.warded)
end

tests["of two wards the greater stays"] = function()
  local store = cast "bargee"
  give(store, "bargee", "warded", 7)
  give(store, "bargee", "warded", 3)
  store:dispatch(damage("bargee", 12))
  lu.assertEquals(lost(store:getState(), "bargee"), 12 - 7)
end

tests["bronze takes 2 less from all but sound"] = function()
  local store = cast "clapper"
  local function loss(state) return lost(state, "clapper") end
  lu.assertOdds(store, damage("clapper", 5, "edge"), loss, { [3] = 1 })
  lu.assertOdds(store, damage("clapper", 1, "edge"), loss, { [0] = 1 })
  lu.assertOdds(store, damage("clapper", 5, "sound"), loss, { [5] = 1 })
end

tests["spines prick whoever hits in melee, and no caster"] = function()
  local store = cast("bargee", "ringer", "urchin")
  local function loss(state) return lost(state, "bargee") end
  lu.assertOdds(store, use("bargee", "boathook", "urchin"), loss, { [2] = 16 / 20, [0] = 4 / 20 })
  lu.assertOdds(store, use("ringer", "wickfire", "urchin"), isHurt "ringer", 0)
end

tests["a called eel fights for its caller"] = function()
  local store = cast("ringer", "sexton")
  local eel
  store:onEvent("world/spawned", function(_, _, event) eel = event.data.target end)
  store:dispatch(use("ringer", "call_eel"))
  lu.assertEquals(entity(store, "ringer").res.nerve, 0)
  lu.assertOdds(store, Abilities.actions.act(eel), isHurt "sexton", 13 / 20) -- 8 + 3 is 11.
end

tests["a cordial heals 2d6+1 and is used up, by choice or by behaviour"] = function()
  for _, drink in ipairs { Abilities.actions.useItem("ada", "cordial"), Abilities.actions.act "ada" } do
    local store = cast()
    store:dispatch(World.spawn { id = "ada", from = "bargee", inventory = { cordial = 2 } })
    store:dispatch(damage("ada", 20))
    rolling(store, { 3, 5 }, drink)
    lu.assertEquals({ lost(store:getState(), "ada"), store:getState().world.inventory.ada.cordial }, { 20 - 9, 1 })
  end
end

tests["a raised shield turns the four closest hits, for one nerve"] = function()
  local function outcome(state)
    return (lost(state, "bargee") > 0 and "hit " or "missed ") .. state.world.entities.bargee.res.nerve
  end
  -- The eel hits from 7, and past the shield from 11.
  local odds = { ["missed 3"] = 6 / 20, ["missed 2"] = 4 / 20, ["hit 3"] = 10 / 20 }
  lu.assertOdds(
    shielded(),
    use("eel", "bite", "bargee"),
    outcome,
    odds,
    { policies = { party = talus.policies.first } }
  )
end

tests["the defender sees the roll, and may keep the shield down"] = function()
  local store = shielded()
  testing.forceDice(store, { 8, 4 })
  store:dispatch(use("eel", "bite", "bargee"))
  local question = store:pending()
  lu.assertEquals({ question.who, question.name, question.data.roll }, { "party", "shield", 8 })
  store:dispatch(talus.actions.answer "take")
  lu.assertEquals({ lost(store:getState(), "bargee"), entity(store, "bargee").res.nerve }, { 4 + 2, 3 })
end

tests["one with no nerve is not asked to raise a shield"] = function()
  local store = shielded()
  store:dispatch(
    talus.dsl.actions.apply { { op = "adjustResource", target = "bargee", resource = "nerve", amount = -3 } }
  )
  lu.assertOdds(store, use("eel", "bite", "bargee"), isHurt "bargee", 14 / 20)
end

tests["the party wins most fights in the nave, and is asked nothing"] = function()
  local wins = 0
  for seed = 1, 100 do
    local winner = encounter("nave", seed):dispatch(Encounters.actions.play())
    lu.assertNotNil(winner)
    if winner == "party" then wins = wins + 1 end
  end
  lu.assertAlmostEquals(wins, 70, 10)
end

tests["the party is asked what to do in the bell loft"] = function()
  local store = encounter("bell_loft", 1, "party")
  store:dispatch(Encounters.actions.play())
  lu.assertEquals(store:pending().who, "party")
end

tests["the last round on the stair is won by living through the bite, and killing with the hook"] = function()
  local store = encounter("stair", 1, "party")
  testing.forceAnswers(store, { "barge" })
  rolling(store, { 1, 1 }, Encounters.actions.playRound())
  local survives = 1 - 1 / 20 * 3 / 16 -- Only a critical whose 2d4 show 7 or 8 takes all 9 health.
  local kills = 12 / 20 * 6 / 8 + 1 / 20 * 63 / 64 -- 8 to 19 hit, and then a d8 needs 3. On a 20, only two ones fall short.
  lu.assertAlmostEquals(store:solve(Encounters.goal "party").value, survives * kills, 1e-9)
end

return tests
