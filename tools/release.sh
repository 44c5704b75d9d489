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
  # The manual links to the source, and its commands run the examples.
  cp -R README.md docs content examples game rules lua engine "$to"
  # The program is at the top of an archive. The page on building is about a clone.
  for page in README.md docs/*.md; do
    [ "$platform" = wasm ] || [ "$page" = docs/building.md ] || sed 's|build/talus |./talus |g' "$page" >"$to/$page"
  done
  sh tools/notices.sh "$sources" "$platform" >"$to/NOTICES.txt"
  case $platform in
    wasm) cp -R "$from/libtalus.a" "$from/libtalus-lua51.a" engine/include/talus.h "$from/page" examples/web/host.c "$to" ;;
    windows) cp -R "$from/talus.exe" "$from/lua54" "$from/luajit" "$to" ;;
    *) cp -R "$from/talus" "$from/lua54" "$from/luajit" "$to" ;;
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
