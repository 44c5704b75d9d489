local lu = require "luaunit"
local native = require "talus.native"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, load, parse = talus.dsl.build, talus.content.load, talus.content.parse
local SAMPLE = shell.read(world.SAMPLE)

local function items(...) return talus.json.encode { content = { items = { ... } } } end

--- The overlay has one fault, which reads so.
local function hasFault(overlay, text)
  local faults = world.faults(overlay)
  lu.assertEquals(#faults, 1, table.concat(faults, "\n"))
  support.contains(faults[1], text)
end

local function ability(fields)
  fields.id = "a"
  return { content = { abilities = { fields } } }
end

local function gate(path) return ability { when = B.test(B.ref(path)) } end

return {
  ["a pack of format 1 opens whole"] = function()
    local pack = load(world.SAMPLE)
    lu.assertEquals(pack:ids "content.abilities", { "pinch", "scald", "bellow" })
    lu.assertEquals(pack:find("items", "salt").extra, { glyph = "*" })
    lu.assertEquals({ pack:find "vitalResource", pack:find("conditions", "burning").stacking }, { "hp", "refresh" })
    lu.assertEquals(pack:find("attributes", "might").modifier:evaluate { value = 7 }, -2)
    lu.assertEquals({ pack:find("items", "rake").procs[1].on, pack:warnings() }, { "world/died", {} })
  end,

  ["idsWith lists the entries in which a field is written"] = function()
    local list = { { id = "b", slot = "hand" }, { id = "c", slot = talus.null }, { id = "a", slot = "head" } }
    local pack = talus.content.parse { ["pack.json"] = { content = { items = list } } }
    lu.assertEquals({ pack:idsWith("items", "slot"), pack:idsWith("items", "nowhere seen") }, { { "b", "a" }, {} })
    support.raises("invalid_argument", "a field's name", pack.idsWith, pack, "items")
  end,

  ["the starter pack has no faults, and uses every section but those that it has no need of"] = function()
    local pack, unused = load "content/starter", {}
    lu.assertEquals(pack:warnings(), {})
    for _, section in ipairs(require("talus.native").declarationOf(pack).sections) do
      local first = section.type.type ~= "record" and pack:find(section.name) or pack:ids(section.name)[1]
      if not first then unused[#unused + 1] = section.name end
    end
    lu.assertEquals(
      unused,
      { "rules.rounding", "rules.terrains", "rules.directions", "rules.cutCorners", "rules.turnOrders" }
    )
  end,

  ["an entry is a copy, and an unknown name gets the nearest"] = function()
    local pack = load(world.SAMPLE)
    pack:find("abilities", "scald").costs.focus = 9
    lu.assertEquals({ pack:get("abilities", "scald").costs, pack:find("abilities", "scold") }, { { focus = 1 } })
    support.raises("invalid_argument", 'did you mean "scald"?', pack.get, pack, "abilities", "scold")
    support.raises("invalid_argument", 'did you mean "abilities"?', pack.find, pack, "abilites", "scald")
  end,

  ["a misspelt operator reads as file, line, column, path and hint"] = function()
    local err = support.raises("invalid_content", "", parse, { ["pack.json"] = SAMPLE:gsub('"gte"', '"fgte"', 1) })
    lu.assertEquals(
      err.message,
      'pack.json:39:19: "fgte" is not a valid predicate operator (at content.abilities.2.when.fgte)\n  did you mean "gte"?'
    )
  end,

  ["one pass finds faults of syntax, form, ids, paths and cycles"] = function()
    local text = SAMPLE:gsub('"format": 1,', '"format": 1')
      :gsub('"add": %[10, { "ref": "actor.mod.wits"', '"add": [10, { "ref": "actor.derived.guard"')
      :gsub('"extend"', '"extnd"')
      :gsub('"1d4"', '"1d"')
      :gsub('"loot": "shallows"', '"loot": "shalows"')
      :gsub("party.0.inventory.salt", "party.0.inventory.slat")
    local lines = {}
    for i, fault in ipairs(support.raises("invalid_content", "", parse, { ["p.json"] = text }).faults) do
      lines[i] = fault.line
    end
    lu.assertEquals(lines, { 2, 16, 22, 31, 55, 71 })
  end,

  ["each kind of slip gets its cause or its nearest name"] = function()
    for _, case in ipairs {
      { ability { coolDown = 1 }, 'did you mean "cooldown"?' },
      { ability { cooldown = "2" }, "remove the quotes" },
      { ability { targeting = "allEnemy" }, 'did you mean "allEnemies"?' },
      { ability { costs = { focsu = 1 } }, 'did you mean "focus"?' },
      { ability { onUse = B.learnLore { entry = "the_old_sluice" } }, "needs its brackets" },
      { ability { onUse = { B.heal { target = world.TARGET, amount = "2d6" } } }, '{ "roll": "2d6" }' },
      { ability { onUse = { B.heal { target = world.TARGET, amount = B.add(1, "2") } } }, "remove the quotes" },
      { ability { onUse = { B.removeCondition { target = "x", condition = "burnin" } } }, 'did you mean "burning"?' },
      { ability { when = B.chance(0.5) }, "a gate can't use" },
      { ability { when = { ["and"] = {} } }, 'did you mean "all"?' },
      { ability { cooldown = { ref = "purse", default = 1 } }, 'did you mean "else"?' },
      { ability { cooldown = B.ref("purse", "1") }, "remove the quotes" },
      { ability { onUse = { B.heal { target = B.ref "target", amount = 1 } } }, 'did you mean "target.id"?' },
      {
        ability { onUse = { B.learnLore { entry = B.cond(true, "the_old_sluice", "the_old_slice") } } },
        "no lore entry",
      },
      { gate "actor.attr.mihgt", 'did you mean "might"?' },
      { gate "acter.level", 'did you mean "actor"?' },
      { gate "actor.hp", 'did you mean "res.hp"?' },
      { gate "party[0].level", "party.0.level" },
      { gate "quests.gather_salt.staus", 'did you mean "status"?' },
      { { rules = { derivedStats = { { id = "d", formula = B.roll "d6" } } } }, "a formula can't use" },
      { { rules = { attributes = { { id = "luck", min = 3, max = 1 } } } }, '"min" is above' },
      { { abilities = {} }, 'it belongs in "content"' },
      { { format = 2, whatever = 1 }, "newer Talus" },
      { { content = { items = { { name = "Rope" } } } }, 'needs "id"' },
      { { content = { items = { { id = "i", procs = { B.rule(true, {}, "world/dead") } } } } }, "has no event" },
      {
        { narrative = { dialogues = { { id = "d", start = "helo", nodes = { { id = "hello" } } } } } },
        'did you mean "hello"?',
      },
    } do
      hasFault(case[1], case[2])
    end
  end,

  ["a fault of form hides none within it, or elsewhere"] = function()
    local onUse = B.heal { target = world.TARGET, amount = B.floor { B.ref "actor.mod.mihgt" } }
    lu.assertEquals(#world.faults(ability { onUse = onUse }), 3)
    local misplaced = {
      conditions = { { id = "c", stackng = "stack" } },
      monsters = { { id = "m", loot = "nope", conditionImmunities = { "c" } } },
    }
    lu.assertEquals(#world.faults { content = misplaced }, 3)
  end,

  ["a minimum may read its maximum, and a maximum a later resource"] = function()
    local hp = { id = "hp", max = B.add(5, B.ref "actor.res.focus"), min = B.neg(B.ref "actor.max.hp") }
    local store, state = world.new { rules = { resources = { hp } } }
    store:dispatch(world.apply(world.hurt("crab", 99)))
    lu.assertEquals({ state.world.entities.ada.res.hp, state.world.entities.crab.res.hp }, { 8, -8 })
  end,

  ["what may be meant is only a warning"] = function()
    hasFault(gate "weather.wind", "warning ")
    hasFault(ability { cooldown = B.div(1, 0) }, "warning ")
    hasFault(ability { when = B.test "flags.open" }, "warning ")
    hasFault({ rules = { conditions = { { id = "c", onTick = { world.mark(world.TARGET) } } } } }, 'owner is "actor"')
    hasFault(ability { onUse = { B.repeat_(10001, {}) } }, "warning ")
    lu.assertEquals(world.faults(ability { onUse = { B.repeat_(10000, {}) } }), {})
  end,

  ["a cycle is found through modifiers and maximums too"] = function()
    local function stats(list) return { rules = { derivedStats = list } } end
    hasFault(
      stats { { id = "a", formula = B.ref "actor.derived.b" }, { id = "b", formula = B.ref "actor.derived.a" } },
      "derived.a > derived.b > derived.a"
    )
    hasFault(
      { rules = { conditions = { { id = "c", modifiers = { guard = B.ref "actor.derived.guard" } } } } },
      "cycle"
    )
    hasFault({ rules = { resources = { { id = "focus", max = B.ref "actor.max.focus" } } } }, "cycle")
  end,

  ["formulas can wait 100 deep, and no more"] = function()
    local list = { { id = "s1", formula = B.add(1) } }
    for i = 2, 101 do
      list[i] = { id = "s" .. i, formula = B.add(1, B.ref("actor.derived.s" .. i - 1)) }
    end
    local _, state = world.new { rules = { derivedStats = list } }
    local function read(id)
      return talus.dsl.expression(B.ref("actor.derived." .. id)):evaluate({ actor = "ada" }, state)
    end
    lu.assertEquals(read "s100", 100)
    support.raises("program_error", "more than 100 formulas", read, "s101")
  end,

  ["an error at run time has the same file, line and path"] = function()
    local store = talus.createStore { content = load(world.SAMPLE) }
    local scald = talus.content.of(store:getState()):get("abilities", "scald").onUse
    local err = support.refuses(
      store,
      talus.dsl.actions.run(scald, { actor = "no", target = "x" }),
      "program_error",
      "format-1.json:35:"
    )
    lu.assertEquals(err.path, "content.abilities.1.onUse.0.damage.amount.add.1.ref")
  end,

  ["a folder's files join in name order, and a later pack replaces by id"] = function()
    shell.withFiles({
      ["base/b.json"] = items { id = "lamp", name = "Lamp", slot = "hand" },
      ["base/a.json"] = items { id = "rope" },
      ["base/.a.json"] = "junk",
      ["base/notes.txt"] = "junk",
      ["base/inner.json/c.json"] = "junk",
      ["mod.json"] = items({ id = "oil" }, { id = "lamp", name = "Lantern" }),
      ["twice/a.json"] = items { id = "rope" },
      ["twice/b.json"] = items { id = "rope" },
      ["empty/notes.txt"] = "",
    }, function(folder)
      local pack = load(folder .. "/base/", folder .. "/mod.json")
      lu.assertEquals(pack:ids "items", { "rope", "lamp", "oil" })
      lu.assertEquals({ pack:get("items", "lamp").name, pack:get("items", "lamp").slot }, { "Lantern" })
      support.raises("invalid_content", 'the item "rope" is repeated', load, folder .. "/twice")
      support.raises("unreadable_file", "no .json files", load, folder .. "/empty")
      support.raises("unreadable_file", "missing.json", load, folder .. "/missing.json")
      support.raises("unreadable_file", "from the current folder", load, "missing")
    end)
  end,

  ["a list of faults ends at 10,000, and its message at 100"] = function()
    local err = support.raises(
      "invalid_content",
      "and 9901 more",
      parse,
      { ["p.json"] = '{"content":{"items":[' .. ("1,"):rep(10001) .. "]}}" }
    )
    lu.assertEquals({ #err.faults, err.faults[10001].message }, { 10001, "there are too many faults to go on" })
  end,

  ["a damaged pack loads or is refused, and leaks nothing"] = function()
    local random, pieces =
      talus.generator "damage", { "", "null", "[]", "{}", '"x"', "-1", "1e300", ",", '"', "{", "]", "\0" }
    local function attempt(times)
      for _ = 1, times do
        local at = random.int(1, #SAMPLE)
        local text = SAMPLE:sub(1, at) .. random.pick(pieces) .. SAMPLE:sub(at + random.int(1, 12))
        local ok, result = pcall(parse, { ["p.json"] = text })
        lu.assertTrue(ok or result.code == "invalid_content", tostring(result))
      end
      support.collect()
      return native.heapBytes()
    end
    lu.assertEquals(attempt(1), attempt(500))
  end,

  ["a program outlives its pack, and a state its store"] = function()
    local modifier = load(world.SAMPLE):get("attributes", "wits").modifier
    local state = select(2, world.new())
    support.collect()
    lu.assertEquals({ modifier:evaluate { value = 12 }, talus.world.selectors.stats(state, "ada").max.hp }, { 1, 12 })
  end,
}
