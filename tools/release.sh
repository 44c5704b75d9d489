#!/bin/sh
# Makes BUILD/release/: an archive of each platform's build, and SHA256SUMS.
# Usage: sh release.sh BUILD SOURCES VERSION PLATFORM...
set -eu

build=$1 sources=$2 version=$3
shift 3
rm -rf "$build/release"

for platform in "$@"; do
  from=$build/$platform name=talus-$version-$platform
  [ "$platform" != windows ] || name=$name-x86_64
  to=$build/release/$name
  mkdir -p "$to"
  cp -R README.md docs "$to"
  sh tools/notices.sh "$sources" "$platform" >"$to/NOTICES.txt"
  case $platform in
    wasm) cp -R "$from/libtalus.a" "$from/libtalus-lua51.a" engine/include/talus.h "$from/page" examples/web/host.c "$to" ;;
    windows) cp -R "$from/talus.exe" "$from/lua54" "$from/luajit" content "$to" ;;
    *) cp -R "$from/talus" "$from/lua54" "$from/luajit" content "$to" ;;
  esac
  (
    cd "$build/release"
    if [ "$platform" = windows ]; then
      zip -qrX "$name.zip" "$name"
    else
      tar --sort=name --owner=0 --group=0 --numeric-owner -czf "$name.tar.gz" "$name"
    fi
    rm -r "$name"
  )
done

cd "$build/release"
sha256sum talus-* | tee SHA256SUMS
