# A UCI engine that moves its king's knight out and back, so every game is drawn by repetition.
#
#     sh mock_engine.sh LOG [FAULT]
#
# It adds its process number and all that it hears to LOG. The first process to use that log commits FAULT at
# its first `go`; a FAULT that ends in ! is committed by every process at every `go`.
log=$1 fault=$2
[ -e "$log" ] && case $fault in *!) ;; *) fault= ;; esac
echo "pid $$" >>"$log"
[ "$fault" = stillborn ] && { echo "no network file" >&2; exit 3; }
while read -r line; do
    echo "$line" >>"$log"
    set -- $line
    case $1 in
    uci) printf 'a banner\r\noption name Hash type spin\r\noption name Own Style type string\r\noption name OwnBook type check\r\noption name MultiPV type spin\r\n'
        echo 'option name Skill Level type spin default 20 min -5 max 20'
        echo 'option name Mood type combo default Calm var Calm var Very Bold'
        echo 'option name Depth type spin default 0 min 0 max 99'
        printf 'uciok\r\n' ;;
    isready) echo readyok ;;
    quit) exit ;;
    position)
        ply=0
        [ "$4" = b ] && ply=1
        case $line in *moves*) set -- ${line#*moves}; ply=$((ply + $#)) ;; esac
        set -- g1f3 g8f6 f3g1 f6g8
        shift $((ply % 4))
        move=$1 ;;
    go)
        score="cp 25"
        case ${fault%!} in
        crash) echo "out of cheese" >&2; exit 7 ;;
        hang) sleep 600 ;;
        late) sleep 3; move=a2a3 ;;
        illegal) move=e2e5 ;;
        flood) yes flood >&2 ;;
        babble) yes 'info depth 1 score cp 1' ;;
        noisy) head -c 2000000 /dev/zero >&2; head -c 2000000 /dev/zero; printf '\377\n' ;;
        mate) score="mate 3" ;;
        greedy) echo "info depth 20 nodes 9000000" ;;
        mute) score= ;;
        esac
        case $fault in *!) ;; *) fault= ;; esac
        printf 'info depth 4 multipv 1 score %s pv %s\ninfo depth 4 multipv 2 score cp -900\nbestmove %s\n' "$score" "$move" "$move" ;;
    esac
done
