-- Talus is installed from a copy of this tree, the copy is deleted, and it is used from elsewhere.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local talus = require "talus"

-- Unoptimised, to be quick; and with nothing of this checkout's to be found.
local CLEAN = "unset LUA_PATH LUA_CPATH MAKEFLAGS MFLAGS MAKELEVEL BUILD; set -e; "
local MAKE, ROCKS = "make -s -j2 CFLAGS=-O0 ", "luarocks CFLAGS=-O0 "
local ARCHIVE = "talus-" .. talus.version

local FILES = {
  ["elsewhere/pack/p.json"] = '{ "content": { "items": [{ "id": "rope" }] } }',
  ["elsewhere/use.lua"] = [[local talus = require "talus"
    local store = talus.createStore { seed = 2, content = talus.content.load "pack" }
    print(store:dispatch(require("talus.rules.skills").actions.taskCheck {}).roll, rawget(_G, "jit") ~= nil)]],
  ["elsewhere/duel.lua"] = shell.read "content/duel.lua",
}

local function run(folder, script)
  local result = shell.run(("%scd %s; %s"):format(CLEAN, folder, script))
  lu.assertEquals(result.code, 0, script .. "\n" .. result.out .. result.err)
  return result.out
end

--- Calls `use(folder)`, in which `repo` is a git repository of the files as they now are.
local function withRepository(use)
  shell.withFiles(FILES, function(folder)
    run(".", ("mkdir %s/repo; tar -c --exclude=./build --exclude=./.git . | tar -x -C %s/repo"):format(folder, folder))
    run(folder, "cd repo; git init -q; git add -A; git -c user.name=test -c user.email=test@localhost commit -qm test")
    use(folder)
  end)
end

local function assertModuleWorks(folder, root, vm)
  local paths = "LUA_PATH='R/share/lua/V/?.lua;R/share/lua/V/?/init.lua' LUA_CPATH='R/lib/lua/V/?.so' "
  paths = paths:gsub("%f[%w][RV]%f[%W]", { R = root, V = vm:match "5%.%d" or "5.1" })
  lu.assertEquals(run(folder, "cd elsewhere; " .. paths .. vm .. " use.lua"), ("11\t%s\n"):format(vm == "luajit"))
end

local function assertProgramWorks(folder, root)
  local out = run(folder, ("cd elsewhere; '%s/bin/talus' sim duel.lua --trials 99 --format json"):format(root))
  lu.assertEquals(out, shell.runTalus("sim content/duel.lua --trials 99 --format json").out)
  run(
    folder,
    ("cd elsewhere; '%s/bin/talus' new game; cd game; '%s/bin/talus' sim content --encounter skirmish --trials 9"):format(
      root,
      root
    )
  )
end

