-- A pack that loads is explained, and played by every bundled rule that reads it.
local Abilities = require "talus.rules.abilities"
local Checks = require "talus.rules.checks"
local Dialogue = require "talus.rules.dialogue"
local Encounters = require "talus.rules.encounters"
local Loot = require "talus.rules.loot"
local Skills = require "talus.rules.skills"
local Traps = require "talus.rules.traps"
local Turns = require "talus.rules.turns"
local common = require "spec.fuzz.common"
local talus = require "talus"

local World, allOrNothing = talus.world.actions, common.allOrNothing
local MOST_OF_A_SECTION, MOST_ANSWERS, TURNS = 4, 4, 6

local SLICES = { Abilities.slice, Dialogue.slice, Loot.slice, Skills.slice, Traps.slice, Turns.slice, Encounters.slice }
for _, name in ipairs { "modifiers", "quests" } do
  SLICES[#SLICES + 1] = require("talus.rules." .. name).slice
end

local function applying(intent) return talus.dsl.actions.apply({ intent }, "a") end

local function talk(dispatch, getState)
  for _ = 1, 3 do
    local option = Dialogue.selectors.options(getState())[1]
    if option then dispatch(Dialogue.actions.choose(option.id)) end
  end
end

local function answer(store)
  local question = store:pending()
  return question and allOrNothing(store, "dispatch", talus.actions.answer(question.options[#question.options]))
end

local function checkSave(store)
  local hash = store:hash()
  assert(allOrNothing(store, "restore", store:save()) and store:hash() == hash, "its save did not restore")
end

--- Each question is answered. A pack may ask without end, so after a few the action is undone.
local function perform(store, action)
  allOrNothing(store, "dispatch", action)
  for _ = 1, MOST_ANSWERS do
    if not answer(store) then break end
  end
  while store:pending() and store:undo() do
  end
end

local function fight(id)
  local actions = { Encounters.actions.stop(), Encounters.actions.start(id) }
  for i = 1, TURNS do
    actions[i + 2] = Encounters.actions.playTurn()
  end
  return actions
end

local function takeTurns(id)
  -- The others may be stunned for good by now, and then no turn would ever come.
  local nextTurn, newcomer = Turns.actions.next(), "by " .. id
  return { World.spawn { id = newcomer }, Turns.actions.start(id, { "a", "b", newcomer }), nextTurn, nextTurn, nextTurn }
end

local function afflict(id)
  local function by(source)
    return talus.dsl.actions.apply({ { op = "applyCondition", target = "b", condition = id } }, source)
  end
  return { by "a", by "b" }
end

-- What is done with an entry of each section.
local USES = {
  ancestries = function(id) return { World.spawn { id = "of " .. id, ancestry = id } } end,
  monsters = function(id)
    return {
      World.spawn { id = id, from = id, position = { 1, 0 } },
      Abilities.actions.act(id, "a"),
      Abilities.actions.act(id),
      applying { op = "damage", target = id, amount = 3 },
    }
  end,
  abilities = function(id) return { Abilities.actions.learn("a", id), Abilities.actions.use("a", id, "b") } end,
  conditions = afflict,
  checks = function(id) return { Checks.actions.check { check = id, actor = "a", target = "b" } } end,
  encounters = fight,
  formulas = function() return {} end,
  turnOrders = takeTurns,
  items = function(id)
    local grant = applying { op = "grantItem", target = "a", item = id }
    return { grant, World.equip("a", id), Abilities.actions.useItem("a", id, "b") }
  end,
  lootTables = function(id) return { Loot.actions.roll(id, "a") } end,
  traps = function(id) return { Traps.actions.trigger(id, "a") } end,
  skills = function(id) return { Skills.actions.skillCheck { actor = "a", skill = id, target = "b" } } end,
  dialogues = function(id) return { Dialogue.actions.begin(id, "a", "b"), talk } end,
  quests = function(id) return { require("talus.rules.quests").actions.start(id) } end,
}

local function play(store, pack)
  perform(store, World.spawn { id = "a", party = true, position = { 0, 0 }, ancestry = pack:ids("ancestries")[1] })
  perform(store, World.spawn { id = "b", position = { 0, 1 } })
  for section, use in talus.pairs(USES) do
    for i, id in ipairs(pack:ids(section)) do
      if i > MOST_OF_A_SECTION then break end
      common.try(talus.explain, pack, section, id)
      for _, action in ipairs(use(id)) do
        perform(store, action)
      end
    end
  end
  perform(store, talus.actions.tick())
  common.try(store.messages, store)
  checkSave(store)
end

local seeds = { common.read "spec/fixtures/pack-format-1.json" }
local sample = talus.json.decode(seeds[1])
for i, case in ipairs(talus.json.decode(common.read "spec/fixtures/programs.json").cases) do
  local effects = case.kind == "effects" and case.node
    or {
      case.kind == "predicate" and { ["if"] = { when = case.node, ["then"] = {} } }
        or { setFlag = { flag = "f", value = case.node } },
    }
  local content = { traps = { { id = "t", onTrigger = effects } } }
  if i <= 60 then seeds[#seeds + 1] = talus.json.encode { rules = sample.rules, content = content } end
end
seeds[#seeds + 1] = talus.json.encode(talus.json.decode(common.read "spec/fixtures/fight.json"))
seeds[#seeds + 1] = talus.json.encode(talus.json.decode(common.read "spec/fixtures/cave.json"))
-- The mutator borrows keys and values from the seeds, so this one has the words that the others lack.
seeds[#seeds + 1] = [=[{ "rules": { "vitalResource": "hp", "resources": [{ "id": "hp", "max": 4 }], "conditions": [
  { "id": "c", "ticks": "turnStart", "stacking": "separate", "defaultDuration": 1,
    "onExpire": [{ "despawn": { "target": { "select": "all", "greatest": { "ref": "it.level" }, "random": true } } }] },
  { "id": "d", "ticks": "sourceTurnEnd", "traits": [{ "on": "turns/turnEnded", "as": "any", "then": [
    { "removeCondition": { "target": { "ref": "actor.id" }, "condition": "d" } }] },
    { "before": "applyCondition", "as": "source", "set": { "duration": 2, "target": { "choose": { "select": "all" }, "who": "a" } } }] }] },
  "content": { "monsters": [{ "id": "m", "traits": [{ "before": "damage", "as": "any", "set": { "target": { "ref": "actor.id" } },
    "then": [{ "steps": [[{ "spawn": { "from": "m", "side": "x", "level": 2, "name": "n" } }]] }] }] }] } }]=]
seeds[#seeds + 1] = [[{ "content": { "traps": [
  { "id": "a", "once": true, "extra": { "x": [1] }, "onTrigger": [{ "setFlag": { "flag": "f", "value": 1 } }] },
  { "id": "b", "extends": "a", "once": null, "onTrigger": { "0": null, "append": [], "prepend": [] } },
  { "id": "a", "patch": true, "extra": { "x": { "append": [2] } } }] } }]]

return {
  isJson = true,
  seeds = seeds,
  run = function(text)
    local isLoaded, pack = common.try(talus.content.parse, { ["pack.json"] = text })
    if isLoaded then
      play(
        talus.createStore { content = pack, slices = SLICES, limits = common.LIMITS, history = MOST_ANSWERS + 1 },
        pack
      )
    end
  end,
}
