local Abilities = require "talus.rules.abilities"
local Modifiers = require "talus.rules.modifiers"
local Narrative = require "talus.rules.narrative"
local lu = require "luaunit"
local native = require "talus.native"
local shell = require "spec.support.shell"
local talus = require "talus"

local World = talus.world.actions

local function packOf(changes)
  changes = changes or {}
  local proc = { on = "world/healed", ["then"] = { { adjustCurrency = { amount = 1 } } } }
  return talus.content.parse {
    ["p.json"] = {
      rules = {
        vitalResource = "hp",
        attributes = { { id = "might", default = 2 }, changes.attribute },
        resources = { { id = "hp", max = { mul = { changes.hp or 10, { ref = "actor.level" } } } }, changes.resource },
        derivedStats = { { id = "guard", formula = { ref = "actor.attr.might" } } },
        conditions = { { id = "wary", modifiers = { guard = { mul = { 2, { ref = "magnitude" } } } } } },
      },
      content = {
        abilities = {
          {
            id = changes.ability or "jab",
            onUse = { { damage = { target = { ref = "target.id" }, amount = changes.damage or 1 } } },
          },
        },
        items = {
          {
            id = changes.item or "ring",
            slot = "hand",
            modifiers = { guard = -1 },
            procs = changes.hasProc and { proc } or nil,
          },
        },
      },
    },
  }
end

local function newGame()
  local store = talus.createStore { content = packOf(), slices = { Abilities.slice }, history = 5 }
  store:dispatch(World.spawn { id = "ada", abilities = { "jab" }, inventory = { ring = 1 } })
  store:dispatch(World.equip("ada", "ring"))
  return store, store:getState()
end

local function codeOf(...) return select(2, pcall(...)).code end

