#!/bin/sh
# Installs packages that Debian lacks from conda-forge, into FOLDER, unless PROGRAM is there already.
# With NO_INSTALL=1, or without micromamba, it only names them.
# Usage: sh conda.sh PROGRAM FOLDER PACKAGE...
set -eu

program=$1 folder=$2
shift 2
if command -v "$program" >/dev/null 2>&1; then exit 0; fi

if [ "${NO_INSTALL:-0}" != 0 ] || ! command -v micromamba >/dev/null 2>&1; then
  echo "This needs $*. Put that on the PATH, or install micromamba and run:" >&2
  echo "  micromamba create --prefix $folder --channel conda-forge $*" >&2
  exit 1
fi
echo "Installing with micromamba, into $folder: $*" >&2
micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
