#!/usr/bin/env bash
# Makes the standard weights from nothing, as FOLDER/standard.weights. It needs `tabia` and Stockfish 15.1.
#
#     scripts/make_weights.sh FOLDER [POSITIONS]
#
# Run it again to go on after a stop, or with more positions: the games and their labels are kept.
set -euo pipefail
untuned=$(realpath "$(dirname "$0")/../crates/eval-machine/weights/untuned.weights")
mkdir -p "$1"
cd "$1"

tabia datagen games.bin --positions "${2:-4500000}" --nodes 200 --evaluator nnue --seed 1 --threads "$(nproc)"
tabia label games.bin --output taught.bin --every 3 --teacher stockfish,Hash=1 --depth 1 --variations 32 \
    --threads "$(nproc)"

# The base is tuned by itself, so that it is the best frozen machine for the same terms and data.
cat games.bin taught.bin | tabia tune - --zero-defaults --weights "$untuned" --frozen --only base. --only scaling. \
    --reach 16 --score-share 0.85 --regularization 3 --epochs 14 --learning-rate 1.5 --output base.weights
cat games.bin taught.bin | tabia tune - --weights base.weights --only root. --only class. --only specialist. \
    --reach 16 --shared-error 0.7 --score-share 0.95 --regularization 40 --epochs 8 --learning-rate 0.2 \
    --write-all --output standard.weights
