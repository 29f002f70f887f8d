#!/usr/bin/env bash
# Makes FOLDER/round-SEED.bin for each seed that has none yet, by the example `distil`, on all cores.
#
#     scripts/make_rounds.sh FOLDER TEACHER "SEED ..." [OPENINGS.epd ...]
#
# A round has ten million positions, or POSITIONS.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
export folder=$1 teacher=$2 distil=${CARGO_TARGET_DIR:-$root/target}/release/examples/distil
mkdir -p "$folder"
cargo build --release --manifest-path "$root/Cargo.toml" --example distil

# A game's positions are soon learnt by heart, so many quick games teach more than all the positions of a few.
make_round() {
    local round=$folder/round-$1.bin
    [ -e "$round" ] && return
    "$distil" "$teacher" "$1" "${POSITIONS:-10000000}" 1 3 "${@:2}" > "$round.part" && mv "$round.part" "$round"
}
export -f make_round
printf '%s\n' $3 | xargs -P "$(nproc)" -I {} bash -c 'make_round "$@"' - {} "${@:4}"
