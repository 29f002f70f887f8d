#!/usr/bin/env bash
# Uses the last commit as a stranger would: by its git URL, from its packages, and with `cargo install`.
set -euo pipefail
cd "$(dirname "$0")/.."
url="file://$PWD" outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_OPT_LEVEL=0
# A new folder each time: Cargo takes a packaged version never to change, and would check against old packages.
export CARGO_TARGET_DIR="$outside/target"

echo "== Every published crate is packaged, with its README and its licence"
cargo package --quiet --locked --workspace --exclude tabia-benches --exclude tabia-examples --exclude tabia-fuzz
patches="[patch.crates-io]"
for package in "$CARGO_TARGET_DIR"/package/*.crate; do
    folder=$outside/$(basename "$package" .crate)
    tar -xf "$package" -C "$outside"
    cmp "$folder/LICENSE" LICENSE
    [ -s "$folder/README.md" ]
    patches+=$'\n'"$(basename "${folder%-*}") = { path = \"$folder\" }"
done

# Runs the README's search in a new project, with these lines under its dependencies.
search() {
    cargo new --quiet --vcs none "$outside/$1"
    echo "$2" >> "$outside/$1/Cargo.toml"
    { echo 'fn main() {'; sed -n '/^```rust/,/^```$/{/^```/!p}' README.md; echo '}'; } > "$outside/$1/src/main.rs"
    grep -q assert "$outside/$1/src/main.rs"
    (cd "$outside/$1" && cargo run --quiet)
}

echo "== A search from the git URL"
search by-url "tabia = { git = \"$url\" }"
echo "== A search from the packages"
search by-packages "tabia = \"*\""$'\n'"$patches"

echo "== cargo install gives an engine"
cargo install --quiet --locked --git "$url" --root "$outside" tabia-cli
"$outside/bin/tabia" "position startpos moves f2f3 e7e5 g2g4" "go depth 3" | grep -x "bestmove d8h4"
echo "== All passed"
