#!/usr/bin/env bash
# Makes the built-in network from nothing, as FOLDER/tabia.bin. It needs `tabia` and Stockfish 15.1.
#
#     scripts/make_network.sh FOLDER [ROUNDS] [EPOCHS]
#
# A round is 4.4 million positions, and takes about five minutes of one core. Run it again to go on after a stop, or with
# more rounds or epochs: the games and their labels are kept. The disk needs 0.3 GB a round, half of it for a while.
set -euo pipefail
mkdir -p "$1"
cd "$1"
rounds=${2:-22}
epochs=${3:-16}
layout="width=512 mirrored king-buckets=0 0 1 1 2 2 2 2 3... output-buckets=8"

taught=()
for seed in $(seq 4 $((rounds + 3))); do
    # A network learns a game's positions by heart, so many quick games teach more than all the positions of a few.
    tabia datagen "roots-$seed.bin" --positions 1000000 --nodes 80 --evaluator nnue --seed "$seed" --threads "$(nproc)"
    tabia label "roots-$seed.bin" --output "taught-$seed.bin" --every 4 --teacher stockfish,Hash=1 --depth 1 \
        --variations 32 --threads "$(nproc)"
    taught+=("taught-$seed.bin")
done

# The label scale is about where Stockfish's scores best predict its results.
cat "${taught[@]}" | TMPDIR=. tabia train - --layout "$layout" --epochs "$epochs" --learning-rate 0.003 --label-scale 180 \
    --checkpoint "$rounds-$epochs.checkpoint" --output tabia.bin
