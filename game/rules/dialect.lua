-- What the game's packs may say, beyond what every pack can.
local Narrative = require "talus.rules.narrative"
local talus = require "talus"

local COLOURS = { "white", "grey", "red", "orange", "yellow", "green", "cyan", "blue", "violet", "brown" }
local FREE_KEYS = { "a", "d", "e", "f", "g", "o", "p", "r", "s", "t", "v", "w" }
local GAITS = { "chasing", "flitting", "slow", "cowardly", "wary", "rooted" }

local GLYPH, COLOUR =
  { name = "glyph", type = "string", default = "?" },
  { name = "colour", type = "enum", values = COLOURS, default = "white" }
local TARGET = { name = "target", type = "entity", required = true }

---@param name string
---@param section string
---@return talus.FieldDeclaration
local function counts(name, section)
  return {
    name = name,
    type = "map",
    keys = { type = "id", section = section },
    of = { type = "whole", min = 0, max = 1000 },
  }
end

---@param action talus.Action
---@return table[]
local function dispatching(action) return { { op = "dispatch", action = action } } end

-- The ids that the game's code can't do without.
local NEEDED = {
  ["content.abilities"] = { "strike" },
  ["content.monsters"] = { "surveyor" },
  ["content.skills"] = { "melee", "slinging", "surveying" },
  ["rules.attributes"] = { "brawn" },
  ["rules.damageTypes"] = { "blow" },
  ["rules.derivedStats"] = { "armour", "evasion", "might" },
  ["rules.resources"] = { "health", "oil" },
  ["story.characters"] = { "hero" },
}

---@param scene table
---@return boolean
local function canEnd(scene)
  for _, intention in ipairs(scene.intentions or {}) do
    if type(intention.success) == "table" and intention.success.finish then return true end
  end
  return false
end

---@param pack talus.Pack
---@param report talus.ReportFault
local function checkPlayable(pack, report)
  local floors = pack:ids "floors"
  local last = floors[1] and pack:get("floors", floors[#floors])
  if not (last and last.scene) then
    report("content.floors", "the last floor needs a scene, to end the game")
  elseif not canEnd(pack:get("story.scenes", last.scene)) then
    report("story.scenes." .. last.scene, 'the last scene needs an intention whose success has a "finish"')
  end
  for section, ids in talus.pairs(NEEDED) do
    for _, id in ipairs(ids) do
      if not pack:find(section, id) then
        report(section, ('the game needs one of these with the id "%s"'):format(id))
      end
    end
  end
end

return talus.dsl.extend({ sections = Narrative.sections }).extend {
  actions = { ["world/spawn"] = { fields = { { name = "cell", type = "whole" } } } },
  effects = {
    blow = {
      sentence = "{{target}} takes {{amount}} damage, plus the might of {{actor}}, less armour",
      fields = {
        { name = "actor", type = "entity", required = true },
        TARGET,
        { name = "amount", type = "number", required = true },
      },
      intents = function(args, state)
        local stats = talus.world.selectors.stats
        local amount = args.amount + stats(state, args.actor).derived.might - stats(state, args.target).derived.armour
        return { { op = "damage", target = args.target, amount = math.max(1, amount), damageType = "blow" } }
      end,
    },
    reveal = {
      sentence = "the floor is mapped",
      fields = {},
      intents = function() return dispatching { type = "map/reveal" } end,
    },
    whisk = {
      sentence = "{{target}} is set down elsewhere",
      fields = { TARGET },
      intents = function(args) return dispatching { type = "game/whisk", id = args.target } end,
    },
    startQuest = {
      sentence = "the quest {{quest}} starts",
      fields = { { name = "quest", type = "id", section = "quests", required = true } },
      intents = function(args) return dispatching(require("talus.rules.quests").actions.start(args.quest)) end,
    },
  },

  sections = {
    ["rules.advancement"] = { setting = { type = "list", of = "whole" } },
    ["rules.conditions"] = { fields = { { name = "pins", type = "boolean" } } },
    ["content.abilities"] = {
      fields = {
        { name = "key", type = "enum", values = FREE_KEYS },
        { name = "skill", type = "id", section = "skills" },
        { name = "verb", type = "string", default = "attacks" },
        { name = "range", type = "whole", min = 1, default = 1 },
      },
    },
    ["content.monsters"] = {
      fields = {
        GLYPH,
        COLOUR,
        { name = "gait", type = "enum", values = GAITS, default = "chasing" },
        { name = "experience", type = "whole", min = 0, default = 0 },
        { name = "dialogue", type = "id", section = "dialogues" },
        counts("kit", "items"),
      },
    },
    ["content.items"] = {
      fields = { { name = "grade", type = "whole", default = 0 }, { name = "range", type = "whole", min = 1 } },
    },
    ["content.lootTables"] = { fields = { GLYPH, COLOUR } },
    ["content.floors"] = {
      noun = "floor",
      check = checkPlayable,
      fields = {
        { name = "width", type = "whole", min = 30, max = 200, required = true },
        { name = "height", type = "whole", min = 15, max = 200, required = true },
        counts("monsters", "monsters"),
        counts("finds", "lootTables"),
        counts("traps", "traps"),
        { name = "strongroom", type = "list", default = {}, of = { type = "id", section = "lootTables" } },
        { name = "guard", type = "id", section = "monsters" },
        { name = "scene", type = "id", section = "story.scenes" },
      },
    },
  },
}
