local Game = require "game.rules"
local lu = require "luaunit"
local newBot = require "game.bot"
local newTable = require "game.table.app"
local readKeys = require "game.hosts.keys"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local undersalt = require "spec.support.undersalt"

local contains, open, press = support.contains, undersalt.open, undersalt.press

local function packTexts()
  local texts = {}
  for path in shell.run("ls content/undersalt/*.json").out:gmatch "[^\n]+" do
    texts[path] = shell.read(path)
  end
  return texts
end

local function mash(app, random, keys, count)
  for _ = 1, count do
    if random.chance(0.02) then app:resize(random.int(60, 130), random.int(16, 50)) end
    app:press(random.pick(keys))
    lu.assertNotStrContains(press(app, ""), "went wrong")
  end
end

return {
  ["the bot can win, and the screens show the way"] = function()
    local app, session = open({}, { seed = undersalt.WINNING_SEED })
    press(app, "n")
    local state, choose, seen = session.store:getState(), newBot(session.store), {}
    while session:isUnderWay() do
      session:beginKey()
      lu.assertTrue(session:act(choose()))
      if state.dialogue.id or state.game.status ~= "playing" or state.clock.turn % 40 == 0 then
        seen[#seen + 1] = press(app, "")
      end
    end
    for _, words in ipairs {
      "Old Tallow",
      "5: The Pump House",
      "If you strike",
      "works  at a cost  fails",
      "You have won",
    } do
      contains(table.concat(seen), words)
    end
    contains(press(app, "enter"), "U N D E R S A L T")
  end,

  ["no keys, at any size, break the game or the dice table"] = function()
    local random, keys = talus.generator(8), { " ", "é", "\255" }
    for key in
      ("h j k l y u b n x x x > . a f g r i c m d z ? 1 2 3 p e o ! 0 up down enter enter escape escape tab backspace end"):gmatch "%S+"
    do
      keys[#keys + 1] = key
    end
    local app, session = open()
    press(app, "p")
    mash(app, random, keys, 500)
    lu.assertTrue(session.store:draws() > 0)
    app = newTable(undersalt.storage {}, 1)
    press(app, "n A tab d 1 0 0 ! enter")
    mash(app, random, keys, 300)
  end,

  ["the odds are shown before an attack, and cancelling costs nothing"] = function()
    local app, session = open()
    press(app, "n x x x")
    local hash = session.store:hash()
    contains(press(app, "f"), "92% to hit, for 2 to 5 damage; 23% to kill")
    contains(press(app, ""), "2d6+4 against 8: Grace +1, Slinging +1, asleep +2")
    press(app, "escape")
    lu.assertEquals(session.store:hash(), hash)
    contains(press(app, "f enter"), "in 2")
  end,

  ["the character sheet explains each modifier"] = function()
    local app, session = open()
    press(app, "n")
    session.store:dispatch(talus.dsl.actions.apply {
      { op = "grantItem", target = "hero", item = "rock_drill" },
      { op = "applyCondition", target = "hero", condition = "soaked" },
    })
    contains(press(app, "i down down"), "> rock drill")
    local sheet = press(app, "enter c")
    contains(sheet, "base +1, rock drill +3")
    contains(sheet, "Melee       +0  42%: Grace +1, Melee +1, rock drill -1, soaked -1")
  end,

  ["undo is for practice only, and stops at the start"] = function()
    for key, turn in pairs { p = 0, n = 2 } do
      local app, session = open()
      press(app, key .. " . . z z z")
      lu.assertEquals(
        { session.store:getState().clock.turn, session.store:getState().game.status },
        { turn, "playing" }
      )
    end
  end,

  ["a game is saved on quitting, and continued"] = function()
    local files = {}
    local app, session = open(files)
    lu.assertNotStrContains(press(app, ""), "continue")
    local screen = press(app, "n x . q")
    lu.assertEquals({ app.isDone, app:close() }, { true, "Saved in saves/undersalt.json" })
    local again, resumed = open(files)
    contains(press(again, "n"), "will be lost")
    lu.assertEquals({ press(again, "escape c"), resumed.store:hash() }, { screen, session.store:hash() })
  end,

  ["a damaged save gives a message, and is not written over"] = function()
    local files = { ["undersalt.json"] = '{ "talus": "sa' }
    local app = open(files)
    contains(press(app, ""), "saves/undersalt.json: this save can't be used")
    press(app, "enter n . q")
    app:close()
    lu.assertEquals(
      { files["undersalt.json"], talus.keys(files) },
      { '{ "talus": "sa', { "undersalt-2.json", "undersalt.json" } }
    )
    contains(press(open(files), "enter"), "Floor 1, turn 1")
  end,

  ["an edit to the pack is played at once, and a broken one leaves the old pack"] = function()
    local texts, hasChanged = packTexts(), false
    local host = {
      loadPack = function() return Game.content.parse(texts) end,
      watcher = { poll = function() return hasChanged end },
    }
    local app = open({}, host)
    local function edit(name, from, to)
      local path = "content/undersalt/" .. name
      texts[path], hasChanged = texts[path]:gsub(from, to), true
      app:tick()
      hasChanged = false
      return press(app, "")
    end
    press(app, "n")
    contains(edit("floors.json", "The Adit", "The Porch"), "1: The Porch")
    contains(edit("floors.json", '"rat": 5', '"rta": 5'), 'did you mean "rat"?')
    contains(press(app, "escape ."), "1: The Porch")
    edit("floors.json", '"rta": 5, ', "")
    edit("floors.json", '"rat": 3, ', "")
    contains(edit("creatures.json", '"id": "rat"', '"id": "vole"'), "it has lost rat")
    contains(press(app, "x x x"), "If you strike")
  end,

  ["an edit that breaks a screen is shown, and the next edit mends it"] = function()
    local texts, path = packTexts(), "content/undersalt/rules.json"
    local sound = texts[path]
    local app, session = open({}, { loadPack = function() return Game.content.parse(texts) end })
    press(app, "n")
    texts[path] = sound:gsub('{ "ref": "actor.mod.brawn" }', '{ "div": [1, { "ref": "actor.mod.hide" }] }')
    session:reload()
    contains(press(app, ". ."), "can't divide")
    texts[path] = sound
    session:reload()
    contains(press(app, ""), "Turn 0")
  end,

  ["a tenth choice has a letter"] = function()
    local texts, path, options = packTexts(), "content/undersalt/tallow.json", ""
    for i = 1, 10 do
      options = options
        .. ('{ "id": "o%d", "text": "Say %d", "goto": "%s" },'):format(i, i, i == 10 and "wares" or "errand")
    end
    texts[path] = texts[path]:gsub('"options": %[', "%0" .. options, 1)
    local app, session = open({}, { loadPack = function() return Game.content.parse(texts) end })
    press(app, "n")
    session.store:dispatch(require("talus.rules.dialogue").actions.begin("tallow", "hero", "hero"))
    app:invalidate()
    contains(press(app, ""), "a Say 10")
    contains(press(app, "a"), "Company scrip only")
  end,

  ["a pack that the game's code could not play is refused"] = function()
    for words, edit in pairs {
      ['with the id "might"'] = { '"might"', '"force"' },
      ['with the id "surveying"'] = { '"surveying"', '"scouting"' },
      ['has a "finish"'] = { ', "finish": "objective", "victory": "%a+"', "" },
      ['"key" must be'] = { '"key": "f"', '"key": "q"' },
    } do
      local texts = packTexts()
      for path, text in pairs(texts) do
        texts[path] = text:gsub(edit[1], edit[2])
      end
      contains(tostring(select(2, pcall(Game.content.parse, texts))), words)
    end
  end,

  ["quitting asks first if the game can't be saved"] = function()
    local app, session = open()
    session.host.storage.write = function() error("the disk is full", 0) end
    contains(press(app, "n . q"), "the disk is full")
    lu.assertFalse(app.isDone)
    press(app, "y")
    lu.assertTrue(app.isDone)
  end,

  ["the save and the recording are each kept if the other can't be"] = function()
    local function fail() error("the disk is full", 0) end
    local files, recording = {}, nil
    local app = open(files, { keepRecording = fail })
    press(app, "n .")
    lu.assertErrorMsgEquals("the disk is full", app.close, app)
    contains(press(open(files), ""), "Floor 1, turn 1")

    local other, session = open({}, { keepRecording = function(text) recording = text end })
    session.host.storage.write = fail
    press(other, "n .")
    lu.assertErrorMsgEquals("the disk is full", other.close, other)
    contains(recording, "game/wait")
  end,

  ["two dice tables on one save don't write over each other"] = function()
    local files = {}
    local first, second = newTable(undersalt.storage(files), 1), newTable(undersalt.storage(files), 1)
    press(first, "n S w i m tab d 6 enter")
    contains(press(second, "n R u n tab d 6 enter"), "Another program has written")
    contains(files["campaign.json"], "Swim")
    contains(files["campaign-2.json"], "Run")
  end,

  ["the dice table asks before it deletes a skill"] = function()
    local app = newTable(undersalt.storage {}, 1)
    contains(press(app, "n S w i m tab d 6 enter d"), "Swim will be gone")
    contains(press(app, "escape"), "> Swim")
    contains(press(app, "d y"), "There are none yet")
  end,

  ["a long name never cuts a card's figures"] = function()
    local app, store = newTable(undersalt.storage {}, 1)
    app:resize(64, 18)
    press(app, "n" .. (" C l i m b space"):rep(4) .. " tab d 1 0 0 + 3 5 enter")
    testing.forceDice(store, { 73 })
    contains(press(app, "r"), "108")
  end,

  ["the dice table offers the retry only for an open-ended roll, and clears it"] = function()
    local app, store = newTable(undersalt.storage {}, 1)
    lu.assertNotStrContains(press(app, "n C l i m b tab d 1 0 0"), "Automatic retry")
    contains(press(app, "! + 1 5"), "77-90 with +5")
    contains(press(app, "tab backspace 3 tab space"), "Automatic retry  [x]")
    local form = press(app, "enter e")
    contains(form, "Fumble range     3")
    contains(form, "Automatic retry  [x]")
    lu.assertNotStrContains(press(app, "tab backspace backspace backspace backspace"), "Fumble range")
    contains(press(app, "!"), "Automatic retry  [ ]")
    contains(press(app, "x enter"), "Edit skill")
    press(app, "backspace backspace enter")
    lu.assertEquals(
      talus.toTable(store:getState().rolemaster.skills.skill0001),
      { id = "skill0001", name = "Climb", expression = "d100", autoRetry = false }
    )
  end,

  ["a closed card shows its badge, and an open one each attempt's dice"] = function()
    local files = {}
    local app, store = newTable(undersalt.storage(files), 1)
    press(app, "n C tab d 1 0 0 ! + 1 5 tab tab space enter")
    testing.forceDice(store, { 63, 2, 40 })
    local closed = press(app, "r")
    contains(closed, "[Retry +5] [Fumble]")
    lu.assertNotStrContains(closed, "Attempt")
    lu.assertEquals(press(newTable(undersalt.storage(files), 2), ""), closed)
    contains(press(app, "o"), "Attempt 1: [63]")
    contains(press(app, ""), "Attempt 2: [2] [-40]")
  end,

  ["a terminal's bytes become keys, even when they come in pieces"] = function()
    lu.assertEquals(
      { readKeys "a\27[A\27OB\27[5~\27[1;5C\27[99~é\r\27\3\1" },
      { { "a", "up", "down", "pageup", "right", "é", "enter", "escape", "interrupt" }, "" }
    )
    lu.assertEquals({ { readKeys "x\27[1" }, { readKeys "\195" } }, { { { "x" }, "\27[1" }, { {}, "\195" } })
  end,
}
