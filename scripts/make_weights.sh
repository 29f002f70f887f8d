#!/usr/bin/env bash
# Makes the standard weights from nothing, as FOLDER/standard.weights. It needs `tabia`, and 40 GB of disk.
#
#     scripts/make_weights.sh FOLDER [OPENINGS.epd ...]
#
# Each seed is a round of ten million positions, which the built-in network scores. Run it again to go on after a stop:
# the rounds are kept. SEEDS changes the rounds for the base and the root's tables, and CLASS_SEEDS those for the classes.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
folder=${1:?give a folder for the data}
seeds=${SEEDS:-$(seq 11 40)}
class_seeds=${CLASS_SEEDS:-$(seq 41 46)}
"$root/scripts/make_rounds.sh" "$folder" built-in "$seeds $class_seeds" "${@:2}"
cd "$folder"

# tune SEEDS EVERY FLAGS...: a game's positions are much alike, so the time goes to one in EVERY, from more games.
tune() {
    rm -f sample.bin sample.bin.resume
    for seed in $1; do cat "round-$seed.bin"; done | tabia label - --every "$2" --output sample.bin
    TMPDIR=. tabia tune sample.bin --reach 16 --score-share 1 --scale 150 --write-all "${@:3}"
}

# The base is tuned by itself, so that it is the best frozen machine for the same terms and data.
tune "$seeds" 16 --zero-defaults --weights "$root/crates/eval-machine/weights/untuned.weights" --frozen \
    --only base. --only scaling. --regularization 3 --epochs 14 --learning-rate 1.5 --output base.weights
tune "$seeds" 3 --weights base.weights --only root. \
    --shared-error 0.7 --regularization 20 --epochs 3 --learning-rate 0.15 --output root.weights
tune "$class_seeds" 4 --weights root.weights --only class. --only specialist. \
    --shared-error 0.7 --regularization 20 --epochs 3 --learning-rate 0.2 --output standard.weights
