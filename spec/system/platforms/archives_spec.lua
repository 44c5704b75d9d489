-- The release's archives and a packaged game, unpacked outside the checkout.
local browser = require "spec.support.browser"
local lu = require "luaunit"
local platforms = require "spec.support.platforms"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local BUILD, output = platforms.BUILD, platforms.output
local FIGHT = " sim content --encounter skirmish --trials 50"
local USE = 'local talus = require "talus" print(talus.createStore({ content = talus.content.load "content" }):hash())'

--- Calls `use(root, folder)`, where `root` is the unpacked archive and `folder` holds it.
local function unpacked(platform, use)
  local name = ("talus-%s-%s"):format(talus.version, platform)
  local unpack = platform:find "windows" and "unzip -q %s/release/%s.zip" or "tar -xf %s/release/%s.tar.gz"
  shell.withFiles({ ["use.lua"] = USE }, function(folder)
    output(unpack:format(BUILD, name), folder)
    for _, library in ipairs { "xxHash", "Lua 5.4", platform == "wasm" and "Emscripten" or "libuv" } do
      support.contains(shell.read(("%s/%s/NOTICES.txt"):format(folder, name)), "==== " .. library)
    end
    use(folder .. "/" .. name, folder)
  end)
end

--- The program starts a game and simulates it, and each Lua loads its pack by the module. All agree with this build.
local function assertWorks(folder, program, luas)
  output(program .. " new game", folder)
  folder = folder .. "/game"
  lu.assertEquals(output(program .. FIGHT, folder), output(BUILD .. "/talus" .. FIGHT, folder))
  for _, lua in ipairs(luas) do
    lu.assertEquals(output(lua .. " ../use.lua", folder), output(BUILD .. "/talus run ../use.lua", folder))
  end
end

local function assertNeedsOnlyOldGlibc(root)
  local needs = output("readelf -d -V talus lua*/talus/*.so", root)
  support.contains(needs, "GLIBC_2.")
  for minor in needs:gmatch "GLIBC_2%.(%d+)" do
    lu.assertTrue(tonumber(minor) <= 17, "GLIBC_2." .. minor)
  end
  for library in needs:gmatch "Shared library: %[(%l+)" do
    lu.assertStrContains("libc libm libdl libpthread librt libutil ld", library)
  end
end

local function pack(game, more)
  output(("sh tools/package_love.sh %s %s/sources %s %s"):format(BUILD, BUILD, shell.quote(game), more or ""))
end

