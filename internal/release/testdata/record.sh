#!/usr/bin/env bash
# Writes what a released ncsrun gives for each line of cases.txt: NAME SCRIPT TICKS [PARAMETER...].
# A case runs for twice TICKS, and its snapshot is taken halfway.
#
#   ./record.sh PATH/TO/RELEASED/ncsrun FOLDER
set -euo pipefail
ncsrun=$(realpath "$1")
out=$(realpath -m "$2")
mkdir -p "$out"
cd "$(dirname "$0")/scripts"

while read -r name script ticks params; do
  run=("$ncsrun" "$script" --quiet)
  for param in $params; do run+=(-p "$param"); done
  "${run[@]}" --ticks $((2 * ticks)) --record "$out/$name.ncr" --save "$out/$name.ncs" >"$out/$name.txt"
  "$ncsrun" dump "$out/$name.ncs" | jq -r .hash >"$out/$name.hash"
  rm "$out/$name.ncs"
  "${run[@]}" --ticks "$ticks" --save "$out/$name.ncs" >/dev/null
done <../cases.txt
