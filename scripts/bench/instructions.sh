#!/usr/bin/env bash
# Counts the arm64 instructions that run for each entity in move, steer and damage, in generated
# code and in the loops written by hand in Go. Run it from the root of the repository, with qemu-user.
set -euo pipefail
bin=$(mktemp -d)
trap 'rm -r "$bin"' EXIT
GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go build -o "$bin" ./cmd/ncsrun ./cmd/ncsbench

# count ADDRESSES COMMAND... prints how many instructions the command runs at those addresses.
count() {
  GODEBUG=asyncpreemptoff=1 qemu-aarch64 -singlestep -d exec,nochain -dfilter "$@" 2>&1 >/dev/null | grep -c '^Trace'
}

# Generated code lies far above the program. The first tick also starts up and compiles, so it is taken off.
generated() {
  local run=(count 0x100000000..0xffffffffffff "$bin/ncsrun" "scripts/bench/$1.lua" -q -p n=1000 --threads 1 --ticks)
  awk "BEGIN { printf \"%.1f\", ($("${run[@]}" 41) - $("${run[@]}" 1)) / 40000 }"
}

# by_hand WORKLOAD FUNCTION VISITS, where VISITS is what two rounds make of 1,000 entities.
by_hand() {
  local range
  range=$(go tool nm -size "$bin/ncsbench" | awk -v name="main.$2" '$4 == name { print "0x" $1 "+" $2 }')
  awk "BEGIN { printf \"%.1f\", $(count "$range" "$bin/ncsbench" -shrink 100 -rounds 1 "$1") / $3 }"
}

printf '%-8s %10s %10s\n' '' generated Go \
  move "$(generated move)" "$(by_hand move-100K move.func1 400000)" \
  steer "$(generated steer)" "$(by_hand steer-100K herd.steer 60000)" \
  damage "$(generated damage)" "$(by_hand damage damage.func1 40000)"
