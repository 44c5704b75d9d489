#!/bin/sh
# Prints the flags that link a program with Lua 5.4's library, or nothing if there is none. LuaRocks
# does not say, since modules don't link with it; and only some systems have a lua5.4.pc.
# Usage: CC=cc PKG_CONFIG=pkg-config sh lua_library.sh LIBRARY_FOLDER
set -eu

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Earlier versions of Lua lack this function, so a liblua that is one of those does not link.
echo 'void lua_newuserdatauv(void); int main(void) { lua_newuserdatauv(); }' >"$scratch/probe.c"

for library in "$($PKG_CONFIG --libs lua5.4 2>/dev/null)" -llua5.4 -llua54 -llua-5.4 -llua; do
  # A static library needs -ldl and -lm, and -rdynamic so that C modules can call it.
  flags="-L\"$1\" -Wl,-rpath,\"$1\" $library -rdynamic -ldl -lm"
  if eval "$CC -o \"\$scratch/probe\" \"\$scratch/probe.c\" $flags" 2>/dev/null; then
    echo "$flags"
    exit
  fi
done
