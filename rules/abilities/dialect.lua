-- What abilities add to a pack and to a spawn.
local internal = require "talus.rules.abilities.internal_types"
local types = require "talus.rules.abilities.types"

local ABILITY = { type = "id", section = "abilities" }
local COST = { type = "expression", of = { type = "number", min = 0 }, literal = true, binds = { "actor" } }
local BEHAVIOUR = {
  type = "record",
  noun = "behaviour",
  sentence = "[use {{use}}][use {{useItem}}][{{move}}][, with {{target}} as the target][ if {{when}}][, at a priority of {{priority}}]",
  fields = {
    { name = "priority", type = "number", default = 0 },
    { name = "when", type = "predicate", rolls = true },
    { name = "target", type = "expression", of = "entity", orNull = true, rolls = true, binds = { "actor" } },
    { name = "use", type = "id", section = "abilities" },
    { name = "useItem", type = "id", section = "items" },
    { name = "move", type = "enum", values = { "approach", "retreat" } },
  },
}

local DISTANCE = { type = "expression", of = { type = "number", min = 0 }, literal = true, binds = { "actor" } }
local AREA = {
  type = "record",
  noun = "area",
  sentence = "a {{shape}} of {{radius}}[, which hits only {{hits}}]",
  fields = {
    { name = "shape", type = "enum", values = { "circle", "square", "diamond", "cone", "line" }, default = "circle" },
    { name = "radius", type = DISTANCE, required = true },
    { name = "hits", type = "enum", values = { "enemies", "allies", "all" } },
  },
}
local AIMED = { "actor", "target", "cell" }
local IS_AIMED = { single = true, cell = true }

local TARGETS = { name = "targets", type = "enum", values = { "enemies", "allies", "all" }, yields = true }
local MOST_VALUES = 12
local IS_BOUND = { actor = true, target = true, cell = true, check = true }

---@param name string
---@param yields? boolean
---@return talus.FieldDeclaration
local function branch(name, yields)
  return { name = name, type = "effects", binds = AIMED, bindsFrom = "let", bindsIf = "check", yields = yields }
end

-- This file is loaded while `talus` is, so it can't require that module, or one that does, until later.

---Calls `visit` with each ability that has that field of this system's, and its path.
---@param pack talus.Pack
---@param name string
---@param visit fun(entry: table, path: string)
local function eachWith(pack, name, visit)
  for _, id in ipairs(pack:idsWith("abilities", require("talus").content.field(pack, "content.abilities", name))) do
    visit(require("talus.rules.abilities.fields").ability(pack, pack:get("abilities", id)), "content.abilities." .. id)
  end
end

---@param pack talus.Pack
---@param report talus.ReportFault
local function checkAbilities(pack, report)
  -- The empty pack is checked while `talus` is still loading.
  if not pack:ids("abilities")[1] then return end
  for _, name in ipairs { "onCritical", "onFail" } do
    eachWith(pack, name, function(entry, path)
      if entry.check or name == "onFail" and entry.onCritical then return end
      report(path, 'an ability with "onCritical" or "onFail" needs a "check"')
    end)
  end
  eachWith(pack, "area", function(entry, path)
    if entry.targeting == "none" then
      report(
        path .. ".area",
        'an ability with an area can\'t have the targeting "none"; for one round its user, use "self"'
      )
    elseif (entry.area.shape == "cone" or entry.area.shape == "line") and not IS_AIMED[entry.targeting] then
      report(path .. ".area", 'a cone or a line must be aimed; use the targeting "single" or "cell"')
    end
  end)
  eachWith(pack, "let", function(entry, path)
    for i, name in ipairs(require("talus").keys(entry.let)) do
      if i > MOST_VALUES or IS_BOUND[name] or not name:find "^[^.[]+$" then
        local message = '"let" has up to %d names, each one word with no dot, and none of actor, target, cell and check'
        return report(("%s.let.%s"):format(path, name), message:format(MOST_VALUES))
      end
    end
  end)
end

---@param pack talus.Pack
---@param report talus.ReportFault
local function checkBehaviours(pack, report)
  for _, id in ipairs(pack:idsWith("monsters", "behaviour")) do
    for i, behaviour in ipairs(pack:get("monsters", id).behaviour) do
      local path = ("content.monsters.%s.behaviour[%d]"):format(id, i)
      if (behaviour.use and 1 or 0) + (behaviour.useItem and 1 or 0) + (behaviour.move and 1 or 0) ~= 1 then
        report(path, 'a behaviour needs "use", an ability; or else "useItem"; or else "move"')
      elseif behaviour.useItem and not pack:get("items", behaviour.useItem).onUse then
        report(path .. ".useItem", 'this item has no "onUse"')
      end
    end
  end
end

---@type talus.Extension
return {
  sections = {
    {
      name = "content.abilities",
      noun = "ability",
      fields = {
        {
          name = "targeting",
          type = "enum",
          values = { "self", "single", "allEnemies", "allAllies", "all", "none", "cell" },
          default = "single",
        },
        TARGETS,
        { name = "range", type = DISTANCE, yields = true },
        { name = "needsSight", type = "boolean", yields = true },
        { name = "area", type = AREA, yields = true },
        { name = "when", type = "predicate", label = "only when", binds = AIMED },
        { name = "costs", type = "map", keys = { type = "id", section = "resources" }, of = COST },
        {
          name = "cooldown",
          type = "expression",
          of = { type = "whole", min = 0 },
          literal = true,
          binds = { "actor" },
          default = 0,
        },
        { name = "time", type = "number", label = "turns that it takes", min = 0.001, max = 1000, yields = true },
        {
          name = "let",
          type = "map",
          of = { type = "expression", rolls = true, binds = AIMED },
          label = "worked out once",
          yields = true,
        },
        { name = "simultaneous", type = "boolean", label = "hits all targets at once", yields = true },
        {
          name = "check",
          type = "id",
          section = "talus:checks",
          label = "needs a success at the check",
          yields = true,
        },
        branch "onUse",
        branch("onCritical", true),
        branch("onFail", true),
      },
      check = checkAbilities,
    },
    { name = "content.items", fields = { { type = TARGETS, name = "targets", after = "onUse", yields = true } } },
    {
      name = "content.monsters",
      fields = {
        { name = "abilities", after = "ancestry", type = "list", of = ABILITY },
        { name = "behaviour", after = "abilities", type = "list", of = BEHAVIOUR, default = {} },
      },
      check = checkBehaviours,
    },
  },
  effects = {
    {
      name = "use",
      yields = true,
      sentence = "have {{actor}} use {{ability}}[ on {{target}}][ at {{cell}}]",
      fields = {
        { name = "ability", type = ABILITY, required = true },
        { name = "actor", type = "entity", required = true },
        { name = "target", type = "entity" },
        { name = "cell", type = "place" },
      },
      intents = function(args, state)
        require("talus").sliceOf(state, "abilities")
        args.type, args.target = internal.USE_GRANTED, args.cell or args.target
        return { { op = "dispatch", action = args } }
      end,
    },
  },
  actions = { ["world/spawn"] = { fields = { { name = "abilities", type = "list", of = ABILITY } } } },
  events = { types.USED, types.ITEM_USED },
}
