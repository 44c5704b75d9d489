#!/bin/sh
# Prints the notices of what is linked into a platform's build.
# Usage: sh notices.sh SOURCES PLATFORM [--modules]
set -eu

sources=$1 platform=$2

notice() {
  printf '\n==== %s ====\n\n' "$1"
  cat "$2"
}

echo "Talus's files for $platform include the following software."
notice "xxHash" "$sources/xxhash/debian/copyright"
[ "$platform" = wasm ] || notice "libuv" "$sources/libuv1/debian/copyright"
if [ "${3:-}" != --modules ]; then
  notice "Lua 5.4" "$sources/lua5.4/debian/copyright"
  [ "$platform" = wasm ] || notice "utf8proc" "$sources/utf8proc/debian/copyright"
fi
case $platform in
  windows) notice "The MinGW-w64 runtime" /usr/share/doc/mingw-w64-common/copyright ;;
  wasm) notice "Emscripten's runtime, with musl" /usr/share/doc/emscripten/copyright ;;
esac
