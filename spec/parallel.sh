#!/bin/sh
# Runs spec/run.lua in two processes, each of which takes every other test, and adds up their counts.
# Usage: sh spec/parallel.sh LUA spec/run.lua BUILD [WORD]
set -u

logs=$(mktemp -d)
trap 'rm -r "$logs"' EXIT
trap 'kill $first $second; exit 130' INT TERM

TALUS_HALF=0 "$@" >"$logs/0" 2>&1 &
first=$!
TALUS_HALF=1 "$@" >"$logs/1" 2>&1 &
second=$!
wait $first || echo "0 passed, 0 failed, and an error" >>"$logs/0"
wait $second || echo "0 passed, 0 failed, and an error" >>"$logs/1"

# A process that ends badly with no failure in its counts, as by a crash or a leak, is one failure.
cat "$logs/0" "$logs/1" | tr -d '\r' | awk '
  /^[0-9]+ passed, [0-9]+ failed/ { passed += $1; failed += $3; errors += NF > 4; next }
  { print }
  END {
    if (!failed) failed = errors
    printf "%d passed, %d failed\n", passed, failed
    exit failed || !passed
  }'
