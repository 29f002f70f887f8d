#!/usr/bin/env bash
# For each dependency line in docs/parts.md, prints the crates that it brings and the processor seconds of a clean build.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..") outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
TIMEFORMAT='%U %S'

grep -o 'tabia-[a-z]* = {[^`]*' "$root/docs/parts.md" | while read -r line; do
    name=${line%% *}
    cargo new --quiet --vcs none "$outside/with-$name"
    cd "$outside/with-$name"
    echo "${line/git = \"URL\"/path = \"$root/crates/${name#tabia-}\"}" >> Cargo.toml
    cp "$root/Cargo.lock" .
    crates=$(cargo tree --quiet -e normal --prefix none | cut -d ' ' -f 1 | sort -u | grep -vc '^with-')
    seconds=$({ time cargo build --quiet --release; } 2>&1 | awk 'END { printf "%.0f", $1 + $2 }')
    echo "$name: $crates crates, $seconds s"
done
