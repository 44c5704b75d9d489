#!/bin/sh
# Installs those of the named Debian packages that are missing, saying so first. With NO_INSTALL=1,
# or without apt or the right to use it, it only names them: they may be there in another form.
set -eu

if ! command -v dpkg-query >/dev/null 2>&1; then
  echo "Talus needs what Debian calls: $*" >&2
  exit 0
fi

missing=
for package in "$@"; do
  # pkg-config, for one, may be provided by a package of another name.
  dpkg-query -W -f '${db:Status-Abbrev}${Package}, ${Provides},\n' 2>/dev/null |
    grep -Eq "^.i (.*, )?$package( \(.*\))?," || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
  as_root=sudo
fi

only_name() {
  echo "These packages are missing:$missing" >&2
  echo "To install them: ${as_root:+sudo }apt-get install$missing" >&2
  exit 0
}

case "${NO_INSTALL:-}" in "" | 0) ;; *) only_name ;; esac
command -v apt-get >/dev/null 2>&1 || only_name

echo "Installing with apt-get:$missing" >&2
if [ -n "$as_root" ]; then
  command -v sudo >/dev/null 2>&1 || only_name
  # A password can be asked for only on a terminal.
  sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; } || only_name
fi
$as_root apt-get update -qq || echo "The package lists could not be updated; trying the old ones." >&2
# shellcheck disable=SC2086 # The names are to be split.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
