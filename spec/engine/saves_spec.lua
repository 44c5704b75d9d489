local game = require "spec.support.game"
local lu = require "luaunit"
local native = require "talus.native"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local SAVE = "spec/fixtures/save-format-1.json"

local function refused(store, text, reason)
  local before = game.look(store)
  support.raises("invalid_save", reason, store.restore, store, text)
  lu.assertEquals(game.look(store), before)
end

--- With the checksum made right again.
local function forged(text)
  local checksum = native.checksum((select(2, native.decodeTagged(text))))
  return (text:gsub('"checksum": "%x+"', '"checksum": "' .. checksum .. '"'))
end

local function storeWith(slice) return talus.createStore { slices = { slice } } end

return {
  ["a save of format 1 opens whole"] = function()
    local store = game.new()
    lu.assertEquals(store:restoreFile(SAVE), {})
    lu.assertEquals(
      { store:hash(), store:draws(), #store:messages { all = true } },
      { "7faed01c1b519f3686baee6f8497498e", 29, 33 }
    )
    lu.assertEquals(store:save(), shell.read(SAVE))
  end,

  ["a path is not taken for a save's text, nor dropped by save"] = function()
    local store = talus.createStore()
    support.raises("invalid_argument", "use saveFile", store.save, store, "slot.json")
    refused(store, "saves/slot.json", "use restoreFile")
    support.raises("invalid_recording", "read the file", store.replay, store, "run.json")
  end,

  ["a scheduled action that names a lost id is reported, and lets the clock run"] = function()
    local spawn = talus.actions.after(1, talus.world.actions.spawn { from = "rat" })
    local original, store = world.new { content = { monsters = { { id = "rat" } } } }, world.new()
    original:dispatch(spawn)
    lu.assertEquals(store:restore(original:save()), { "rat" })
    world.tick(store)
    lu.assertEquals(
      { store:getState().clock.turn, talus.keys(store:getState().world.entities) },
      { 1, { "ada", "crab" } }
    )
    support.refuses(store, spawn, "invalid_action", 'no monster "rat"')
  end,

  ["contentIds may give a view; if it fails, nothing is restored"] = function()
    local function new(contentIds)
      return storeWith { name = "s", initial = { list = { "gem" } }, contentIds = contentIds }
    end
    local save = new():save()
    lu.assertEquals(new(function(s) return { items = s.list } end):restore(save), { "gem" })
    for _, wrong in ipairs { "gem", { "gem" }, { items = "gem" }, { itmes = { "gem" } } } do
      local store = new(function() return wrong end)
      world.tick(store)
      lu.assertFalse(pcall(store.restore, store, save))
      lu.assertEquals(store:getState().clock.turn, 1)
    end
  end,

  ["a slice that its own contentIds can't read is refused by name"] = function()
    local store = storeWith { name = "s", initial = {}, contentIds = function(s) return { items = s.bag.list } end }
    support.raises("invalid_save", 'its slice "s" is not as the game keeps it', store.restore, store, store:save())
  end,

  ["a save whose log alone passes the memory limit is refused"] = function()
    local original, store = talus.createStore(), talus.createStore { limits = { memory = 50000 } }
    original:dispatch(talus.log.actions.add("{{x}}", { x = ("x"):rep(60000) }))
    support.raises("limit_exceeded", "memory", store.restore, store, original:save())
    world.tick(store)
  end,

  ["trials that restore one save have their own dice, and their own saves go on exactly"] = function()
    local files = {
      ["s.lua"] = [[
        local talus = require "talus"
        local save, d20 = talus.createStore():save(), talus.dice "d20"
        local function roll() return d20() end
        return { setup = function() return talus.createStore() end, trial = function(store)
          store:restore(save)
          local own, first = store:save(), store:dispatch(roll)
          store:restore(own)
          return { roll = first, isSame = first == store:dispatch(roll) }
        end }]],
    }
    shell.withFiles(files, function(folder)
      local output = shell.runTalus(("sim %s/s.lua --trials 500 --format json"):format(folder)).out
      local metrics = talus.json.decode(output).points[1].metrics
      lu.assertEquals({ metrics.roll.min, metrics.roll.max, metrics.isSame.mean }, { 1, 20, 1 })
    end)
  end,

  ["saveFile takes the longest name, and leaves a link to nothing alone"] = function()
    shell.withFiles({}, function(folder)
      local store, long = talus.createStore(), folder .. "/" .. ("x"):rep(255)
      store:saveFile(long)
      lu.assertEquals(shell.read(long), store:save())
      shell.needsPosix "links that ln makes"
      shell.run(("ln -s gone %s/link"):format(folder))
      support.raises("unwritable_file", "link", store.saveFile, store, folder .. "/link")
    end)
  end,

  ["a restored game goes on exactly as the original, whatever the store held"] = function()
    for seed = 1, 25 do
      local store = game.play(game.new { logLimit = 9, seed = seed }, talus.generator(seed), 30)
      local other = game.play(game.new { logLimit = 9, history = 3 }, talus.generator(seed + 100), seed)
      other:restore(store:save())
      lu.assertEquals(
        { other:save(), native.weight(other), other:undo() },
        { store:save(), native.weight(store), false }
      )
      lu.assertEquals(
        game.look(game.play(other, talus.generator(seed), 20)),
        game.look(game.play(store, talus.generator(seed), 20))
      )
    end
  end,

  ["every kind of key and value comes back with its type"] = function()
    local state = {
      [1] = "one",
      ["1"] = "text",
      [1000000] = 0.1,
      [-2 ^ 53] = 2 ^ 53,
      ["$grid"] = { 1, 2 },
      ["$"] = talus.null,
      ["\255"] = "\254",
      tags = { ["$bytes"] = "ff" },
      small = 5e-324,
      third = 1 / 3,
      ["\n\0é"] = {},
      deep = support.nested(99),
    }
    local store, s = support.store()
    store:restore(support.store(state):save())
    lu.assertEquals(talus.toTable(s), state)
  end,

  ["changed line ends, a byte-order mark and another tool's layout do no harm"] = function()
    local text = shell.read(SAVE)
    for _, variant in ipairs {
      (text:gsub("\n", "\r\n")),
      "\239\187\191" .. text .. "\n",
      talus.json.encode(talus.json.decode(text)),
    } do
      local store = game.new()
      store:restore(variant)
      lu.assertEquals(store:save(), text)
    end
  end,

  ["every truncation, and every changed digit or letter, is refused"] = function()
    local store = game.play(game.new { logLimit = 2 }, talus.generator(3), 6)
    local text = store:save()
    for at = 1, #text do
      refused(store, text:sub(1, at - 1), "can't be used")
      local character = text:sub(at, at)
      local changed = character:find "%d" and (character == "1" and "2" or "1") or character:find "%a" and "q"
      local isLastDigit = text:sub(at - 16, at - 1):find "^%d+$" -- Of 17, which may not change the number.
      if changed and changed ~= character and not isLastDigit then
        refused(store, text:sub(1, at - 1) .. changed .. text:sub(at + 1), "")
      end
    end
  end,

  ["a newer format, a recording and other JSON are each named"] = function()
    local store = game.new()
    refused(store, (store:save():gsub('"format": 1', '"format": 99, "$new": 1')), "needs a newer Talus")
    refused(store, store:fork():record():text(), "it is a recording")
    refused(store, "[1]", "not one of Talus's")
  end,

  ["a forged save is refused, or else plays without harm"] = function()
    local text, random = shell.read(SAVE), talus.generator "forgery"
    local places = {}
    for first, last in text:gmatch '": ()[^,{}%[%]\n]+()' do
      places[#places + 1] = { first, last }
    end
    for first, last in text:gmatch '": ()%b{}()' do
      places[#places + 1] = { first, last }
    end
    for _ = 1, 400 do
      local place, store = random.pick(places), game.new()
      local changed = text:sub(1, place[1] - 1)
        .. random.pick { "null", "-1", "0.5", '"x"', "[1]", "{}", "true" }
        .. text:sub(place[2])
      local ok, err = pcall(function() store:restore(forged(changed)) end)
      lu.assertTrue(ok or store:hash() == game.new():hash(), tostring(err))
      pcall(game.play, store, random, 5)
    end
    refused(game.new(), forged((text:gsub('"entities":', '"beings":'))), "the world is not as")
  end,

  ["an older slice is migrated, and a newer one refused"] = function()
    local old = storeWith({ name = "purse", initial = { gold = 2 } }):save()
    local function migrate(state, version) return { copper = state.gold * 100, from = version } end
    local store = storeWith { name = "purse", version = 3, migrate = migrate, on = {} }
    store:restore(old)
    store:restore(store:save())
    lu.assertEquals(talus.toTable(store:getState().purse), { copper = 200, from = 1 })
    refused(storeWith { name = "purse", version = 2, migrate = migrate }, store:save(), "of version 3")
    refused(storeWith { name = "purse", version = 2 }, old, "with no migrate")
    refused(store, storeWith({ name = "purse", version = 3, initial = 7 }):save(), "a single value")
    local broken = storeWith { name = "purse", version = 2, migrate = function() end }
    support.raises("invalid_argument", "purse.migrate", broken.restore, broken, old)
  end,

  ["a new slice starts from its initial, and one that has gone is kept"] = function()
    local first = { name = "first", version = 4, initial = { n = 1 } }
    local store = support.store { n = 2 }
    store:dispatch(support.set("n", 9))
    store:restore(storeWith(first):save())
    lu.assertEquals(store:getState().s.n, 2)
    first.initial = {}
    local again = storeWith(first)
    again:restore(store:fork():save())
    lu.assertEquals(again:getState().first.n, 1)
  end,

  ["a log that is longer or shorter than the store's keeps its newest"] = function()
    local function logged(limit, save)
      local store = talus.createStore { logLimit = limit }
      if save then store:restore(save) end
      for _ = 1, save and 1 or 5 do
        store:dispatch(talus.log.actions.add "m")
      end
      local messages = store:messages()
      return store:save(), { #messages, messages[#messages].seq }
    end
    lu.assertEquals({ select(2, logged(2, (logged(9)))), (select(2, logged(9, (logged(2))))) }, { { 2, 6 }, { 3, 6 } })
  end,

  ["ids that a pack has lost are kept but inert, and what it has gained is filled in"] = function()
    local Abilities, Quests = require "talus.rules.abilities", require "talus.rules.quests"
    local old = world.new({
      rules = { conditions = { { id = "cursed", onTick = { world.mark "x" } } } },
      content = { items = { { id = "idol" } }, monsters = { { id = "ghoul" } }, abilities = { { id = "hex" } } },
      narrative = { quests = { { id = "lost", objectives = { { id = "o", when = false } } } } },
    }, { slices = { Abilities.slice, Quests.slice } })
    old:dispatch(
      talus.world.actions.spawn { id = "g", from = "ghoul", inventory = { idol = 1 }, abilities = { "hex" } }
    )
    old:dispatch(world.apply(world.afflict("g", "cursed", 1)))
    old:dispatch(Quests.actions.start "lost")
    local store, state = world.new({
      rules = {
        attributes = { { id = "luck", default = 3 } },
        resources = { { id = "mana", max = { ref = "actor.attr.luck" } } },
      },
      narrative = { quests = { { id = "new" } } },
    }, { slices = { Abilities.slice, Quests.slice } })
    lu.assertEquals(store:restore(old:save()), { "cursed", "ghoul", "hex", "idol", "lost" })
    world.tick(store, 2)
    store:dispatch(Quests.actions.start "new")
    world.denied(store, Abilities.actions.act "g", "no_behaviour")
    local g = state.world.entities.g
    lu.assertEquals({ g.conditions.cursed, g.attr.luck, g.res.mana, state.world.inventory.g.idol }, { 1, 3, 3, 1 })
    lu.assertEquals(
      { state.quests.lost.status, state.quests.new.status, state.world.flags.trail },
      { "active", "complete" }
    )
  end,

  ["a state too large for the store is refused"] = function()
    local store = support.store({}, { limits = { memory = 5000 } })
    support.raises(
      "limit_exceeded",
      "limits.memory",
      store.restore,
      store,
      support.store({ text = ("x"):rep(9000) }):save()
    )
    lu.assertNil(store:getState().s.text)
  end,

  ["a full disk or a kill leaves the old file whole"] = function()
    local script = [[
      local store = require("talus").createStore { slices = { { name = "s", initial = { ("x"):rep(99999) } } } }
      print(select(2, pcall(store.saveFile, store, "game.json")).code)]]
    shell.withFiles({ ["save.lua"] = script, ["game.json"] = "old" }, function(folder)
      local function run(trap)
        return shell.run(
          ('talus=$(realpath %s); cd %s; %s ulimit -f 8; GCOV_PREFIX=/dev/null "$talus" run save.lua; exit $?'):format(
            shell.talus,
            folder,
            trap
          )
        )
      end
      lu.assertEquals(
        { run("trap '' XFSZ;").out, shell.run("ls " .. folder).out },
        { "unwritable_file\n", "game.json\nsave.lua\n" }
      )
      lu.assertTrue(run("").code > 128)
      lu.assertEquals(shell.read(folder .. "/game.json"), "old")
    end)
  end,

  ["a file keeps its link and its permissions"] = function()
    shell.needsPosix "links that ln makes"
    shell.withFiles({ ["real.json"] = "old" }, function(folder)
      local store = game.new()
      shell.run(("cd %s && chmod 640 real.json && ln -s real.json link.json"):format(folder))
      store:saveFile(folder .. "/link.json")
      lu.assertEquals(
        { shell.read(folder .. "/real.json"), shell.run("stat -c %a " .. folder .. "/real.json").out },
        { store:save(), "640\n" }
      )
      support.raises("unwritable_file", "directory", store.saveFile, store, folder)
      support.raises("unreadable_file", "none.json", store.restoreFile, store, folder .. "/none.json")
    end)
  end,
}
