#!/usr/bin/env bash
# Trains a network from nothing on the engine's own games, as FOLDER/best.nnue. It needs only `tabia`.
#
#     scripts/self_play.sh FOLDER [ROUNDS]
#
# Each round plays games with the best network so far, trains a new one on the newest rounds' games, and
# plays the two against each other. The first games are played with every weight zero, so all that is learnt comes from
# the rules. Run it again to go on after a stop, or with more rounds.
#
# These variables change its settings, and must stay the same for a folder: POSITIONS and NODES for a round's games, LAYOUT
# and EPOCHS for the training, WINDOW for the rounds that it learns from, and PAIRS for the match. THREADS may change.
set -euo pipefail
# The commands end in good order on Ctrl-C, so the shell would otherwise go on to the next.
trap 'exit 130' INT TERM
mkdir -p "${1:?give a folder for the games and the networks}"
cd "$1"
rounds=${2:-20}
threads=${THREADS:-$(getconf _NPROCESSORS_ONLN)}
nodes=${NODES:-500}

for round in $(seq "$rounds"); do
    [ -e "$round.done" ] && continue
    echo "round $round"
    last=$((round - 1))
    # The champion of each round keeps its own name, so that a round that is begun again meets the same files.
    if [ "$round" = 1 ]; then
        player=(--evaluator machine --zero-defaults)
        score_share=0
    else
        player=(--eval-file "$last.best.nnue")
        score_share=0.7
    fi
    tabia datagen "$round.bin" --positions "${POSITIONS:-500000}" --nodes "$nodes" --seed "$round" --threads "$threads" \
        "${player[@]}"

    games=()
    for earlier in $(seq "$round" | tail -n "${WINDOW:-8}"); do
        games+=("$earlier.bin")
    done
    # A run that was stopped has left a network, and goes on from its checkpoint.
    rm -f "$round.nnue"
    cat "${games[@]}" | TMPDIR=. tabia train - --layout "${LAYOUT:-width=128 mirrored}" --epochs "${EPOCHS:-10}" \
        --score-share "$score_share" --threads "$threads" --checkpoint "$round.checkpoint" --output "$round.nnue"

    winner=$round.nnue
    if [ "$round" -gt 1 ]; then
        tabia match "tabia,EvalFile=$round.nnue" "tabia,EvalFile=$last.best.nnue" --nodes "$((4 * nodes))" \
            --pairs "${PAIRS:-50}" --concurrency "$threads" --pgn "$round.pgn" | tee "$round.txt"
        read -r wins losses < <(sed -n 's/.* +\([0-9]*\) =[0-9]* -\([0-9]*\).*/\1 \2/p' "$round.txt" | tail -n 1)
        [ "$wins" -ge "$losses" ] || winner=$last.best.nnue
    fi
    cp "$winner" "$round.best.nnue"
    cp "$winner" best.nnue
    touch "$round.done"
    rm "$round.checkpoint"
done
