-- Undersalt in LÖVE, on a virtual screen.
local Game = require "game.rules"
local lu = require "luaunit"
local newBot = require "game.bot"
local shell = require "spec.support.shell"
local undersalt = require "spec.support.undersalt"

local BUILD = shell.talus:match "^(.*)/"
local LOVE = ("love %s/love "):format(BUILD)
local NO_WINDOW = "function love.conf(t) t.window, t.modules.audio = false, false end"

local function onScreen(folder, script)
  local result = shell.runOnScreen(folder, script)
  lu.assertEquals(result.code, 0, result.err)
  return result.out
end

--- Keys that come before the window has its first frame are lost, so it asks for screenshots until one appears.
local function play(folder, flags, keys)
  return onScreen(
    folder,
    ([[
    shot=$XDG_DATA_HOME/love/undersalt/screenshot.png
    snap() { rm -f "$shot"; until [ -s "$shot" ]; do xdotool key F12; sleep 0.3; done; }
    %s & xdotool search --sync --name Undersalt windowfocus >/dev/null; xdotool mousemove 400 300
    snap; xdotool key --delay 40 %s; snap; xdotool key q; wait $!]]):format(LOVE .. flags, keys)
  )
end

return {
  ["a whole game recorded on Lua 5.4 replays to the same hash in LÖVE"] = function()
    local store = Game.createStore(undersalt.PACK)
    local game, recorder, choose, steps = store:getState().game, store:record(), newBot(store), 1
    store:dispatch(Game.actions.start(undersalt.WINNING_SEED))
    while game.status == "playing" or game.status == "scene" do
      store:dispatch(choose())
      steps = steps + 1
    end
    shell.withFiles(
      { ["game.json"] = recorder:text() },
      function(folder)
        lu.assertEquals(
          onScreen(folder, LOVE .. "--replay " .. folder .. "/game.json"),
          ("%d steps, won, hash %s\n"):format(steps, store:hash())
        )
      end
    )
  end,

  ["the manual's recipe runs from a .love archive, with no libuv"] = function()
    local files = { ["game/conf.lua"] = NO_WINDOW, ["game/starter/._rules.json"] = "junk" }
    for name, text in shell.read("docs/love.md"):gmatch "```lua (%S+)\n(.-)```" do
      files["game/" .. name] = text
    end
    files["game/main.lua"] = 'require "game" love.event.quit()'
    shell.withFiles(files, function(folder)
      local pack = "cp -r %s/luajit/talus content/starter F/game && cd F && mkdir talus && mv game/talus/native.so talus"
        .. " && rm game/talus/os.so && (cd game && zip -qr ../my.love .) && rm -r game && cd / && love F/my.love && love F/my.love"
      lu.assertEquals(
        onScreen(folder, (pack:format(BUILD):gsub("%f[%w]F%f[%W]", folder))),
        "scarecrow_1\nscarecrow_2\n"
      )
    end)
  end,

  ["talus.love names a missing pack, and recovers from a save that was killed half way"] = function()
    local main = [[local Love, talus = require "talus.love", require "talus"
      function love.load(words)
        local store = talus.createStore()
        print(Love.restore(store, "save.json") and store:getState().clock.turn)
        store:dispatch(talus.actions.tick())
        local write = love.filesystem.write
        function love.filesystem.write(name, text)
          if name ~= words[1] then return write(name, text) end
          write(name, text:sub(1, 40))
          os.exit(0)
        end
        Love.save(store, "save.json")
        print(select(2, pcall(Love.readPack, "pakc")).code, table.concat(love.filesystem.getDirectoryItems "", " "))
        love.event.quit()
      end]]
    shell.withFiles({ ["game/conf.lua"] = NO_WINDOW, ["game/main.lua"] = main }, function(folder)
      local script = "cp -r %s/luajit/talus %s/game && cd %s && for killedIn in %s; do love game $killedIn; done"
      lu.assertEquals(
        onScreen(folder, script:format(BUILD, folder, folder, "save.json.new save.json save.json.new none")),
        "nil\nnil\n1\n1\nunreadable_file\tconf.lua main.lua save.json talus\n"
      )
    end)
  end,

  ["quitting anyway ends LÖVE when the game can't be saved"] = function()
    -- A folder is in the way of the file that a save is first written to.
    shell.withFiles({ ["love/undersalt/undersalt.json.new/file"] = "" }, function(folder)
      local script = [[
        shot=$XDG_DATA_HOME/love/undersalt/screenshot.png
        timeout 20 %s 2>&1 & xdotool search --sync --name Undersalt windowfocus >/dev/null; xdotool mousemove 400 300
        until [ -s "$shot" ]; do xdotool key F12; sleep 0.3; done
        xdotool key --delay 40 n q y; wait $!; echo "status $?"]]
      local out = onScreen(folder, script:format(LOVE))
      lu.assertStrContains(out, "undersalt.json.new")
      lu.assertNotStrContains(out, "traceback")
      lu.assertStrContains(out, "status 0")
    end)
  end,

  ["keys in LÖVE play the game that they play here, which is drawn, saved and recorded"] = function()
    shell.withFiles({}, function(folder)
      local app, session = undersalt.open()
      undersalt.press(app, "n x x x f enter up .")
      lu.assertStrContains(
        play(folder, ("--seed 3 --record %s/r.json"):format(folder), "n x x x f Return Up period"),
        "Saved in"
      )
      local store = Game.createStore(undersalt.PACK)
      store:replay(shell.read(folder .. "/r.json"))
      lu.assertEquals(store:hash(), session.store:hash())
      -- An empty window makes a PNG of a few thousand bytes.
      lu.assertTrue(#shell.read(folder .. "/love/undersalt/screenshot.png") > 20000)

      undersalt.press(app, ".")
      play(folder, "", "c period")
      store:restoreFile(folder .. "/love/undersalt/undersalt.json")
      lu.assertEquals(store:hash(), session.store:hash())
    end)
  end,
}
