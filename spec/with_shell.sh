#!/bin/sh
# Runs a Lua that can't start a POSIX shell, with one for the specs to use: see spec/support/shell.lua.
# Usage: sh spec/with_shell.sh LUA spec/run.lua BUILD [WORD]
set -u

TALUS_SHELL=$(mktemp -d)
export TALUS_SHELL
mkfifo "$TALUS_SHELL/requests" "$TALUS_SHELL/replies"
# Each is opened both ways, so that neither side waits for the other to open it. A job in the
# background starts with Ctrl-C ignored, and some specs send it.
env --default-signal=INT sh 0<>"$TALUS_SHELL/requests" 1<>"$TALUS_SHELL/replies" &
trap 'kill $!; rm -r "$TALUS_SHELL"' EXIT
"$@"
