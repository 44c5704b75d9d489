#!/bin/sh
# Runs a Windows program under Wine: sh spec/wine.sh PROGRAM.exe [ARGUMENT...]
# Or runs a command with Wine's server kept up, in the folder WINEPREFIX: sh spec/wine.sh --serve COMMAND...
set -u

# Wine takes the encoding of file names from the locale. It must not offer to fetch Mono or Gecko.
export LC_ALL=C.UTF-8 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
export TALUS_PID=$$ # For specs that signal the program from within.
[ "$1" = --serve ] || exec wine "$@"

shift
mkdir -p "$WINEPREFIX"
wineserver --persistent </dev/null >/dev/null 2>&1
trap 'wineserver --kill' EXIT
wineboot </dev/null >/dev/null 2>&1
"$@"