return {
  ["from the archive: make install, the C example, staging and uninstall"] = function()
    withRepository(function(folder)
      local root = folder .. "/my prefix"
      run(
        folder,
        ("make -s -C repo dist; tar -xf repo/build/%s.tar.gz; rm -rf repo; cp %s/examples/host.c elsewhere"):format(
          ARCHIVE,
          ARCHIVE
        )
      )
      run(folder, ("cd %s; %s install install-luajit PREFIX='%s'"):format(ARCHIVE, MAKE, root))
      run(folder, ("cd %s; %s install install-luajit DESTDIR=%s/stage PREFIX=/opt/t"):format(ARCHIVE, MAKE, folder))
      lu.assertStrContains(shell.read(folder .. "/stage/opt/t/lib/pkgconfig/talus.pc"), '-L"/opt/t/lib"')
      lu.assertEquals(run(folder, "cd stage/opt/t; find . | sort"), run(folder, "cd 'my prefix'; find . | sort"))
      run(folder, "echo mine > stage/opt/t/share/lua/5.4/talus/mine.lua")
      run(
        folder,
        ("cd %s; %s uninstall DESTDIR=%s/stage PREFIX=/opt/t; cd ..; rm -r %s"):format(ARCHIVE, MAKE, folder, ARCHIVE)
      )
      lu.assertEquals(run(folder, "find stage -type f"), "stage/opt/t/share/lua/5.4/talus/mine.lua\n")

      assertModuleWorks(folder, root, "lua5.4")
      assertModuleWorks(folder, root, "luajit")
      assertProgramWorks(folder, root)
      local build =
        [[cd elsewhere; eval "cc -Wall -Wextra -Werror host.c $(PKG_CONFIG_PATH='%s/lib/pkgconfig' pkg-config --cflags --libs talus)"; ./a.out]]
      lu.assertEquals(run(folder, build:format(root)), "Rolled 11 with modifiers of 1: success\n")
    end)
  end,

  ["from a git URL, by LuaRocks on Lua 5.4: the module and the program"] = function()
    withRepository(function(folder)
      local script = [[sed 's|git+file://\.|git+file://%s/repo|' repo/talus-scm-1.rockspec > talus-scm-1.rockspec
        %s --lua-version=5.4 build --tree tree talus-scm-1.rockspec; rm -rf repo]]
      run(folder, script:format(folder, ROCKS))
      assertModuleWorks(folder, folder .. "/tree", "lua5.4")
      assertProgramWorks(folder, folder .. "/tree")
    end)
  end,

  ["by LuaRocks with no lua5.4.pc: the program links with the library that there is, or is left out"] = function()
    withRepository(function(folder)
      -- `lua` is laid out as Lua's own `make install` leaves it. `cc` is a compiler that can't see the system's library.
      run(
        folder,
        [[mkdir -p lua/bin lua/lib; ln -s "$(command -v lua5.4)" lua/bin/lua
        cp -rL "$(pkg-config --cflags-only-I lua5.4 | sed 's/^-I//; s/ .*//')" lua/include
        cp "$(cc -print-file-name=liblua5.4.a)" lua/lib/liblua.a
        printf '#!/bin/sh\ncase "$*" in *-llua5.4*) exit 1;; esac\nexec cc "$@"\n' > cc; chmod +x cc]]
      )
      local function install(tree, flags)
        local script = "cd repo; PKG_CONFIG_LIBDIR=/nowhere %s --lua-version=5.4 %s make --tree ../%s 2>&1"
        local out = run(folder, script:format(ROCKS, flags, tree))
        assertModuleWorks(folder, folder .. "/" .. tree, "lua5.4")
        return out
      end
      install("system", "")
      assertProgramWorks(folder, folder .. "/system")

      install("static", ("--lua-dir=%s/lua CC=%s/cc"):format(folder, folder))
      run(folder, "rm -r elsewhere/game")
      assertProgramWorks(folder, folder .. "/static")
      local loadModule = [[echo 'print(assert(package.loadlib("system/lib/lua/5.4/talus/os.so", "*")))' > load.lua]]
      lu.assertEquals(run(folder, loadModule .. "; static/bin/talus run load.lua"), "true\n")

      lu.assertStrContains(install("none", ("CC=%s/cc"):format(folder)), "Only the module is installed")
      lu.assertEquals(run(folder, "find none -type f -name talus"), "")

      -- This compiler finds a utf8proc.h that can't be used.
      run(
        folder,
        [[mkdir hide; echo '#error' > hide/utf8proc.h; printf '#!/bin/sh\nexec cc -I%s/hide "$@"\n' "$PWD" > cc]]
      )
      lu.assertStrContains(install("narrow", ("CC=%s/cc"):format(folder)), "The talus program needs utf8proc")
      lu.assertEquals(run(folder, "find narrow -type f -name talus"), "")
    end)
  end,

  ["by LuaRocks for stock Lua 5.1 and 5.3: the module alone"] = function()
    withRepository(function(folder)
      for _, version in ipairs { "5.1", "5.3" } do
        run(folder, ("cd repo; %s --lua-version=%s make --tree ../tree"):format(ROCKS, version))
        assertModuleWorks(folder, folder .. "/tree", "lua" .. version)
      end
    end)
  end,

  ["from the archive, by the manual's LuaRocks command for LuaJIT: the module alone"] = function()
    withRepository(function(folder)
      local command = shell.read("docs/installing.md"):match "\nluarocks (%-%-lua%-version=5%.1[^\n]*)"
      local script =
        "make -s -C repo dist; tar -xf repo/build/%s.tar.gz; cd %s; %s%s --tree ../tree; cd ..; rm -rf repo %s"
      run(folder, script:format(ARCHIVE, ARCHIVE, ROCKS, command, ARCHIVE))
      assertModuleWorks(folder, folder .. "/tree", "luajit")
      lu.assertEquals(run(folder, "find tree -type f -name talus"), "")
    end)
  end,
}
