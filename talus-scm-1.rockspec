rockspec_format = "3.0"
package = "talus"
version = "scm-1"

-- `luarocks make` builds the folder that it is in. For `luarocks build`, put your clone's URL here.
source = { url = "git+file://." }

description = {
  summary = "A rules engine for turn-based games, with a Redux-style store",
  detailed = "Every rule gets rollback, undo, saves, replay, simulation and exact odds. For Lua 5.1, 5.3, 5.4, 5.5 and LuaJIT.",
}

dependencies = { "lua >= 5.1, ~= 5.2, < 5.6" }
test_dependencies = { "luaunit" }
external_dependencies = { LIBUV = { header = "uv.h", library = "uv" }, XXHASH = { header = "xxhash.h" } }

build = {
  type = "make",
  -- A folder of its own, since LuaRocks's flags are not those of `make`.
  variables = { BUILD = "build/rock", LUA = "$(LUA)" },
  build_target = "rock",
  build_variables = {
    CFLAGS = "$(CFLAGS)",
    LUA_DIR = "$(LUA_DIR)",
    LUA_INCDIR = "$(LUA_INCDIR)",
    LIBUV_INCDIR = "$(LIBUV_INCDIR)",
    LIBUV_LIBDIR = "$(LIBUV_LIBDIR)",
    XXHASH_INCDIR = "$(XXHASH_INCDIR)",
  },
  install_target = "rock-install",
  install_variables = { ROCK_LUADIR = "$(LUADIR)", ROCK_LIBDIR = "$(LIBDIR)", ROCK_BINDIR = "$(BINDIR)" },
  copy_directories = { "docs" },
}

test = { type = "command", command = "make test" }