return {
  ["a store plays on by a new pack, with its state, dice, log and views"] = function()
    local store, state = newGame()
    local levels, causes = state.world.entities.ada.res, {}
    store:dispatch(Abilities.actions.use("ada", "jab", "ada"))
    store:subscribe(function(_, cause) causes[#causes + 1] = cause end)
    local hash, messages, old = store:hash(), store:messages(), talus.content.entry(state, "abilities", "jab")
    lu.assertIs(talus.content.entry(state, "abilities", "jab"), old)
    lu.assertEquals(store:setContent(packOf { damage = 4, hasProc = true }), {})
    lu.assertEquals({ store:hash(), store:messages(), causes, (store:history()) }, { hash, messages, { "content" }, 0 })
    lu.assertNotIs(talus.content.entry(state, "abilities", "jab"), old)
    store:dispatch(Abilities.actions.use("ada", "jab", "ada"))
    store:dispatch(talus.dsl.actions.apply({ { op = "heal", target = "ada", amount = 1 } }, "ada"))
    lu.assertEquals({ levels.hp, state.world.purse }, { 10 - 1 - 4 + 1, 1 })
    store:fork():restore(store:save())
  end,

  ["the world is fitted to the new pack, and selectors see it"] = function()
    local store, state = newGame()
    local ada = state.world.entities.ada
    lu.assertEquals(talus.world.selectors.stats(state, "ada").max.hp, 10)
    local lost = store:setContent(packOf {
      hp = 6,
      attribute = { id = "luck", default = 3 },
      resource = { id = "mana", max = 4 },
      item = "cap",
      ability = "poke",
    })
    lu.assertEquals({ lost, ada.attr.luck, talus.toTable(ada.res) }, { { "jab", "ring" }, 3, { hp = 6, mana = 4 } })
    lu.assertEquals(talus.world.selectors.stats(state, "ada").max.hp, 6)
    store:setContent(packOf { hp = 20 })
    lu.assertEquals({ ada.res.hp, talus.world.selectors.stats(state, "ada").max.hp }, { 6, 20 })
  end,

  ["a pack can't be changed where that would be lost or unsafe"] = function()
    local store, state = newGame()
    local pack = talus.content.of(state)
    lu.assertEquals(codeOf(store.setContent, store, {}), "invalid_argument")
    lu.assertEquals(codeOf(store.dispatch, store, function() store:setContent(packOf()) end), "not_allowed")
    local recorder = store:record()
    lu.assertEquals(codeOf(store.setContent, store, packOf()), "not_allowed")
    recorder:stop()
    native.checkpoint(store)
    lu.assertEquals(codeOf(store.setContent, store, packOf()), "not_allowed")
    lu.assertIs(talus.content.of(state), pack)
  end,

  ["a change that would pass the memory limit leaves the old pack"] = function()
    local pack = packOf()
    local roomy = talus.createStore { content = pack }
    roomy:dispatch(World.spawn { id = "ada" })
    local store = talus.createStore { content = pack, limits = { memory = native.weight(roomy) + 3000 } }
    store:dispatch(World.spawn { id = "ada" })
    local hash = store:hash()
    lu.assertEquals(codeOf(store.setContent, store, packOf { attribute = { id = ("x"):rep(5000) } }), "limit_exceeded")
    lu.assertEquals({ store:hash(), talus.content.of(store:getState()) }, { hash, pack })
  end,

  ["a story in the store's pack follows a reload"] = function()
    local dialect, story = talus.dsl.extend { sections = Narrative.sections }, Narrative.inContent
    local files = { a = shell.read "content/ferry/people.json", b = shell.read "content/ferry/river.json" }
    local store = talus.createStore { content = dialect.content.parse(files), slices = { story.slice } }
    local function chance()
      return store:odds(story.actions.attempt("tam", "drift"), function(_, result) return result.success end).p[true]
    end
    store:dispatch(story.actions.begin "crossing")
    lu.assertAlmostEquals(chance(), 8 / 20, 1e-12)
    files.b = files.b:gsub('"dc": 15', '"dc": 10')
    store:setContent(dialect.content.parse(files))
    lu.assertAlmostEquals(chance(), 13 / 20, 1e-12)
    lu.assertEquals(story.selectors.records(store:getState()).scenes.crossing.intentions.drift.dc, 10)
  end,

  ["setLevel moves the maximums that read the level"] = function()
    local store, state = newGame()
    store:dispatch(World.setLevel("ada", 3))
    lu.assertEquals({ state.world.entities.ada.res.hp, talus.world.selectors.stats(state, "ada").max.hp }, { 10, 30 })
    store:dispatch(World.setLevel("ada", 0.5))
    lu.assertEquals(state.world.entities.ada.res.hp, 5)
    lu.assertEquals(codeOf(store.dispatch, store, World.setLevel("ada", -1)), "invalid_action")
  end,

  ["a stat's parts add up to it"] = function()
    local store, state = newGame()
    store:dispatch(
      talus.dsl.actions.apply { { op = "applyCondition", target = "ada", condition = "wary", magnitude = 3 } }
    )
    local parts = Modifiers.selectors.forStat(state, "ada", "guard")
    lu.assertEquals(Modifiers.explain(parts), "base +2, ring -1, wary +6")
    lu.assertEquals(Modifiers.total(parts), talus.world.selectors.stats(state, "ada").derived.guard)
  end,

  ["a grid is written from a list, wholly or not at all"] = function()
    local grid = talus.grid(3, 2)
    grid:write({ "a", true, 3, "d" }, 2, 1, 2, 2)
    for _, bad in ipairs { { 1, 2, 3 }, { 1, 2, 3, 4, 5, {} }, { 1, 2, 3, 4, 5, x = 6 }, "abcdef" } do
      lu.assertEquals(codeOf(grid.write, grid, bad), "invalid_value")
    end
    lu.assertEquals(grid:read(), { 0, "a", true, 0, 3, "d" })
  end,

  ["a watcher sees each way of saving, and nothing else"] = function()
    shell.withFiles({ ["pack/a.json"] = "1", ["real.lua"] = "1" }, function(folder)
      local function after(command) lu.assertEquals(shell.run(("cd %s && %s"):format(folder, command)).code, 0) end
      after "ln -s ../real.lua pack/link.lua"
      local watcher = talus.watch(folder .. "/pack", folder .. "/pack/link.lua", folder .. "/later/b.lua")
      for _, case in ipairs {
        { "echo 2 > pack/a.json", "pack/a.json" },
        { "echo 3 > pack/.tmp && mv pack/.tmp pack/a.json", "pack/a.json" },
        { "mv pack/a.json pack/a.json~ && echo 4 > pack/a.json", "pack/a.json" },
        { "echo 5 > real.lua", "pack/link.lua" },
        { "cp -a pack new && rm -r pack && echo 6 > new/b.json && mv new pack", "pack/b.json" },
        { "rm pack/b.json", "pack/b.json" },
        { "mkdir later && echo 7 > later/b.lua", "later/b.lua" },
      } do
        after(case[1])
        lu.assertEquals(watcher:poll(10), { folder .. "/" .. case[2] }, case[1])
      end
      after "touch pack/a.json pack/.a.json.swp pack/notes.txt other.json"
      lu.assertNil(watcher:poll(0.15))
      watcher:close()
      lu.assertEquals(codeOf(watcher.poll, watcher), "not_allowed")
    end)
  end,
}