-- It goes at the end of main.lua, and plays one key.
local PLAY_AND_QUIT = [[
function love.update()
  love.keypressed "space"
  print(#Love.readSave(SAVE) > 0, love.filesystem.getSource():match "%.love$")
  love.event.quit()
end]]
local SHOW_ERRORS = "function love.errorhandler(err) print(err) os.exit(1) end"

local function withPackedRoguelike(use)
  shell.withFiles({ ["play.lua"] = PLAY_AND_QUIT, ["errors.lua"] = SHOW_ERRORS }, function(folder)
    local name = "cellar " .. folder:match "%w+$"
    local steps =
      "%s/talus new g --roguelike && cat play.lua >> g/main.lua && cat errors.lua >> g/conf.lua && mv g '%s'"
    output(steps:format(BUILD, name), folder)
    use(folder, name)
    output(("rm '%s/packages/%s'-*"):format(BUILD, name))
  end)
end

return {
  ["the checksums are those of all six archives"] = function()
    lu.assertStrMatches(output("sha256sum -c SHA256SUMS", BUILD .. "/release"), ("talus%-[^\n]+: OK\n"):rep(6))
  end,

  ["Linux on x86-64"] = function()
    unpacked("linux-x86_64", function(root, folder)
      assertNeedsOnlyOldGlibc(root)
      local luas =
        { platforms.withModule("lua5.4", root .. "/lua54"), platforms.withModule("luajit", root .. "/luajit") }
      assertWorks(folder, root .. "/talus", luas)
    end)
  end,

  ["Linux on ARM"] = function()
    unpacked("linux-arm64", function(root, folder)
      assertNeedsOnlyOldGlibc(root)
      local lua = ("%s %s/linux-arm64/libraries/lua"):format(platforms.QEMU, BUILD)
      assertWorks(folder, ("%s %s/talus"):format(platforms.QEMU, root), { platforms.withModule(lua, root .. "/lua54") })
    end)
  end,

  ["Windows"] = function()
    unpacked(
      "windows-x86_64",
      function(root, folder)
        assertWorks(folder, ("%s %s/talus.exe"):format(platforms.WINE, root), {
          platforms.withModule(BUILD .. "/wine/lua", root .. "/lua54", "dll"),
          platforms.withModule(BUILD .. "/wine/jit", root .. "/luajit", "dll"),
        })
      end
    )
  end,

  ["macOS has a program and modules for each processor, which can't be run here"] = function()
    for _, processor in ipairs { "arm64", "x86_64" } do
      unpacked("macos-" .. processor, function(root)
        local kind = "Mach%-O 64%-bit " .. processor
        local expected = kind .. " executable[^\n]*\n" .. (kind .. " dynamically linked shared[^\n]*\n"):rep(4)
        lu.assertStrMatches(output("file -b talus lua*/talus/*.so", root), expected)
      end)
    end
  end,

  ["the WebAssembly page shows a rule's odds, an error as text, and survives an endless loop"] = function()
    unpacked("wasm", function(root)
      local shown = browser.probe(
        root .. "/page/index.html",
        -- Each request holds Chromium's clock still, while the module is compiled in real time.
        [[while (page.getElementById("run").disabled) await fetch(location.href);
        const run = (source) => {
          page.getElementById("rule").value = source;
          page.getElementById("run").click();
          return texts("#error")[0];
        };
        return [texts("#odds th, #odds td").slice(0, 5), run("error '<b>no</b>'"), run("while true do end")];]],
        nil,
        true
      )
      -- A d20 of 8 or less misses. 3 wounds take a roll from 9 to 19, and a 1 on the d8: 11/20 / 8.
      lu.assertEquals(shown[1], { "0", "40.00%", "", "3", "6.88%" })
      lu.assertEquals(shown[2], "rule:1: <b>no</b>")
      support.contains(shown[3], "never ends")
    end)
  end,

  ["the packaged roguelike plays in LÖVE, and says what to do if its module is missing"] = function()
    withPackedRoguelike(function(folder, name)
      pack(folder .. "/" .. name)
      output(("mkdir out && tar -C out -xf '%s/packages/%s-linux.tar.gz'"):format(BUILD, name), folder)
      local root = ("%s/out/%s"):format(folder, name)
      local love = "love " .. shell.quote(("%s/%s.love"):format(root, name))
      local played = shell.runOnScreen(folder, love)
      lu.assertEquals({ played.code, played.out }, { 0, "true\t.love\n" }, played.err)
      output("rm talus/native.so", root)
      local refused = shell.runOnScreen(folder, love).out
      support.contains(refused, "can't be loaded from inside a .love archive")
      support.contains(refused, ("beside the archive, as %s/talus/native.so"):format(root))
    end)
  end,

  ["its package for Windows is LÖVE's program with the game appended, and the module beside it"] = function()
    withPackedRoguelike(function(folder, name)
      -- LuaJIT's own program stands in for LÖVE's.
      local standIn = "mkdir love && cp %s/luajit.exe love/love.exe && cp %s/lua51.dll love && echo > love/license.txt"
      output(standIn:gsub("%%s", BUILD .. "/windows/libraries/luajit"), folder)
      pack(folder .. "/" .. name, folder .. "/love")
      output(("unzip -q -d out '%s/packages/%s-windows.zip'"):format(BUILD, name), folder)
      local root = ("%s/out/%s"):format(folder, name)
      -- unzip warns of the program that comes before the archive.
      output("unzip -q -d ../inside *.exe; test -f ../inside/main.lua", root)
      local script = [[package.path = "../inside/?.lua;../inside/?/init.lua" print(require("talus").version)]]
      lu.assertEquals(
        output(("%s *.exe -e %s"):format(platforms.WINE, shell.quote(script)), root),
        talus.version .. "\n"
      )
    end)
  end,
}
