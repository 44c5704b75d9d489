-- A pack that loads is explained, and played by every bundled rule that reads it.
local Abilities = require "talus.rules.abilities"
local Dialogue = require "talus.rules.dialogue"
local Loot = require "talus.rules.loot"
local Skills = require "talus.rules.skills"
local Traps = require "talus.rules.traps"
local common = require "spec.fuzz.common"
local talus = require "talus"

local World, allOrNothing = talus.world.actions, common.allOrNothing
local MOST_OF_A_SECTION = 4

local SLICES = { Abilities.slice, Dialogue.slice, Loot.slice, Skills.slice, Traps.slice }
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

-- What is done with an entry of each section.
local USES = {
  ancestries = function(id) return { World.spawn { id = "of " .. id, ancestry = id } } end,
  monsters = function(id) return { World.spawn { id = id, from = id }, Abilities.actions.act(id, "a") } end,
  abilities = function(id) return { Abilities.actions.learn("a", id), Abilities.actions.use("a", id, "b") } end,
  conditions = function(id) return { applying { op = "applyCondition", target = "b", condition = id } } end,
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
  allOrNothing(store, "dispatch", World.spawn { id = "a", party = true, ancestry = pack:ids("ancestries")[1] })
  allOrNothing(store, "dispatch", World.spawn { id = "b" })
  for section, use in talus.pairs(USES) do
    for i, id in ipairs(pack:ids(section)) do
      if i > MOST_OF_A_SECTION then break end
      common.try(talus.explain, pack, section, id)
      for _, action in ipairs(use(id)) do
        allOrNothing(store, "dispatch", action)
      end
    end
  end
  allOrNothing(store, "dispatch", talus.actions.tick())
  common.try(store.messages, store)
  local hash = store:hash()
  assert(allOrNothing(store, "restore", store:save()) and store:hash() == hash, "its save did not restore")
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

return {
  isJson = true,
  seeds = seeds,
  run = function(text)
    local isLoaded, pack = common.try(talus.content.parse, { ["pack.json"] = text })
    if isLoaded then play(talus.createStore { content = pack, slices = SLICES, limits = common.LIMITS }, pack) end
  end,
}
