-- Every Lua that `make test-platforms` has built, and how to start it from any folder.
local lu = require "luaunit"
local shell = require "spec.support.shell"

local platforms = { BUILD = shell.run("realpath " .. shell.talus:match "^(.*)/").out:match "[^\n]+" }

platforms.QEMU = "qemu-aarch64 -L /usr/aarch64-linux-gnu"
platforms.WINE = "sh " .. shell.run("realpath spec/wine.sh").out:match "[^\n]+"
-- Debian's Emscripten would fetch its own code as if from a server.
platforms.NODE = "node --no-experimental-fetch"

--- The start of a command that runs `vm` on the module in that folder.
function platforms.withModule(vm, folder, suffix)
  local form = "LUA_PATH='%s/?.lua;%s/?/init.lua;./?.lua;./?/init.lua' LUA_CPATH='%s/?.%s' %s"
  return form:format(folder, folder, folder, suffix or "so", vm)
end

local function built(path) return platforms.BUILD .. "/" .. path end

platforms.ALL = {
  { "Lua 5.4", platforms.withModule("lua5.4", built "lua54") },
  { "LuaJIT", platforms.withModule("luajit", built "luajit") },
  { "Lua 5.1", platforms.withModule("lua5.1", built "lua51") },
  { "Lua 5.1 on LuaJIT's module", platforms.withModule("lua5.1", built "luajit") },
  { "Lua 5.3", platforms.withModule("lua5.3", built "lua53") },
  { "Lua 5.5", platforms.withModule(os.getenv "LUA55" or "lua5.5", built "lua55") },
  { "talus.exe", built "wine/talus run" },
  { "Lua 5.4 on Windows", platforms.withModule(built "wine/lua", built "windows/lua54", "dll") },
  { "LuaJIT on Windows", platforms.withModule(built "wine/jit", built "windows/luajit", "dll") },
  { "talus on ARM", platforms.QEMU .. " " .. built "linux-arm64/talus run" },
  {
    "Lua 5.4 on ARM",
    platforms.withModule(platforms.QEMU .. " " .. built "linux-arm64/libraries/lua", built "linux-arm64/lua54"),
  },
  { "Lua 5.4 in WebAssembly", platforms.NODE .. " " .. built "wasm/libraries/lua54.js" },
  { "Lua 5.1 in WebAssembly", platforms.NODE .. " " .. built "wasm/libraries/lua51.js" },
}

--- What a command prints, with plain line ends. It must succeed.
function platforms.output(command, folder)
  local result = shell.run(folder and ("cd %s && %s"):format(shell.quote(folder), command) or command)
  lu.assertEquals(result.code, 0, command .. "\n" .. result.out .. result.err)
  return (result.out:gsub("\r\n", "\n"))
end

return platforms
