# What .ci/run and .ci/slow share. The ignored tests and the scripts read ../shared.
set -euo pipefail
cd "$(dirname "$0")/.."
# It does not pay in a build that is made once.
export CARGO_INCREMENTAL=0

step() {
    echo "== [$((SECONDS / 60))m$((SECONDS % 60))s] $*"
    "$@"
}

# Fails unless the engine solves so many positions of a suite: solves ENGINE SUITE NODES LEAST
solves() {
    local summary
    summary=$("$1" suite "$2" --nodes "$3" --jobs 2 | tail -n 1)
    echo "$summary"
    test "$(cut -d ' ' -f 2 <<< "$summary")" -ge "$4"
}

# Tries the command as other programs and large files do: check_command ENGINE
check_command() {
    step scripts/check_uci.py "$1"
    step scripts/check_positions.py "$1"
    step scripts/check_limits.py "$1"
    step scripts/check_review.py "$1"
    step scripts/check_book.py "$1"
}

step python3 -m venv target/venv
step target/venv/bin/pip install --quiet 'chess>=2' mypy ruff selenium
PATH="$PWD/target/venv/bin:$PATH"
