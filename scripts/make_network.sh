#!/usr/bin/env bash
# Trains the built-in network further on new data, as FOLDER/tabia.bin. It needs `tabia`, and 40 GB of disk.
#
#     scripts/make_network.sh FOLDER TEACHER [OPENINGS.epd ...]
#
# TEACHER is Stockfish 17.1's network, nn-1c0000000000.nnue. Each seed is a round of ten million positions, which takes
# two minutes of one core. The built-in network has had the seeds 11 to 50. Run it again to go on after a stop.
#
# SEEDS and EPOCHS change the work. To start from nothing, set LAYOUT, and give more epochs:
#     LAYOUT="width=384 threats mirrored king-buckets=0 0 1 1 2 2 2 2 3... output-buckets=8 scale=160"
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
folder=${1:?give a folder for the data}
teacher=${2:?give the network of Stockfish 17.1}
seeds=${SEEDS:-$(seq 51 90)}
"$root/scripts/make_rounds.sh" "$folder" "$teacher" "$seeds" "${@:3}"

start=(--start-from "$root/crates/nnue/networks/tabia.bin")
[ -z "${LAYOUT:-}" ] || start=(--layout "$LAYOUT")
# The two scales turn the teacher's unit into the centipawns that the search's margins suit.
for seed in $seeds; do cat "$folder/round-$seed.bin"; done | TMPDIR=$folder tabia train - "${start[@]}" \
    --epochs "${EPOCHS:-2}" --learning-rate 0.0015 --weight-decay 0.02 --scale 150 --label-scale 540 \
    --checkpoint "$folder/tabia.checkpoint" --output "$folder/tabia.bin"
