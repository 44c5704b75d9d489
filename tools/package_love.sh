#!/bin/sh
# Packs a LÖVE game with Talus, as BUILD/packages/NAME-linux.tar.gz and NAME-windows.zip. Talus's Lua goes into
# the game's archive, and its C modules beside that. Given LÖVE's own folder for Windows, the
# second has NAME.exe, which needs nothing installed.
# Usage: sh package_love.sh BUILD SOURCES GAME [LOVE_WINDOWS]
set -eu

build=$(cd "$1" && pwd) sources=$2 game=$3 love=${4:-}
if [ ! -f "$game/main.lua" ]; then
  echo "GAME must be a folder that has a main.lua, as in: make package GAME=examples/roguelike" >&2
  exit 1
fi
if [ -n "$love" ] && [ ! -f "$love/love.exe" ]; then
  echo "$love has no love.exe; LOVE_WINDOWS must be the folder in LÖVE's 64-bit zip for Windows" >&2
  exit 1
fi

name=$(basename "$(cd "$game" && pwd)")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
archive=$scratch/game.love
# A game's own copy of Talus is left out, since its Lua must match the modules.
(cd "$game" && zip -qrX "$archive" . -x '.*' '*/.*' 'talus/*')
(cd "$build/windows/luajit" && zip -qrX "$archive" talus -x '*.dll')

# Lays out a platform's folder, and leaves its path in `to`.
lay_out() {
  to=$scratch/$1/$name
  mkdir -p "$to/talus"
  cp "$archive" "$to/$name.love"
  cp "$build/$1/luajit/talus/"*."$2" "$to/talus"
  sh tools/notices.sh "$sources" "$1" --modules >"$to/talus/NOTICES.txt"
}

mkdir -p "$build/packages"
lay_out linux-x86_64 so
tar -C "$to/.." --owner=0 --group=0 -czf "$build/packages/$name-linux.tar.gz" "./$name"

lay_out windows dll
if [ -n "$love" ]; then
  # LÖVE runs an archive that has been appended to its program.
  cat "$love/love.exe" "$archive" >"$to/$name.exe"
  rm "$to/$name.love"
  cp "$love/"*.dll "$love/license.txt" "$to"
fi
rm -f "$build/packages/$name-windows.zip"
(cd "$to/.." && zip -qrX "$build/packages/$name-windows.zip" "./$name")

echo "Made $1/packages/$name-linux.tar.gz and $1/packages/$name-windows.zip"
[ -n "$love" ] || echo "Players need LÖVE installed. To include it for Windows, give LOVE_WINDOWS=FOLDER."
