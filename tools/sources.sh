#!/bin/sh
# Unpacks Debian's source of each library that a release links in, as FOLDER/NAME. A library that is
# there already is left alone, so on another system you can put each one's source there yourself.
# Usage: sh sources.sh FOLDER NAME...
set -eu

mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
missing=
for name in "$@"; do [ -d "$folder/$name" ] || missing="$missing $name"; done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null 2>&1; then
  echo "Unpack the source of each of these into a folder of that name in $folder:$missing" >&2
  exit 1
fi

echo "Fetching with apt-get source:$missing" >&2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/parts" "$scratch/lists/partial" "$scratch/cache"

# Most machines list no source packages. A copy of their list does, so that theirs is not changed.
for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
  if grep -qs 'debian\|ubuntu' "$list"; then
    sed 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"$scratch/parts/${list##*/}"
  fi
done
apt() {
  apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o Dir::Etc::sourceparts="$scratch/parts" \
    -o Dir::State::lists="$scratch/lists" -o Dir::Cache="$scratch/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}
apt update

for name in $missing; do
  mkdir "$scratch/$name"
  (cd "$scratch/$name" && apt source "$name" >/dev/null)
  mv "$scratch/$name"/*/ "$folder/$name"
done
